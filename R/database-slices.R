# The slices of a lazy table, as panel-slices.R has them in memory.

# The columns `by`, or else those of a group_by().
slice_columns <- function(lazy, by, call) {
  if (length(by) == 0) {
    return(by %||% dplyr::group_vars(lazy))
  }
  if (!is_complete_text(by)) stop_argument(by, "names of columns", "by", call)
  check_known(by, colnames(lazy), "by", "column", call)
  unique(by)
}

# Those of the table's `columns` that divide its items into sets, named by their
# role, or NULL. The others are an error if the user `asked` for them by name.
stored_slicing <- function(table, columns, asked, call) {
  if (length(columns) == 0) {
    return(NULL)
  }
  columns <- set_names(columns, slice_roles(columns))
  n_distinct <- function(...) {
    query_count(table, "SELECT DISTINCT %s FROM rows_", toString(c(...)))
  }
  n_items <- n_distinct("item")
  varies <- vapply(names(columns), n_distinct, 1, "item") > n_items
  if (asked && any(varies)) stop_item_column(unname(columns[varies]), call)
  by <- columns[!varies]
  if (length(by) == 0 || (!asked && n_distinct(names(by)) == n_items)) {
    by <- NULL
  }
  warn_pooled(setdiff(columns, by), "It doesn't divide the items into sets.")
  by
}

# As over_slices().
over_stored_slices <- function(panel, analyse, call = caller_env()) {
  if (length(panel$by) == 0) {
    return(analyse(panel))
  }
  table <- panel$table
  slices <- stored_slices(panel, call)
  labelled <- panel[["labelled"]]
  if (!is.null(labelled)) {
    own <- panel_slices(labelled, unname(panel$by), call)
    items <- own$items[
      match_stored(key_names(slices$keys), key_names(own$keys))
    ]
  }
  report <- progress_reporter("Counting slices")
  tables <- lapply(seq_along(slices$filter), function(at) {
    report((at - 1) / length(slices$filter))
    panel$table <- with_rows(
      table, "SELECT * FROM (%s) AS slices_ WHERE %s",
      table$rows, slices$filter[at]
    )
    if (!slices$has_gold[at]) panel["gold"] <- list(NULL)
    if (!is.null(labelled)) {
      panel <- with_labels(panel, take_items(labelled, items[[at]]))
    }
    analyse(panel)
  })
  with_slice_keys(
    vctrs::vec_rbind(!!!tables), slices,
    rep(seq_along(tables), vctrs::list_sizes(tables)), call
  )
}

# The sorted `keys` of the slices, with their spellings merged as in memory, and
# for each its `filter` as SQL and whether it `has_gold`.
stored_slices <- function(panel, call) {
  table <- panel$table
  roles <- names(panel$by)
  keys <- vapply(roles, key_sql, "", table = table)
  found <- query(
    table,
    "SELECT %2$s, COUNT(DISTINCT item) AS n_items, COUNT(%3$s) AS n_gold
    FROM rows_ GROUP BY %1$s LIMIT %4$d",
    toString(roles), toString(paste0(keys, " AS key_", roles)),
    if (has_gold(panel)) "gold" else "item", query_limits[["slices"]] + 1
  )
  check_query_size(nrow(found), "slices", "Slice by fewer columns", call)
  stored <- found[paste0("key_", roles)]
  columns <- Map(function(name, role, keys) {
    # The commonest spelling wins, so the counts' ranks do as well as they.
    total <- stats::ave(as.double(found$n_items), match(keys, keys), FUN = sum)
    at <- which(!duplicated(keys))
    at <- rep(at, rank(total[at], ties.method = "min"))
    values <- stored_values(table, role, keys)
    merged <- slice_labels(values[at], if (is.null(panel[["labelled"]])) name)
    merged[match(keys, keys[at])]
  }, set_names(panel$by, panel$by), roles, stored)
  slices <- panel_slices(list(item_data = tibble(!!!columns)), panel$by, call)
  filters <- Map(has_key_sql, keys, stored, list(table))
  filters <- exec(paste, !!!unname(filters), sep = " AND ")
  any_of <- function(at) paste(filters[at], collapse = " OR ")
  list(
    keys = slices$keys, filter = vapply(slices$items, any_of, ""),
    has_gold = vapply(slices$items, \(at) any(found$n_gold[at] > 0), NA)
  )
}

has_key_sql <- function(key, values, table) {
  given <- !is.na(values)
  quoted <- quote_text(as.character(values[given]), table$con)
  paste(key, replace(rep("IS NULL", length(values)), given, paste("=", quoted)))
}
