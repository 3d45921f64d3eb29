# One Inspect or vitals log, cut down to what votes are made of.

# NULL for JSON that is no log.
read_inspect_log <- function(path, call) {
  log <- if (is_zip(path)) {
    read_eval_archive(path, call)
  } else {
    read_json_log(path, call)
  }
  eval <- dig(log$header, "eval")
  if (is.na(dig_text(eval, "model"))) {
    return(NULL)
  }
  id <- each_text(log$samples, "id")
  if (anyNA(id)) {
    stop_file(path, c(x = "A sample has no id."), "format", call)
  }
  epoch <- as_number(each_text(log$samples, "epoch")) %|% 1
  # A sample that was queued again is in the log twice, and the last one counts.
  kept <- which(rev(occurrence(rev(id), rev(epoch))) == 1)
  kept <- intersect(order(as_number(id), id, epoch, method = "radix"), kept)
  list(
    path = path,
    status = dig_text(log$header, "status") %|% "started",
    created = dig_text(eval, "created"),
    task = inspect_task(eval),
    task_id = dig_text(eval, "task_id"),
    task_args = fingerprint(dig(eval, "task_args")),
    run_id = dig_text(eval, "run_id"),
    model = dig_text(eval, "model"),
    scorers = dig_list(eval, "scorers"),
    roles = dig_list(eval, "model_roles"),
    keys = unique(unlist(lapply(log$samples[kept], \(x) names(x$scores)))),
    id = id[kept],
    epoch = epoch[kept],
    samples = log$samples[kept]
  )
}

# Newer vitals logs call the task "<name>/<model>/<hash>".
inspect_task <- function(eval) {
  task <- dig_text(eval, "task")
  if (identical(task, dig_text(eval, "task_id"))) sub("/.*", "", task) else task
}

read_json_log <- function(path, call) {
  header <- dig(read_json_values(path, call), 1)
  samples <- lapply(dig_list(header, "samples"), slim_sample)
  list(header = header, samples = samples)
}

read_eval_archive <- function(path, call) {
  members <- zip_members(path, call)
  name <- members$filename
  # A run that was killed has no header, only the start of its journal.
  header <- c(grep("^_journal/start.json$", name), grep("^header.json$", name))
  if (length(header) == 0) {
    return(NULL)
  }
  samples <- grep("^samples/(.*_epoch_[0-9]+(/sample)?|[^/]+)[.]json$", name)
  sizes <- as.numeric(members$uncompressed_size[c(header, samples)])
  check_size(sizes, path, call)
  check_size(sum(sizes), path, call, max_archive_bytes)
  read_member <- function(i) {
    bytes <- read_zip_member(path, lapply(members, `[`, i), call)
    parse_json_values(decode_text(bytes, path, call), path, call)[[1]]
  }
  list(
    header = read_member(header[length(header)]),
    samples = lapply(
      cli::cli_progress_along(samples, "Reading samples"),
      function(i) slim_sample(read_member(samples[i]))
    )
  )
}

sample_rows <- function(log) {
  vctrs::data_frame(
    path = log$path, task = log$task, model = log$model, id = log$id,
    epoch = log$epoch, content = each_text(log$samples, "content")
  )
}

# A scorer's grades: one column, or one for each name if its value is an object.
grade_columns <- function(log, key) {
  values <- lapply(log$samples, function(sample) {
    dig(sample, "scores", key, "values") %||% NA_character_
  })
  parts <- unique(unlist(lapply(values, names)))
  set_names(
    lapply(parts %||% 1, function(part) unname(vapply(values, `[`, "", part))),
    if (is.null(parts)) key else paste0(key, "/", parts)
  )
}

# vitals writes "solver (model)" and "scorer (judge)".
model_in_brackets <- function(name) {
  pattern <- "^.* \\(([^()]+)\\)$"
  ifelse(grepl(pattern, name), sub(pattern, "\\1", name), NA_character_)
}
