# A table is a list of its `cells` (named columns of text, "" where empty), the
# file's number for each `row`, its `path`, and `notes` on what was passed over.
# One from JSON or Parquet also names its `nested` columns.

max_table_cells <- 2e8

check_table_size <- function(n_rows, n_columns, path, call) {
  if (n_columns > 1e5 || as.numeric(n_rows) * n_columns > max_table_cells) {
    stop_file(path, c(
      x = "It has {count_of(n_columns, 'column')}. The limits are 100,000
           columns and {format_count(max_table_cells)} cells.",
      i = "Write a row a vote, with an item, a voter and an answer."
    ), "limit", call)
  }
}

cell_text <- function(x) {
  values <- unique(x)
  (clean_label(values) %|% "")[match(x, values)]
}

check_has_rows <- function(row, path, call) {
  if (length(row) == 0) {
    stop_file(path, c(x = "It has no rows of votes."), "no_votes", call)
  }
}

# The text of one column, or of several joined as "a/b". An id that lacks a part
# is empty.
joined_cells <- function(table, columns) {
  parts <- unname(table$cells[columns])
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  whole <- Reduce(`&`, lapply(parts, nzchar))
  replace(exec(paste, !!!parts, sep = "/"), !whole, "")
}

na_if_empty <- function(x) replace(x, x == "", NA)

# Numbers with a decimal point or comma; NA for other text.
cell_number <- function(x) {
  suppressWarnings(as.numeric(sub(",", ".", x, fixed = TRUE)))
}

has_fractions <- function(number) any(number %% 1 != 0, na.rm = TRUE)

# Which columns hold lists as text: in brackets or, where `bare`, with only
# separators.
holds_several <- function(columns, bare = length(columns) == 1) {
  pattern <- if (bare) "[;|]|,\\D|,.*," else "^[[{].*,.*[]}]$"
  mostly <- function(x) {
    mean(grepl(pattern, utils::head(x[nzchar(x)], 1000), perl = TRUE)) > 0.9
  }
  vapply(columns, mostly, NA) %in% TRUE
}
