# All that differs between engines, and the way that values enter a query.

# Templates for sprintf(), of one column:
# * `text` and `integer` cast it, and `key` writes a number without loss.
# * `double` gives the number that the key shows: a 4-byte 0.1 becomes R's 0.1.
# * `bytes` makes text compare and sort byte by byte, and `id` compare so.
# * `unusual` holds at least for text with more than printable ASCII.
# dbplyr gives the casts. It has no translation for the rest. `sort_length` is
# the number of characters by which the engine sorts, if it has a limit.
sql_dialect <- function(con) {
  column <- dbplyr::sql("%1$s")
  translate <- function(call) {
    as.character(dbplyr::translate_sql(!!call, con = con))
  }
  text <- translate(expr(as.character(!!column)))
  through_text <- function(type) sprintf("CAST(%s AS %s)", text, type)
  common <- list(
    text = text, key = text, double = "%s",
    integer = translate(expr(as.integer(!!column))),
    bytes = "%s", id = "%s", unusual = "%s IS NOT NULL"
  )
  own <- if (inherits(con, "SQLiteConnection")) {
    binary <- "%s COLLATE BINARY"
    list(
      bytes = binary, id = binary, unusual = "%s GLOB '*[^ -~]*'",
      key = "CASE WHEN TYPEOF(%1$s) = 'real' THEN QUOTE(%1$s)
        ELSE CAST(%1$s AS TEXT) END"
    )
  } else if (inherits(con, postgres_classes)) {
    list(
      bytes = "%s COLLATE \"C\"", unusual = "%s ~ '[^ -~]'",
      double = through_text("DOUBLE PRECISION")
    )
  } else if (inherits(con, mysql_classes)) {
    c(mysql_dialect(con), double = sprintf("(%s + 0e0)", text))
  } else if (inherits(con, "duckdb_connection")) {
    list(
      bytes = "%s COLLATE \"C\"", unusual = "REGEXP_MATCHES(%s, '[^ -~]')",
      double = through_text("DOUBLE")
    )
  } else if (inherits(con, "spark_connection")) {
    list(unusual = "%s RLIKE '[^ -~]'", double = through_text("DOUBLE"))
  }
  replace(common, names(own), own)
}

# The classes of two native drivers each, and of odbc.
postgres_classes <- c("PqConnection", "PostgreSQLConnection", "PostgreSQL")
mysql_classes <- c("MariaDBConnection", "MySQLConnection", "MariaDB", "MySQL")

mysql_dialect <- function(con) {
  # MariaDB and MySQL each have their name for it. utf8mb4_bin, which they
  # share, ignores spaces at the end.
  found <- run_query(
    con,
    "SELECT collation_name, 1e0 * @@max_sort_length AS n_bytes
    FROM information_schema.collations
    WHERE collation_name IN ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin')"
  )
  bytes <- paste("CONVERT(%s USING utf8mb4) COLLATE", found$collation_name[1])
  list(
    bytes = bytes, id = bytes, unusual = "%s REGEXP '[^ -~]'",
    # dbplyr 2.3 casts to INTEGER, which MySQL rejects.
    integer = "CAST(%s AS SIGNED)",
    # A character takes up to four bytes, and the text's length a few more.
    sort_length = found$n_bytes[1] %/% 4 - 2
  )
}

quote_names <- function(names, con) {
  as.character(dbplyr::escape(dbplyr::ident(names), FALSE, NULL, con))
}

# The only way for a user's text into a query. The driver quotes it, as dbplyr
# misquotes ' and \ on Spark, and \ on MariaDB. The database then repeats it,
# so that a driver that misquotes gives an error and not another winner.
quote_text <- function(text, con) {
  force(con) # S4 dispatch would hide the class of an error on the way.
  # RMySQL quotes no text as one empty text.
  quote <- function(x) as.character(DBI::dbQuoteString(con, x))[seq_along(x)]
  text <- enc2utf8(text)
  quoted <- quote(text)
  risky <- grep("[^A-Za-z0-9 _./-]", text, perl = TRUE)
  if (length(risky) > 0 && echo_text(quote("\\\\"), con) == "\\") {
    # sparklyr leaves backslashes to Spark, which also expands "${name}".
    quoted <- quote(gsub("(\\\\|(?<=\\$)\\{)", "\\\\\\1", text, perl = TRUE))
  }
  for (at in split(risky, seq_along(risky) %/% 500)) {
    changed <- text[at][echo_text(quoted[at], con) != text[at]]
    if (length(changed) > 0) {
      stop_voteworth(
        c(
          "The database driver can't write this text into a query:
          {first_few(changed)}.",
          i = "Check that the connection uses UTF-8, or {.fn dplyr::collect}
          the votes."
        ),
        "quoting",
        call = NULL
      )
    }
  }
  quoted
}

echo_text <- function(quoted, con) {
  columns <- paste0(quoted, " AS text_", seq_along(quoted), collapse = ", ")
  unlist(run_query(con, paste("SELECT", columns)), use.names = FALSE)
}

run_query <- function(con, sql) {
  # Some engines put names in upper case.
  set_names(DBI::dbGetQuery(con, sql), tolower)
}

# dbplyr would round to 15 digits. Adding 0 turns -0 into 0, as Spark mixes up
# the branches of a CASE that holds both.
quote_numbers <- function(x) sprintf("%.17e", x + 0)

# SQL has no infinite number.
max_sql_number <- 1.797e308

# Answers of any type. A factor or a date becomes text.
quote_values <- function(x, con) {
  if (is.object(x) || is.character(x)) {
    quote_text(as_label(x), con)
  } else if (is.double(x)) {
    quote_numbers(x)
  } else {
    as.character(dbplyr::escape(x, FALSE, NULL, con))
  }
}

# `to` where `column` equals `from`, and `otherwise` elsewhere, all as SQL.
recode_sql <- function(column, from, to, otherwise = "NULL") {
  if (length(from) == 0) {
    return(otherwise)
  }
  cases <- paste("WHEN", from, "THEN", to, collapse = " ")
  paste("CASE", column, cases, "ELSE", otherwise, "END")
}

# `value` where all `conditions` hold, and NULL elsewhere.
when_sql <- function(conditions, value) {
  if (length(conditions) == 0) {
    return(value)
  }
  conditions <- paste(conditions, collapse = " AND ")
  sprintf("CASE WHEN %s THEN %s END", conditions, value)
}

# `values[index]`, as SQL. A user may have no right to create a table to join,
# and a tree of cases takes a few steps a row however many values there are.
lookup_sql <- function(index, values, at = seq_along(values)) {
  if (length(at) <= 16) {
    return(recode_sql(index, at, values[at]))
  }
  parts <- split(at, cut(seq_along(at), min(16, ceiling(length(at) / 16))))
  branches <- vapply(parts, function(part) lookup_sql(index, values, part), "")
  cases <- paste("WHEN", index, "<=", vapply(parts, max, 1L), "THEN", branches)
  paste("CASE", paste(cases, collapse = " "), "END")
}
