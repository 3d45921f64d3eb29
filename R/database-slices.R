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
  roles <- names(panel$by)
  if (length(roles) == 0) {
    return(analyse(panel))
  }
  table <- panel$table
  keys <- vapply(roles, key_sql, "", table = table)
  found <- query(
    table,
    "SELECT %1$s, %2$s, COUNT(%3$s) AS n_gold FROM rows_ GROUP BY %1$s
    LIMIT %4$d",
    toString(roles), toString(paste0(keys, " AS key_", roles)),
    if (has_gold(panel)) "gold" else "item", query_limits[["slices"]] + 1
  )
  check_query_size(nrow(found), "slices", "Slice by fewer columns", call)
  sorted <- exec(order, !!!unname(as.list(found[roles])), method = "radix")
  found <- vctrs::vec_slice(found, sorted)
  filters <- Map(has_key_sql, keys, found[paste0("key_", roles)], list(table))
  filters <- exec(paste, !!!unname(filters), sep = " AND ")
  report <- progress_reporter("Counting slices")
  tables <- lapply(seq_along(filters), function(at) {
    report((at - 1) / length(filters))
    panel$table <- with_rows(
      table, "SELECT * FROM (%s) AS slices_ WHERE %s", table$rows, filters[at]
    )
    if (found$n_gold[at] == 0) panel["gold"] <- list(NULL)
    analyse(panel)
  })
  with_slice_keys(
    vctrs::vec_rbind(!!!tables), list(keys = set_names(found[roles], panel$by)),
    rep(seq_along(tables), vctrs::list_sizes(tables)), call
  )
}

has_key_sql <- function(key, values, table) {
  given <- !is.na(values)
  quoted <- quote_text(as.character(values[given]), table$con)
  paste(key, replace(rep("IS NULL", length(values)), given, paste("=", quoted)))
}
