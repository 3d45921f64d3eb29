# The one way to find a column by its name.

# The positions in `header` of the columns called `name`. Failing the exact
# name, they are those with the same `key`.
match_column <- function(header, name, key = name_key) {
  found <- which(header == name)
  if (length(found) > 0) found else which(key(header) == key(name))
}

# People type a file's header, with any letter case and separator.
name_key <- function(name) {
  gsub("[\\s_.:-]", "", fold_case(name), perl = TRUE)
}

# The column that has a role's name, or NULL. Only letter case may differ, as
# programs add columns such as `.group` to a data frame.
default_column <- function(role, header, call) {
  found <- header[match_column(header, role, fold_case)]
  check_unique_names(fold_case(found), "Columns", call)
  if (length(found) == 1) found
}

# For a long table that is read without vote_panel(): the name in `header` of
# each role's column, found as vote_panel() finds it by default.
default_role_columns <- function(header, optional, call) {
  needed <- c("item", "voter", "answer")
  roles <- set_names(c(needed, optional))
  columns <- unlist(lapply(roles, default_column, header, call))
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
