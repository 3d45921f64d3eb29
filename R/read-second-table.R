# Gold, groups and sources that come from a table of their own.

is_second_table <- function(x, table) {
  if (!is_string(x)) {
    return(is.data.frame(x))
  }
  is_column <- length(match_column(names(table$cells), x)) > 0
  !is_column && (file.exists(x) || grepl(file_like, x))
}

file_like <- "[/\\\\]|[.](csv|tsv|txt|jsonl?|ndjson|xlsx?|parquet|gz)$"

# The votes' `columns` with `role`, from the second table `x` and from what they
# have already. They were read under the names in `header`.
look_up <- function(x, role, columns, header, na, encoding, call) {
  by <- if (role == "source") "voter" else "item"
  table <- second_table(x, by, role, encoding, call)
  ids <- unique(columns[[by]])
  pair <- key_and_value(table, by, role, header, ids, call)
  guarded <- !pair$key %in% ids
  pair$key[guarded] <- unguard_text(pair$key[guarded])
  pair$value <- unguard_text(pair$value)
  pair <- pair[!pair$value %in% c("", na), ]
  check_keys_match(pair$key, ids, by, role, table$path, call)
  known <- vctrs::data_frame(
    key = columns[[by]], value = columns[[role]] %||% NA_character_
  )
  known <- vctrs::vec_unique(known[!known$value %in% c("", na, NA), ])
  if (is_review(table) && any(pair$key %in% setdiff(ids, known$key))) {
    # The votes chose these items, which the panel has to know.
    columns$labelled <- rep("by_votes", length(columns$item))
  }
  if (header$guessed || is_review(table)) known <- without_redone(known, pair)
  pair <- vctrs::vec_rbind(pair, known)
  twice <- unique(pair$key[varies_within(pair$value, pair$key)])
  if (length(twice) > 0) {
    stop_file(table$path, c(
      x = "There is more than one {role} for {first_few(twice)}."
    ), "conflict", call)
  }
  columns[[role]] <- pair$value[match(columns[[by]], pair$key)]
  columns
}

# From review_items(): its `answer` is the panel's, and its gold was rechecked.
is_review <- function(table) {
  all(c("item", "reason", "answer") %in% column_keys(table))
}

without_redone <- function(known, new) {
  at <- match(known$key, new$key)
  changed <- which(fold_label(known$value) != fold_label(new$value[at]))
  if (length(changed) > 0) {
    inform_voteworth(
      "The table of gold changes {count_of(length(changed), 'label')}, of
       {first_few(known$key[changed])}.",
      "relabelled"
    )
  }
  known[is.na(at), ]
}

second_table <- function(x, by, role, encoding, call) {
  if (is.character(x)) {
    check_file(x, role, call)
    format <- list(encoding = encoding, pair = c(by, role))
    return(read_table_file(x, format, call))
  }
  cells <- lapply(lapply(Filter(is.atomic, as.list(x)), as_label), cell_text)
  list(cells = cells, path = paste("the table of", role))
}

# The key is the first that holds any of the votes' `ids`: a joined id, the
# columns named as in the votes, or those of the usual names.
key_columns <- function(table, by, names, ids) {
  key <- column_keys(table)
  own <- as.list(which(key == by))
  same <- list(match(name_key(names), name_key(names(table$cells))))
  same <- Filter(function(at) length(at) > 0 && !anyNA(at), same)
  usual <- which(key %in% unlist(column_aliases[paste0(c("", "weak_"), by)]))
  for (found in list(if (length(names) > 1) own, same, own, as.list(usual))) {
    cells <- lapply(found, joined_cells, table = table)
    holds_ids <- vapply(cells, \(x) any(c(x, unguard_text(x)) %in% ids), NA)
    if (any(holds_ids)) {
      return(found[holds_ids & !duplicated(cells)])
    }
  }
  utils::head(c(same, usual), 1)
}

# A sheet for labelling may repeat the columns that have `described` the items.
value_columns <- function(table, role, key, described) {
  header <- names(table$cells)
  free <- setdiff(which(nzchar(header)), key)
  new <- free[!header[free] %in% described]
  own <- free[column_keys(table, free) == role]
  if (role == "gold" && is_review(table)) {
    return(union(own, columns_for(table, "weak_gold", new)))
  }
  # Gold is often called "label", as the votes are, and a source "model".
  like <- c(role, list(gold = "answer", source = "voter")[[role]])
  usual <- lapply(like, columns_for, table = table, free = new)
  Find(length, c(list(own), usual, list(new)))
}

key_and_value <- function(table, by, role, header, ids, call) {
  key <- key_columns(table, by, header[[by]], ids)
  value <- value_columns(table, role, unlist(key), header$kept)
  if (length(value) > 1) value <- value[filled_share(table$cells[value]) > 0]
  if (length(key) != 1 || length(value) != 1) {
    stop_file(table$path, c(
      x = "It needs one column for the {by} and one for the {role}, and has
           {list_columns(table)}.",
      i = "Call them {.field {by}} and {.field {role}}, and fill them in."
    ), "column", call)
  }
  key <- key[[1]]
  check_not_nested(table, list(gold = value), call)
  header <- names(table$cells)
  if (name_key(header[value]) != role) {
    inform_voteworth(
      "Took the {role} from {first_few(header[value])}, by
       {first_few(header[key])}.",
      "columns"
    )
  }
  vctrs::data_frame(
    key = joined_cells(table, key), value = table$cells[[value]]
  )
}

# Gold for some items only is usual; a voter without a source is not.
check_keys_match <- function(key, ids, by, role, path, call) {
  if (!any(key %in% ids)) {
    stop_file(path, c(
      x = "It gives no {role} for any {by} of the votes.",
      i = if (length(key) > 0) {
        "It has {first_few(key)}; the votes have {first_few(ids)}."
      }
    ), "no_match", call)
  }
  unknown <- setdiff(key, ids)
  if (length(unknown) > 0) {
    inform_voteworth(
      "The table of {role} has {count_of(length(unknown), by)} that the votes
       lack: {first_few(unknown)}.",
      "unmatched"
    )
  }
  lacking <- setdiff(ids, key)
  if (role != "gold" && length(lacking) > 0) {
    inform_voteworth(
      "No {role} is given for {first_few(lacking)}: each is a {role} of its
       own.",
      "unmatched"
    )
  }
}
