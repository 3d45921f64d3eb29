# A table is a list of its `cells` (named columns of text, "" where empty), the
# file's number for each `row`, its `path`, and `notes` on what was passed over.
# One from JSON or Parquet also names its `nested` columns. A data frame's has
# no path, and its cells keep their types.

stop_table <- function(table, problem, class, call, env = caller_env()) {
  if (!is.null(table$path)) stop_file(table$path, problem, class, call, env)
  stop_voteworth(
    c(
      "Can't tell the roles of the columns {list_columns(table)}.", problem,
      i = "These are arguments of {.fn vote_panel}."
    ),
    c(class, "columns"),
    call = call, env = env
  )
}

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
  if (is.null(table$path)) parts <- lapply(parts, cell_text)
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  whole <- Reduce(`&`, lapply(parts, nzchar))
  replace(exec(paste, !!!parts, sep = "/"), !whole, "")
}

na_if_empty <- function(x) replace(x, x == "", NA)

# A number for each row, shared by the rows that are alike in `columns`.
row_ids <- function(table, columns) {
  if (length(columns) == 0) {
    return(seq_along(table$cells[[1]]))
  }
  vctrs::vec_group_id(vctrs::new_data_frame(table$cells[columns]))
}

# Whether `x` has one value for each `owner`, a number from 1 up.
is_constant <- function(x, owner) {
  row <- integer(max(owner))
  row[owner] <- seq_along(owner)
  all(vctrs::vec_equal(x, vctrs::vec_slice(x, row[owner]), na_equal = TRUE))
}

missing_marks <- "^(n/?a|nan|null|-+|\u2013|\u2014|\\?|#[a-z/0]+[!?]?|)$"

# A column's first values, by which to tell what it holds, as classes are keyed.
first_labels <- function(x) {
  x <- utils::head(x[!is.na(x) & !x %in% ""], 2000)
  values <- unique(x)
  labels <- fold_label(cell_text(values))
  known <- !grepl(missing_marks, labels)
  labels[known][match(x, values[known], 0)]
}

has_fractions <- function(number) any(number != trunc(number), na.rm = TRUE)

# Which columns hold lists as text: in brackets or, where `bare`, with only
# separators.
holds_several <- function(columns, bare = length(columns) == 1) {
  pattern <- if (bare) "[;|]|,\\D|,.*," else "^[[{].*,.*[]}]$"
  mostly <- function(x) {
    mean(grepl(pattern, utils::head(x[nzchar(x)], 1000), perl = TRUE)) > 0.9
  }
  vapply(columns, mostly, NA) %in% TRUE
}
