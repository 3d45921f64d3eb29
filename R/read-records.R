# JSON and JSON Lines as a table.

read_records <- function(text, path, format, call) {
  if (!is_json_lines(text)) {
    document <- parse_json_values(text, path, call, as_typed = TRUE)[[1]]
    table <- document_table(document, path, format, call)
    return(follow_paths(table, format$given, call))
  }
  n_read <- 0L
  parts <- parse_json_values(text, path, call, TRUE, function(records) {
    table <- records_table(records, n_read + seq_along(records), path, call)
    n_read <<- n_read + length(records)
    list(follow_paths(table, format$given, call))
  })
  bind_tables(parts, path, call)
}

records_table <- function(records, row, path, call) {
  is_record <- vapply(records, is_json_object, NA)
  if (!all(is_record)) {
    stop_file(
      path, c(x = "Record {row[!is_record][1]} isn't a JSON object."),
      "format", call
    )
  }
  table <- list(row = row, path = path)
  c(table, list(cells = json_fields(records, "", table, call)))
}

bind_tables <- function(parts, path, call) {
  every <- function(field) unlist(lapply(parts, `[[`, field))
  row <- every("row")
  header <- unique(unlist(lapply(parts, function(part) names(part$cells))))
  check_table_size(length(row), length(header), path, call)
  cells <- rep(list(character(length(row))), length(header))
  n_bound <- 0L
  for (part in parts) {
    rows <- n_bound + seq_along(part$row)
    at <- match(names(part$cells), header)
    for (j in seq_along(at)) cells[[at[j]]][rows] <- part$cells[[j]]
    n_bound <- n_bound + length(rows)
  }
  list(
    cells = set_names(cells, header), row = row, path = path,
    nested = unique(every("nested")), places = unique(every("places")),
    positions = unique(every("positions")), paths = unique(every("paths"))
  )
}

# A document is an array of records, one record, an object of columns, objects
# whose keys are ids or, from pandas and MLflow, `columns` and rows of `data`.
document_table <- function(document, path, format, call) {
  given <- format$given
  header <- unlist(dig(document, "columns"))
  rows <- dig_list(document, "data")
  is_row <- function(x) is_json_array(x) && length(x) == length(header)
  if (length(rows) > 0 && all(vapply(rows, is_row, NA))) {
    document <- lapply(unname(rows), set_names, header)
  }
  records <- as_records(list(document))
  is_collection <- is_json_object(document) &&
    all(vapply(document, is.list, NA)) &&
    !any(starts_path(names(document), unlist(given)))
  table <- if (!is_collection) {
    NULL
  } else if (isTRUE(format$numbered) ||
    any(is_known_name(names(document), given))) {
    columns_table(document, path)
  } else {
    keyed_table(document, path, given, call)
  }
  table %||% records_table(records, seq_along(records), path, call)
}

# Arrays of one length or, as pandas writes them, objects keyed by row name.
columns_table <- function(document, path) {
  keys <- unique(unlist(lapply(document, names)))
  if (all(vapply(document, is_json_object, NA))) {
    document <- c(lapply(document, `[`, keys), set_names(list(keys), ""))
    document <- document[order(names(document) != "")]
  }
  if (length(unique(lengths(document))) == 1) {
    list(cells = document, row = seq_along(document[[1]]), path = path)
  }
}

# Each level of keys becomes a column, down to the records or the answers.
keyed_table <- function(document, path, given, call) {
  all_are <- function(values, is_kind) {
    length(values) > 0 && all(vapply(values, is_kind, NA))
  }
  values <- list(document)
  keys <- list()
  repeat {
    inner <- as.list(unlist(unname(values), recursive = FALSE))
    has_ids <- all_are(values, is_json_object) &&
      !any(is_known_name(unique(names(inner)), given))
    has_records <- all_are(values, is_json_array) &&
      all_are(inner, is_json_object)
    if (!has_ids && !has_records) break
    keys <- lapply(keys, rep, lengths(values))
    values <- unname(inner)
    if (has_records) break
    keys <- c(keys, list(names(inner)))
  }
  table <- list(cells = list(answer = values), row = seq_along(values))
  if (all_are(values, is_json_object)) {
    table <- records_table(values, table$row, path, call)
  } else if (any(vapply(values, is_json_object, NA))) {
    return(NULL)
  }
  table$path <- path
  add_key_columns(table, Filter(function(key) any(key != key[1]), keys), given)
}

add_key_columns <- function(table, keys, given) {
  role <- sprintf("key%d", seq_along(keys))
  if (length(keys) == 2) {
    outer <- look_like_voters(unique(keys[[1]]), unique(keys[[2]]))
    role <- if (outer) c("voter", "item") else c("item", "voter")
  } else if (length(keys) == 1) {
    has_voter <- length(c(given[["voter"]], columns_for(table, "voter"))) > 0
    role <- if (anyDuplicated(keys[[1]]) && !has_voter) "voter" else "item"
  }
  role[role %in% names(table$cells)] <- "key"
  table$cells <- c(set_names(keys, role), table$cells)
  table$key_levels <- role
  table
}
