# One Inspect or vitals log, cut down to what votes are made of.

# NULL for JSON that is no log.
read_inspect_log <- function(path, call) {
  log <- if (is_zip(path)) {
    read_eval_archive(path, call)
  } else {
    header <- dig(read_json_values(path, call), 1)
    samples <- lapply(dig_list(header, "samples"), slim_sample)
    list(header = header, samples = samples)
  }
  eval <- dig(log$header, "eval")
  if (is.na(dig_text(eval, "model"))) {
    return(NULL)
  }
  id <- each_text(log$samples, "id")
  if (anyNA(id)) {
    stop_file(path, c(x = "A sample has no id."), "format", call)
  }
  epoch <- parse_number(each_text(log$samples, "epoch")) %|% 1
  # A sample that was queued again is in the log twice, and the last one counts.
  kept <- which(rev(occurrence(rev(id), rev(epoch))) == 1)
  kept <- intersect(order(parse_number(id), id, epoch, method = "radix"), kept)
  samples <- log$samples[kept]
  c(inspect_run(eval, dig_list(log$header, "plan"), samples), list(
    path = path, status = dig_text(log$header, "status") %|% "started",
    scorers = dig_list(eval, "scorers"), roles = dig_list(eval, "model_roles"),
    keys = unique(unlist(lapply(samples, function(x) names(x$scores)))),
    id = id[kept], epoch = epoch[kept], samples = samples
  ))
}

# What a log says of its run. The settings are those of Inspect's own
# `task_identifier()`. Logs that share one of the `marks` hold the same outputs.
inspect_run <- function(eval, plan, samples) {
  run <- lapply(
    c(model = "model", task = "task", task_id = "task_id", launch = "run_id"),
    dig_text,
    x = eval
  )
  roles <- dig_list(eval, "model_roles")
  config <- dig_list(eval, "config")
  of_model <- eval[c("model_generate_config", "model_args")]
  run$settings <- flat_settings(of_model, list(
    eval[c("task_args", "task_version")], plan[c("steps", "config")],
    config[grep("_limit", names(config))], roles[names(roles) != "grader"]
  ))
  run$created <- dig_text(eval, "created")
  # vitals calls a task "<name>/<model>/<hash of its solver and scorer>", logs
  # the solver's prompt as the input, and gives each log a new time.
  named_by_id <- identical(run$task, run$task_id)
  vitals <- named_by_id || dig_text(eval, "revision", "commit") %in% "9140d8a2"
  if (named_by_id) run$task <- sub("/.*", "", run$task)
  run$wording <- if (vitals) sub(".*/", "", run$task_id) else ""
  run$marks <- unique(each_text(samples, "uuid") %|% fingerprint(
    run[c("launch", "settings", if (!vitals) c("task_id", "created"))],
    each_text(samples, "asked"), each_text(samples, "output")
  ))
  run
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

# A row for each sample of the log at `position`.
sample_rows <- function(logs, position) {
  log <- logs[[position]]
  field <- function(name) each_text(log$samples, name)
  vctrs::data_frame(
    log = position, !!!log[c("path", "task", "model", "wording", "rank")],
    id = log$id, epoch = log$epoch, content = field("content"),
    asked = field("asked"), output = field("output"),
    withdrawn = field("withdrawn") == "true",
    fields = lapply(log$samples, `[[`, "fields")
  )
}

# Gives `rows` their `sample`, their `system` and the `writer` of their output,
# and keeps one vote a writer and scorer. `alike(a, b)` says whether the rows of
# two logs that share no mark are of the same outputs all the same.
place_outputs <- function(rows, logs, call, alike = function(a, b) FALSE) {
  rows$sample <- name_items(rows, call, rows$asked)
  check_same_items(
    rows$sample, rows$asked, rows$path, call, paste(rows$sample, rows$wording)
  )
  parts <- vctrs::vec_split(rows, rows$log)$val
  model <- each_text(logs, "model")
  run <- seq_along(logs)
  for (i in seq_along(logs)) {
    for (j in which(model[seq_len(i - 1)] == model[i])) {
      shared <- any(logs[[i]]$marks %in% logs[[j]]$marks)
      if (shared || alike(parts[[i]], parts[[j]])) run[run == run[i]] <- run[j]
    }
  }
  newest <- order(-vapply(logs, `[[`, 1, "rank"))
  latest <- newest[match(run, run[newest])]
  warn_if_unfinished(logs[unique(latest)])
  rows$system <- name_runs(logs, latest[rows$log], rows$sample)
  rows$writer <- number_names(rows$system, rows$epoch, "epoch")
  # A retry replaces an output, and with it the grades of the old one.
  output <- paste(rows$sample, rows$writer)
  attempt <- paste(rows$withdrawn, rows$output)
  best <- order(is.na(rows$output) & !rows$withdrawn, -rows$rank)
  current <- attempt == attempt[best][match(output, output[best])]
  vote_once(
    rows, paste(output, rows[["scorer"]]),
    intersect(order(is.na(rows$answer), -rows$rank), which(current))
  )
}

warn_if_unfinished <- function(logs) {
  logs <- logs[each_text(logs, "status") != "success"]
  if (length(logs) > 0) {
    warn_voteworth(
      "Samples may be missing from logs with the status
       {first_few(unique(each_text(logs, 'status')))}:
       {list_files(each_text(logs, 'path'))}.",
      "unfinished"
    )
  }
}

# The `values` of a scorer, one vector a sample, as a column for each name.
grade_columns <- function(values, key) {
  parts <- unique(unlist(lapply(values, names)))
  columns <- lapply(parts %||% 1, function(part) {
    vapply(values, function(x) c(x, NA_character_)[part], "", USE.NAMES = FALSE)
  })
  set_names(columns, if (is.null(parts)) key else paste0(key, "/", parts))
}

# vitals writes "solver (model)" and "scorer (judge)".
model_in_brackets <- function(name) {
  pattern <- "^.* \\(([^()]+)\\)$"
  ifelse(grepl(pattern, name), sub(pattern, "\\1", name), NA_character_)
}
