# A lazy table as the SQL table `rows_`, and the way to query it.
#
# Queries are SQL text, as translating them from dplyr takes seconds each time.
# The tables that they name end in an underscore, so as to hide none of a
# user's. They hold standard SQL, and take the rest from database-sql.R.

# The connection `con` with its `dialect`, the query of the `rows`, the `with`
# clause that names it `rows_`, the `roles` that are its columns, and `examples`
# of their values. `columns` are named by role, and the columns `by` get the
# roles of slice_roles(). A gold or source that is empty throughout is left out.
stored_table <- function(lazy, columns, by = character()) {
  con <- dbplyr::remote_con(lazy)
  dialect <- sql_dialect(con)
  given <- dbplyr::sql_render(lazy)
  select_rows <- function(columns) {
    with_rows(
      list(con = con, dialect = dialect, roles = names(columns)),
      "SELECT %s FROM (\n%s\n) AS given_",
      toString(paste(columns, "AS", names(columns))), given
    )
  }
  columns <- c(columns, set_names(by, slice_roles(by)))
  columns[] <- quote_names(unname(columns), con)
  raw <- select_rows(columns)
  examples <- lapply(set_names(raw$roles), example_of, raw)
  for (role in names(columns)) {
    columns[[role]] <- column_sql(
      columns[[role]], role, is_text(examples[[role]]), dialect
    )
  }
  empty <- names(examples)[lengths(examples) == 0]
  kept <- setdiff(names(columns), intersect(empty, c("gold", "source")))
  c(select_rows(columns[kept]), list(examples = examples))
}

# The columns of the item, the voter and the answer: those that vote_panel() was
# told, or else those of these names.
vote_columns <- function(lazy, call) {
  check_installed("dbplyr", "to read votes in a database.", version = "2.3.0")
  told <- unlist(Filter(is.character, told_of(lazy)$columns))
  check_known(as.character(told), colnames(lazy), "panel", "column", call)
  own <- default_role_columns(union(colnames(lazy), names(told)), NULL, call)
  c(told, own)[names(own)]
}

slice_roles <- function(by) sprintf("by_%d", seq_along(by))

with_rows <- function(table, template, ...) {
  table$rows <- sprintf(template, ...)
  table$with <- sprintf("WITH rows_ AS (%s)", table$rows)
  table
}

# One value of a column, which shows its type; none if the column is empty.
example_of <- function(role, table) {
  # Drivers warn that they round large numbers, which are read by their keys.
  suppressWarnings(query(
    table, "SELECT %s FROM rows_ WHERE %s LIMIT 1",
    role, is_filled_sql(role, table$dialect)
  ))[[role]]
}

is_filled_sql <- function(column, dialect) {
  text <- sprintf(dialect$bytes, sprintf(dialect$text, column))
  sprintf("COALESCE(TRIM(%s), '') <> ''", text)
}

# NaN and blanks, which SQLite allows among numbers too, become NULL. Text loses
# its own type and collation. Items keep their type, so that results join back.
column_sql <- function(column, role, is_text, dialect) {
  if (role == "item") {
    return(if (is_text) sprintf(dialect$id, column) else column)
  }
  text <- sprintf(dialect$text, column)
  if (startsWith(role, "by_")) {
    return(if (is_text) sprintf(dialect$bytes, text) else column)
  }
  if (!is_text) {
    return(sprintf(
      "CASE WHEN LOWER(TRIM(%s)) NOT IN ('', 'nan') THEN %s END", text, column
    ))
  }
  filled <- is_filled_sql(column, dialect)
  sprintf(dialect$bytes, sprintf("CASE WHEN %s THEN %s END", filled, text))
}

# A column as the database writes it. R reads and names a stored value by this
# key, as a number may be rounded on its way to R and back.
key_sql <- function(table, role, column = role) {
  if (is_text(table$examples[[role]])) {
    return(column)
  }
  sprintf(table$dialect$key, column)
}

# As match(), for `keys` that an earlier query listed as `known`.
match_stored <- function(keys, known) {
  at <- match(keys, known)
  if (anyNA(at[!is.na(keys)])) {
    stop_voteworth(
      c(
        "The database table changed while it was being read.",
        i = "Filter a growing log to a time that has passed."
      ),
      "table_changed",
      call = NULL
    )
  }
  at
}

# The values of a `role` that have these keys, in the column's type.
stored_values <- function(table, role, keys) {
  example <- table$examples[[role]]
  keys <- as.character(keys)
  if (is.factor(example)) {
    factor(keys, levels(example), ordered = is.ordered(example))
  } else if (inherits(example, "Date")) {
    as.Date(keys, format = "%Y-%m-%d")
  } else if (inherits(example, "POSIXct")) {
    stored_times(keys, c(attr(example, "tzone"), "")[1])
  } else if (is.numeric(example) || is.logical(example)) {
    stored_numbers(keys, example)
  } else {
    keys
  }
}

# A key may end in its offset from UTC, as "+02" or "+05:30".
stored_times <- function(keys, zone) {
  form <- "%Y-%m-%d %H:%M:%OS"
  offset <- sub("([-+][0-9]{2})$", "\\100", sub("([-+]..):", "\\1", keys))
  times <- as.POSIXct(offset, zone, format = paste0(form, "%z"))
  times[is.na(times)] <- as.POSIXct(keys[is.na(times)], zone, format = form)
  times
}

# SQLite allows words among numbers, and then all are text.
stored_numbers <- function(keys, example) {
  numbers <- parse_number(keys)
  if (anyNA(numbers[!is.na(keys)])) {
    return(keys)
  }
  if (any(abs(numbers) >= 2^53 & grepl("^-?[0-9]+$", keys))) {
    # No double holds these, and a factor keeps their order.
    rank <- order(order_values(keys))
    return(factor(keys, unique(keys[order(numbers, sign(numbers) * rank)])))
  }
  if (is.object(example)) numbers else cast_like(numbers, example)
}

# `template` continues the table's WITH clause, and takes `...` as in sprintf().
query_sql <- function(table, template, ...) {
  paste(table$with, sprintf(template, ...))
}

query <- function(table, template, ...) {
  run_query(table$con, query_sql(table, template, ...))
}

# As query(), where the result may be as long as the table.
query_rows <- function(table, call, template, ...) {
  found <- query(
    table, "%s LIMIT %d", sprintf(template, ...), query_limits[["rows"]] + 1
  )
  check_query_size(nrow(found), "rows", fewer_items, call)
  found
}

# What one call may ask of a database: numbers of a rule and spellings to recode
# in a query, slices to count in turn, and rows to send to R.
query_limits <- c(parameters = 1e5, spellings = 1e4, slices = 1e3, rows = 1e7)

fewer_items <- "Filter the table to a random sample of all its items"

check_query_size <- function(size, what, remedy, call) {
  if (size > query_limits[[what]]) {
    stop_voteworth(
      c(
        "The limit for a query is {format_count(query_limits[[what]])} {what},
        and this needs more.",
        i = "{remedy}, or {.fn dplyr::collect} the votes."
      ),
      "query_size",
      call = call
    )
  }
}

# The number of rows that a SELECT gives.
query_count <- function(table, template, ...) {
  as.double(query(
    table, "SELECT COUNT(*) AS n FROM (%s) AS counted_", sprintf(template, ...)
  )$n)
}

# The table with one more step, `name`, in its WITH clause.
add_step <- function(table, name, template, ...) {
  table$with <- sprintf(
    "%s,\n%s AS (%s)", table$with, name, sprintf(template, ...)
  )
  table
}

# Adds `voters_`: each stored `voter` with its `code`, which is NULL unless its
# key is among the `keys`.
add_voter_codes <- function(table, keys, codes = seq_along(keys)) {
  add_step(
    table, "voters_", "SELECT voter, %s AS code FROM rows_ GROUP BY voter",
    recode_sql(key_sql(table, "voter"), quote_text(keys, table$con), codes)
  )
}

# A lazy table of `columns`, which are SQL with names, `from` a step.
lazy_result <- function(table, columns, from) {
  named <- paste(columns, "AS", quote_names(names(columns), table$con))
  sql <- query_sql(table, "SELECT %s FROM %s", toString(named), from)
  dplyr::tbl(table$con, dbplyr::sql(sql))
}
