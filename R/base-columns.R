# For a long table that is read without vote_panel(): the name in `header` of
# each role's column, found as vote_panel() finds it by default.
default_role_columns <- function(header, optional, call) {
  needed <- c("item", "voter", "answer")
  columns <- lapply(
    set_names(c(needed, optional)), find_role, set_names(header), list(), call
  )
  columns <- vapply(Filter(Negate(is.null), columns), as_string, "")
  lacking <- setdiff(needed, names(columns))
  if (length(lacking) > 0) {
    stop_voteworth(
      c(
        "The table has no column for {.field {lacking}}.",
        i = "Its columns are {first_few(header, 8)}.",
        i = "It must be long, with a row for each vote. Rename its columns if
        it is."
      ),
      "columns",
      call = call
    )
  }
  columns
}
