# Gold, groups and sources that come from a table of their own.

is_second_table <- function(x, table) {
  if (!is_string(x)) {
    return(is.data.frame(x))
  }
  is_column <- name_key(x) %in% name_key(names(table$cells))
  !is_column && (file.exists(x) || grepl("[/\\\\]|[.][a-z]{2,5}$", x))
}

# The value of `role` for each vote in `columns`.
look_up <- function(x, role, columns, encoding, call) {
  by <- if (role == "source") "voter" else "item"
  table <- second_table(x, role, encoding, call)
  pair <- key_and_value(table, by, role, call)
  pair <- vctrs::vec_unique(pair[!pair$value %in% c("", "NA"), ])
  twice <- unique(pair$key[duplicated(pair$key)])
  if (length(twice) > 0) {
    stop_file(
      table$path, c(x = "It has more than one {role} for {first_few(twice)}."),
      "conflict", call
    )
  }
  ids <- unique(columns[[by]])
  check_keys_match(pair$key, ids, by, role, table$path, call)
  value <- pair$value[match(columns[[by]], pair$key)]
  if (role == "group") value %|% paste("item", columns$item) else value
}

second_table <- function(x, role, encoding, call) {
  if (is_string(x)) {
    check_file(x, role, call)
    return(read_table_file(x, list(encoding = encoding), call))
  }
  cells <- lapply(lapply(Filter(is.atomic, as.list(x)), as_label), cell_text)
  list(cells = cells, path = paste("the table of", role))
}

key_and_value <- function(table, by, role, call) {
  key <- settle_column(table, by, columns_for(table, by), call)
  free <- setdiff(which(nzchar(names(table$cells))), key)
  found <- columns_for(table, role, free)
  # A file of gold often calls it "label", as the file of votes does.
  if (length(found) == 0 && role == "gold") {
    found <- columns_for(table, "answer", free)
  }
  if (length(found) == 0 && length(free) == 1) {
    found <- free
  }
  value <- settle_column(table, role, found, call)
  if (length(key) == 0 || length(value) == 0) {
    stop_file(table$path, c(
      x = "It needs the columns {.field {by}} and {.field {role}}, and has
           {list_columns(table)}."
    ), "column", call)
  }
  vctrs::data_frame(key = table$cells[[key]], value = table$cells[[value]])
}

# Gold for some items only is usual; a voter without a source is not.
check_keys_match <- function(key, ids, by, role, path, call) {
  if (!any(key %in% ids)) {
    stop_file(path, c(
      x = "It gives no {role} for any {by} of the votes.",
      i = if (length(key) > 0) {
        "It has {first_few(key)}; the votes have {first_few(ids)}."
      }
    ), "no_match", call)
  }
  unknown <- setdiff(key, ids)
  if (length(unknown) > 0) {
    inform_voteworth(
      "The table of {role} has {count_of(length(unknown), by)} that the votes
       lack: {first_few(unknown)}.",
      "unmatched"
    )
  }
  lacking <- setdiff(ids, key)
  if (role != "gold" && length(lacking) > 0) {
    warn_voteworth(
      "No {role} is given for {first_few(lacking)}: each is a {role} of its
       own.",
      "unmatched"
    )
  }
}
