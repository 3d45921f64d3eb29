# The tasks of a Label Studio export, in one shape, and their names.

label_studio_tasks <- function(path, question, call) {
  tasks <- unname(as_records(read_json_values(path, call)))
  has_any <- function(fields) {
    vapply(tasks, function(task) any(fields %in% names(task)), NA)
  }
  if (length(tasks) == 0) {
    stop_file(path, c(x = "It holds no tasks."), "no_votes", call)
  }
  if (any(has_any("annotation_id")) && all(has_any("id"))) {
    return(expand_json_min(tasks, question, path, call))
  }
  if (!all(has_any(c("annotations", "completions", "predictions")))) {
    stop_file(path, c(
      x = "It isn't a Label Studio export: not every task has
           {.field annotations} or {.field predictions}.",
      i = "Export the project as JSON."
    ), "format", call)
  }
  tasks
}

# JSON-MIN has a flat row an annotation, where questions look like data.
expand_json_min <- function(rows, question, path, call) {
  fields <- unique(unlist(lapply(rows, names)))
  if (!isTRUE(question %in% fields)) {
    stop_file(path, c(
      x = "It is a JSON-MIN export, which doesn't mark its questions.",
      i = "Set {.arg question} to one of {first_few(fields, 20)}."
    ), "ambiguous", call)
  }
  lapply(rows, function(row) {
    value <- row[[question]]
    value <- if (is_json_object(dig(value, 1))) value[[1]] else value
    if (!is_json_object(value)) {
      value <- list(choices = value)
    }
    result <- list(from_name = question, type = names(value)[1], value = value)
    annotation <- list(completed_by = row[["annotator"]], result = list(result))
    list(
      id = row[["id"]], data = row, flat = TRUE,
      annotations = if (has_name(row, "annotation_id")) list(annotation)
    )
  })
}

task_items <- function(tasks, item, path, call) {
  items <- each_text(tasks, "id")
  content <- vapply(tasks, function(task) {
    if (has_name(task, "flat")) "" else fingerprint(task[["data"]])
  }, "")
  if (is.null(item)) {
    check_same_items(items, content, rep(path, length(items)), call)
  } else {
    fields <- unlist(lapply(tasks, function(task) names(dig(task, "data"))))
    check_string(item, call = call)
    item <- match_choice(item, unique(as.character(fields)), call = call)
    items <- each_text(tasks, "data", item)
  }
  if (anyNA(items)) {
    stop_file(path, c(
      x = "Task number {which(is.na(items))[1]} has no {item %||% 'id'}.",
      i = "Set {.arg item} to a field that the data of every task has."
    ), "missing_id", call)
  }
  items
}
