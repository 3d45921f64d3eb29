# How the labels of a lazy table were drawn. settle_design() decides that, on a
# panel that has every item with its gold and its item columns, but only those
# votes that it reads, and the labelled items' where labels have weights.

# The source with the design of that `labelled` panel, for label_gap().
with_labels <- function(source, labelled) {
  if (!is.null(labelled)) {
    fields <- c("design", "items", "stratum")
    source[fields] <- unclass(labelled)[fields]
    source$labelled <- labelled
  }
  source
}

# That panel, or NULL if all items have gold. `columns` are from
# source_columns(), and `encoded` from encode_stored().
stored_labels <- function(source, lazy, columns, encoded, call) {
  n_items <- query_count(source$table, "SELECT DISTINCT item FROM rows_")
  n_labels <- query_count(
    source$table, "SELECT DISTINCT item FROM rows_ WHERE gold IS NOT NULL"
  )
  if (n_labels == n_items) {
    return(NULL)
  }
  check_query_size(n_items, "rows", fewer_items, call)
  told <- told_of(lazy)
  group <- told$columns[["group"]]
  asked <- unique(c(told$strata, unname(source$by)))
  own <- columns$spare[name_key(columns$spare) %in% column_aliases$group]
  named <- c(asked, if (!isFALSE(group)) group %||% own)
  spare <- union(named, columns$spare)
  table <- recode_rows(stored_table(lazy, columns$roles, spare), encoded)
  items <- stored_items(table, spare, named, n_labels, call)
  panel <- new_panel(
    seq_len(nrow(items$columns)), source$voters, source$answers,
    votes = NULL, gold = stored_codes(source, "gold", items$gold),
    source = source$source, group = NULL,
    encoding = encoding_rules(open = source$open), silent = source$silent
  )
  panel <- with_stored_columns(panel, items$columns, asked, group, call)
  # To weight by the votes, or by the classes' shares, takes every vote.
  labelled <- told$labelled %||% column_labelled(panel$item_data)
  takes_all <- isTRUE(labelled != "at_random")
  tested <- if (!takes_all) tested_items(panel)
  panel <- with_stored_votes(panel, source, at_places(tested), call)
  panel <- settle_design(panel, told$strata, told$labelled, call)
  if (is_weighted(panel) && !takes_all && n_labels > max_tested_items) {
    panel <- with_stored_votes(panel, source, "n_golds > 0", call)
  }
  panel
}

# The codes among the source's answers of these keys of its table.
stored_codes <- function(source, role, keys) {
  values <- stored_values(source$table, role, keys)
  if (source$is_coded) {
    return(as.integer(values))
  }
  match_stored(as_label(values), as_label(source$answers))
}

with_stored_votes <- function(panel, source, where, call) {
  votes <- stored_votes(source$table, source$voter_keys, where, call)
  votes$item <- match_stored(votes$item, panel$items)
  votes$answer <- stored_codes(source, "answer", votes$key)
  panel$votes <- store_votes(
    votes, length(panel$items), length(panel$voters), length(panel$answers)
  )
  panel
}

# For each item in sorted order, the key of its `gold`, and those of the `spare`
# `columns` that may be strata or groups. Those `named` must be.
stored_items <- function(table, spare, named, n_labels, call) {
  roles <- slice_roles(spare)
  kinds <- vapply(
    roles, item_column_kind, "", table, max(max_strata, n_labels)
  )
  faulty <- intersect(named, spare[kinds == "varies"])
  if (length(faulty) > 0) stop_item_column(faulty, call)
  may_group <- spare %in% named |
    name_key(spare) %in% c(shared_ids, shared_texts)
  kept <- kinds == "few" | (kinds == "many" & may_group)
  sql <- sprintf("MAX(%s)", vapply(roles, item_key_sql, "", table))
  # Ids and prompts are only told apart, and stay in the database.
  sql[kinds == "many"] <- sprintf(
    "CASE WHEN %1$s <> '' THEN DENSE_RANK() OVER (ORDER BY %1$s) END",
    sql[kinds == "many"]
  )
  found <- query(
    table, "SELECT %s FROM rows_ GROUP BY item ORDER BY %s",
    toString(c(
      sprintf("MAX(%s) AS gold_key", key_sql(table, "gold")),
      sprintf("%s AS %s", sql, roles)[kept]
    )),
    item_order_sql(table)
  )
  columns <- lapply(set_names(roles[kept], spare[kept]), function(role) {
    if (kinds[[role]] == "many") {
      return(as.integer(found[[role]]))
    }
    stored_values(table, role, na_if_empty(found[[role]]))
  })
  list(
    gold = found$gold_key,
    columns = tibble::new_tibble(columns, nrow = nrow(found))
  )
}

item_key_sql <- function(role, table) {
  sprintf("COALESCE(%s, '')", key_sql(table, role))
}

# Whether a column "varies" within an item, or has "few" values or "many": more
# than `most`.
item_column_kind <- function(role, table, most) {
  found <- query(
    table,
    "SELECT DISTINCT MIN(%1$s) AS low_key, MAX(%1$s) AS high_key
    FROM rows_ GROUP BY item LIMIT %2$d",
    item_key_sql(role, table), most + 1
  )
  ends <- slice_labels(stored_values(table, role, na_if_empty(unlist(found))))
  if (!is_constant(ends, rep(seq_len(nrow(found)), 2))) {
    "varies"
  } else if (nrow(found) > most) {
    "many"
  } else {
    "few"
  }
}

# As panel_from_table() finds the groups and keeps the item columns. `group` is
# the name of a column, FALSE for none, or NULL to find it.
with_stored_columns <- function(panel, columns, asked, group, call) {
  table <- list(cells = c(list(item = panel$items), as.list(columns)))
  guessed <- is.null(group)
  if (guessed) {
    group <- names(table$cells)[guess_group(table, list(item = 1L), call)]
  }
  if (is_string(group)) {
    panel["group"] <- list(names_of_owners(
      columns[[group]], panel$items, panel$items, "group", "item", call
    ))
    is_shown <- group %in% asked || (guessed && name_key(group) != "group")
    if (!is_shown) columns[[group]] <- NULL
  }
  with_item_data(panel, columns, panel$items, asked, character(), call)
}
