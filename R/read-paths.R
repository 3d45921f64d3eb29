# Fields inside JSON objects and arrays. Until follow_paths() is done with a
# table, a column may be a list of parsed values, whose scalars are all text.

# A column for each key or position in `values`, with `prefix` before its name.
json_fields <- function(values, prefix, table, call) {
  row <- rep(seq_along(values), lengths(values))
  inner <- as.list(unlist(unname(values), recursive = FALSE))
  key <- cell_text(names2(inner))
  if (nzchar(prefix)) {
    key <- paste0(prefix, keys_or_positions(values, key), recycle0 = TRUE)
  }
  check_table_size(length(values), length(unique(key)), table$path, call)
  twice <- which(occurrence(row, key) > 1)[1]
  if (!is.na(twice)) {
    stop_file(table$path, c(
      x = "Record {table$row[row[twice]]} has {first_few(key[twice])} twice."
    ), "ambiguous", call)
  }
  lapply(split(seq_along(key), factor(key, unique(key))), function(i) {
    replace(vector("list", length(values)), row[i], inner[i])
  })
}

keys_or_positions <- function(values, key) {
  ifelse(nzchar(key), key, as.character(sequence(lengths(values))))
}

# Which of `names` are the first steps of one of `paths`.
starts_path <- function(names, paths) {
  vapply(paste0(names, "."), function(start) {
    any(startsWith(as.character(paths), start))
  }, NA, USE.NAMES = FALSE)
}

holds_lists <- function(x) {
  is.list(x) && is.list(unlist(x[lengths(x) > 0], FALSE, FALSE))
}

# Opens what the `given` paths lead into, and makes text of every column. A step
# that names a key or a position gives columns; any other gives rows.
follow_paths <- function(table, given, call) {
  answer <- given$answer
  repeat {
    paths <- setdiff(unlist(given), names(table$cells))
    on_path <- which(starts_path(names(table$cells), paths))
    on_path <- on_path[!names(table$cells)[on_path] %in% table$opened]
    table$cells[on_path] <- lapply(table$cells[on_path], open_json_texts)
    table$opened <- c(table$opened, names(table$cells)[on_path])
    nested <- names(Filter(holds_lists, table$cells))
    entered <- nested[starts_path(nested, paths)]
    name <- Find(function(x) names_step(table$cells[[x]], x, paths), entered)
    if (!is.null(name)) {
      fields <- json_fields(table$cells[[name]], paste0(name, "."), table, call)
      table$cells[[name]] <- if (name %in% unlist(given)) {
        json_text(table$cells[[name]])
      }
      table$cells <- c(table$cells, fields)
    } else if (length(entered) > 0) {
      table <- unnest(table, entered, paths, call)
    } else if (any(answer %in% nested)) {
      parallel <- intersect(c(answer, given[["voter"]]), nested)
      table <- unnest(table, parallel, paths, call)
      answer <- NULL
    } else {
      break
    }
  }
  table$nested <- nested
  table$paths <- unlist(lapply(nested, function(name) {
    leaf_paths(Find(is.list, table$cells[[name]]), name)
  }))
  table$cells <- lapply(table$cells, json_text)
  table
}

# A model's structured output is JSON inside a text, often in a code fence. A
# text that isn't, such as a refusal, then has no fields.
open_json_texts <- function(values) {
  if (holds_lists(values)) {
    return(values)
  }
  index <- index_values(json_text(values))
  text <- sub("(?s)^```\\w*\\s*(.*)```$", "\\1", index$values, perl = TRUE)
  parsed <- lapply(text, function(x) {
    value <- if (grepl("^[[{]", x)) try_json(x, as_typed = TRUE)
    if (!is_condition(value)) value
  })
  if (holds_lists(parsed)) parsed[index$at] else values
}

# The paths that lead into one value, to show in errors.
leaf_paths <- function(value, path) {
  if (!is.list(value)) value <- open_json_texts(list(value))[[1]]
  if (is_json_object(value)) {
    value <- utils::head(value, 20)
    return(unlist(Map(leaf_paths, value, paste0(path, ".", names(value)))))
  }
  if (is_json_object(dig(value, 1))) leaf_paths(value[[1]], path) else path
}

names_step <- function(values, name, paths) {
  paths <- paths[startsWith(paths, paste0(name, "."))]
  rest <- substring(paths, nchar(name) + 2)
  !any(startsWith(rest, "*")) &&
    (any(vapply(values, is_json_object, NA)) ||
      all(grepl("^[0-9]+($|[.])", rest)))
}

# A row for each element of the columns `names`, side by side. The column
# "name.*", one of the table's `places`, holds the element's key or position.
unnest <- function(table, names, paths, call) {
  lists <- table$cells[names]
  size <- lengths(lists[[1]])
  uneven <- Reduce(`|`, lapply(lists, function(x) lengths(x) != size))
  if (any(uneven)) {
    stop_file(table$path, c(
      x = "In record {table$row[uneven][1]}, the lists {first_few(names)} differ
           in length.",
      i = "To take one element of a list, end its path with a position, as in
           {first_few(paste0(names[2], '.1'))}."
    ), "format", call)
  }
  # An empty list keeps its row, with no place.
  empty <- rep(size == 0, pmax(size, 1))
  lists <- lapply(lists, replace, size == 0, list(list(NULL)))
  size <- pmax(size, 1)
  check_table_size(sum(size), length(table$cells), table$path, call)
  table$cells[names] <- NULL
  table$cells <- lapply(table$cells, function(x) {
    rep(if (holds_lists(x)) x else json_text(x), size)
  })
  table$row <- rep(table$row, size)
  for (name in rev(names)) {
    inner <- as.list(unlist(unname(lists[[name]]), recursive = FALSE))
    place <- paste0(name, ".*")
    keys <- keys_or_positions(lists[[name]], names2(inner))
    table$cells[[place]] <- replace(keys, empty, "")
    table$cells <- c(table$cells, if (starts_path(place, paths)) {
      json_fields(inner, paste0(place, "."), table, call)
    } else {
      set_names(list(unname(inner)), name)
    })
    table$places <- c(table$places, place)
    if (!is_named(inner[!empty])) table$positions <- c(table$positions, place)
  }
  table
}

# The parts of an array or object are joined as "a/b".
json_text <- function(x) {
  if (!is.list(x)) {
    return(cell_text(x))
  }
  filled <- which(lengths(x) > 0)
  text <- if (holds_lists(x)) {
    vapply(x[filled], function(value) paste(unlist(value), collapse = "/"), "")
  } else {
    as.character(unlist(x[filled], use.names = FALSE))
  }
  replace(character(length(x)), filled, cell_text(text))
}
