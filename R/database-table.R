# A lazy table as the SQL table `rows_`, and the way to query it.
#
# Queries are SQL text, as translating them from dplyr takes seconds each time.
# The tables that they name end in an underscore, so as to hide none of a
# user's. Users' names and values enter them only quoted by dbplyr.

# The connection `con`, the `with` clause that defines `rows_`, and the `roles`
# that are its columns. Gold and sources that are empty throughout are left out.
stored_table <- function(lazy, call) {
  con <- dbplyr::remote_con(lazy)
  given <- dbplyr::sql_render(lazy)
  select_rows <- function(columns) {
    list(con = con, roles = names(columns), with = sprintf(
      "WITH rows_ AS (SELECT %s FROM (\n%s\n) AS given_)",
      toString(paste(columns, "AS", names(columns))), given
    ))
  }
  columns <- default_role_columns(colnames(lazy), optional_roles, call)
  columns[] <- quote_sql(dbplyr::ident(unname(columns)), con)
  raw <- select_rows(columns)
  examples <- lapply(set_names(setdiff(raw$roles, "item")), example_of, raw)
  check_stored_types(examples, call)
  for (role in names(examples)) {
    columns[[role]] <- value_sql(
      columns[[role]], is.character(examples[[role]]), con
    )
  }
  empty <- intersect(names(examples)[lengths(examples) == 0], optional_roles)
  select_rows(columns[!names(columns) %in% empty])
}

optional_roles <- c("gold", "source")

# One value of a column, which shows its type; none if the column is empty.
example_of <- function(role, table) {
  query(
    table, "SELECT %s FROM rows_ WHERE %s LIMIT 1",
    role, is_filled_sql(role, table$con)
  )[[role]]
}

quote_sql <- function(x, con) {
  as.character(dbplyr::escape(x, parens = FALSE, collapse = NULL, con = con))
}

text_sql <- function(column, con) {
  dbplyr::translate_sql(as.character(!!dbplyr::sql(column)), con = con)
}

is_filled_sql <- function(column, con) {
  sprintf("COALESCE(TRIM(%s), '') <> ''", text_sql(column, con))
}

# A column with NULL for its blanks, which SQLite allows among numbers too.
# Text loses its own type and collation, so that it compares byte by byte.
value_sql <- function(column, is_text, con) {
  value <- sprintf(
    "CASE WHEN %s THEN %s END",
    is_filled_sql(column, con), if (is_text) text_sql(column, con) else column
  )
  # The classes of RPostgres, RPostgreSQL and odbc.
  postgres <- c("PqConnection", "PostgreSQLConnection", "PostgreSQL")
  paste(
    value,
    if (is_text && inherits(con, postgres)) "COLLATE \"C\"",
    if (is_text && inherits(con, "SQLiteConnection")) "COLLATE BINARY"
  )
}

# `template` continues the table's WITH clause, and takes `...` as in sprintf().
query_sql <- function(table, template, ...) {
  paste(table$with, sprintf(template, ...))
}

query <- function(table, template, ...) {
  found <- DBI::dbGetQuery(table$con, query_sql(table, template, ...))
  # Some engines put names in upper case.
  set_names(found, tolower)
}

# The number of rows that a SELECT gives.
query_count <- function(table, template, ...) {
  as.double(query(
    table, "SELECT COUNT(*) AS n FROM (%s) AS counted_", sprintf(template, ...)
  )$n)
}
