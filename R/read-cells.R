# A table is a list of its `cells` (named columns of text, "" where empty), the
# file's number for each `row`, its `path`, and `notes` on what was passed over.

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
  clean_text(x) %|% ""
}
