# A lazy table as the SQL table `rows_`, and the way to query it.
#
# Queries are SQL text, as translating them from dplyr takes seconds each time.
# The tables that they name end in an underscore, so as to hide none of a
# user's. They hold standard SQL, and take the rest from database-sql.R.

# The connection `con` with its `dialect`, the query of the `rows`, the `with`
# clause that names it `rows_`, the `roles` that are its columns, and `examples`
# of their values. `optional` roles that are empty throughout are left out. The
# columns `by` get the roles of slice_roles().
stored_table <- function(lazy, optional, call, by = character()) {
  check_installed("dbplyr", "to read votes in a database.", version = "2.3.0")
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
  columns <- c(
    default_role_columns(colnames(lazy), optional, call),
    set_names(by, slice_roles(by))
  )
  columns[] <- quote_names(unname(columns), con)
  raw <- select_rows(columns)
  examples <- lapply(set_names(raw$roles), example_of, raw)
  for (role in names(columns)) {
    columns[[role]] <- column_sql(
      columns[[role]], role, is_text(examples[[role]]), dialect
    )
  }
  empty <- intersect(names(examples)[lengths(examples) == 0], optional)
  c(select_rows(columns[!names(columns) %in% empty]), list(examples = examples))
}

slice_roles <- function(by) sprintf("by_%d", seq_along(by))

with_rows <- function(table, template, ...) {
  table$rows <- sprintf(template, ...)
  table$with <- sprintf("WITH rows_ AS (%s)", table$rows)
  table
}

# One value of a column, which shows its type; none if the column is empty.
example_of <- function(role, table) {
  query(
    table, "SELECT %s FROM rows_ WHERE %s LIMIT 1",
    role, is_filled_sql(role, table$dialect)
  )[[role]]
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

# A column as the database writes it. R names a stored value by this key, as a
# number may be rounded on its way to R and back.
key_sql <- function(table, role) {
  if (is_text(table$examples[[role]])) {
    return(role)
  }
  sprintf(table$dialect$text, role)
}

# `template` continues the table's WITH clause, and takes `...` as in sprintf().
query_sql <- function(table, template, ...) {
  paste(table$with, sprintf(template, ...))
}

query <- function(table, template, ...) {
  run_query(table$con, query_sql(table, template, ...))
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

# Adds the step `name`: each stored value of `role` with its `code`, which is
# `codes` (as SQL) for the `keys` and `otherwise` for the rest.
add_codes <- function(table, name, role, keys, codes, otherwise = "NULL") {
  code <- recode_sql(
    key_sql(table, role), quote_text(keys, table$con), codes, otherwise
  )
  add_step(
    table, name, "SELECT %1$s, %2$s AS code FROM rows_ GROUP BY %1$s",
    role, code
  )
}

# A lazy table of `columns`, which are SQL with names, `from` a step.
lazy_result <- function(table, columns, from) {
  named <- paste(columns, "AS", quote_names(names(columns), table$con))
  sql <- query_sql(table, "SELECT %s FROM %s", toString(named), from)
  dplyr::tbl(table$con, dbplyr::sql(sql))
}
