# Gold, groups and sources that come from a table of their own.

is_second_table <- function(x, table) {
  if (!is_string(x)) {
    return(is.data.frame(x))
  }
  is_column <- name_key(x) %in% name_key(names(table$cells))
  !is_column && (file.exists(x) || grepl("[/\\\\]|[.][a-z]{2,5}$", x))
}

# The value of `role` for each vote in `columns`, which were read under the
# names in `header`.
look_up <- function(table, role, columns, header, na, call) {
  by <- if (role == "source") "voter" else "item"
  ids <- unique(columns[[by]])
  key <- key_columns(table, by, header[[by]], ids)
  pair <- key_and_value(table, key, by, role, call)
  pair <- vctrs::vec_unique(pair[!pair$value %in% c("", na), ])
  twice <- unique(pair$key[duplicated(pair$key)])
  if (length(twice) > 0) {
    stop_file(
      table$path, c(x = "It has more than one {role} for {first_few(twice)}."),
      "conflict", call
    )
  }
  check_keys_match(pair$key, ids, by, role, table$path, call)
  pair$value[match(columns[[by]], pair$key)]
}

second_table <- function(x, role, encoding, call) {
  if (is_string(x)) {
    check_file(x, role, call)
    return(read_table_file(x, list(encoding = encoding, second = TRUE), call))
  }
  cells <- lapply(lapply(Filter(is.atomic, as.list(x)), as_label), cell_text)
  list(cells = cells, path = paste("the table of", role))
}

# The column named as in the votes, or else those of the usual names that hold
# any of the votes' `ids`.
key_columns <- function(table, by, name, ids) {
  key <- name_key(names(table$cells))
  same <- which(key %in% name_key(name))
  usual <- which(key %in% unlist(column_aliases[paste0(c("", "weak_"), by)]))
  for (found in list(same, usual)) {
    found <- Filter(function(i) any(table$cells[[i]] %in% ids), found)
    if (length(found) > 0) {
      return(found[!duplicated(table$cells[found])])
    }
  }
  utils::head(c(same, usual), 1)
}

value_columns <- function(table, role, key) {
  free <- setdiff(which(nzchar(names(table$cells))), key)
  # Gold is often called "label", as the votes are, and a source "model".
  other_name <- list(gold = "answer", source = "voter")
  for (like in c(role, other_name[[role]])) {
    found <- columns_for(table, like, free)
    if (length(found) > 0) {
      return(found)
    }
  }
  free
}

key_and_value <- function(table, key, by, role, call) {
  value <- value_columns(table, role, key)
  if (length(key) != 1 || length(value) != 1) {
    stop_file(table$path, c(
      x = "It needs one column for the {by} and one for the {role}, and has
           {list_columns(table)}.",
      i = "Keep those two, and call them {.field {by}} and {.field {role}}."
    ), "column", call)
  }
  header <- names(table$cells)
  if (name_key(header[value]) != role) {
    inform_voteworth(
      "Took the {role} from {first_few(header[value])}, by
       {first_few(header[key])}.",
      "columns"
    )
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
