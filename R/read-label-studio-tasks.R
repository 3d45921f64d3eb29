# The tasks of a Label Studio export, in one shape, and their names.

label_studio_tasks <- function(path, question, call) {
  tasks <- if (grepl("[.][ct]sv([.]gz)?$", path, ignore.case = TRUE)) {
    cells <- read_table_file(path, list(encoding = "UTF-8"), call)$cells
    .mapply(function(...) Filter(nzchar, list(...)), cells, NULL)
  } else {
    unname(as_records(read_json_values(path, call)))
  }
  has_any <- function(fields) {
    vapply(tasks, function(task) any(fields %in% names(task)), NA)
  }
  if (length(tasks) == 0) {
    stop_file(path, c(x = "It holds no tasks."), "no_votes", call)
  }
  if (any(has_any("annotation_id")) && all(has_any("id"))) {
    return(flat_tasks(tasks, question, path, call))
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

# CSV and JSON-MIN have a row an annotation, where questions look like data.
flat_tasks <- function(rows, question, path, call) {
  fields <- setdiff(unlist(lapply(rows, names)), c(
    "id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time",
    "agreement", "history"
  ))
  if (!isTRUE(question %in% fields)) {
    stop_file(path, c(
      x = "It is a CSV or JSON-MIN export, which doesn't mark its questions.",
      i = "Set {.arg question} to one of {first_few(fields, 20)}."
    ), "ambiguous", call)
  }
  lapply(rows, function(row) {
    annotation <- list(
      id = row[["annotation_id"]], completed_by = row[["annotator"]],
      result = lapply(flat_values(row[[question]], call), function(value) {
        list(from_name = question, type = names(value)[1], value = value)
      })
    )
    list(
      id = row[["id"]], flat = TRUE,
      data = row[intersect(names(row), setdiff(fields, question))],
      annotations = if (has_name(row, "annotation_id")) list(annotation)
    )
  })
}

# A cell has one choice or text as it is, and anything else as JSON.
flat_values <- function(cell, call) {
  if (is_string(cell) && grepl("^(\\[[{\"]|\\{\"(choices|text)\":)", cell)) {
    check_installed("jsonlite", "to read JSON.", call = call)
    cell <- if (jsonlite::validate(cell)) jsonlite::parse_json(cell) else cell
  }
  lapply(if (is_json_array(cell)) cell else list(cell), function(value) {
    if (is_json_object(value)) value else list(choices = value)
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
