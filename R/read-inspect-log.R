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
    id = id[kept],
    epoch = epoch[kept],
    samples = log$samples[kept]
  )
}

as_number <- function(text) {
  suppressWarnings(as.numeric(text))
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

slim_sample <- function(sample) {
  target <- clean_text(unlist(dig(sample, "target")))
  scores <- dig_list(sample, "scores")
  if (length(scores) == 0 && length(dig_list(sample, "score")) > 0) {
    scores <- list(score = sample[["score"]])
  }
  withdrawn <- length(dig(sample, "invalidation")) > 0
  list(
    id = dig(sample, "id"),
    epoch = dig(sample, "epoch"),
    content = fingerprint(
      input_text(dig(sample, "input")), dig(sample, "choices"), target
    ),
    gold = inspect_gold(target, length(dig(sample, "choices")) > 0),
    output = if (!withdrawn) output_text(sample),
    scores = if (!withdrawn && is_named(scores)) lapply(scores, slim_score),
    judges = judge_models(dig_list(sample, "events")),
    limited = length(dig(sample, "limit")) > 0
  )
}

# Several targets are all required in multiple choice, and else alternatives.
inspect_gold <- function(target, multiple_choice) {
  if (multiple_choice && length(target) > 1) {
    paste(sort(target, method = "radix"), collapse = ", ")
  } else {
    target[1]
  }
}

# Messages carry random ids, so only their content identifies an input.
input_text <- function(input) {
  if (is.list(input)) lapply(input, dig, "content") else input
}

output_text <- function(sample) {
  content <- dig(sample, "output", "choices", 1, "message", "content")
  if (is.list(content)) {
    parts <- each_text(content, "text")
    content <- paste(parts[!is.na(parts)], collapse = "\n")
  }
  text <- dig_text(sample, "output", "completion") %|% scalar_text(content)
  attached_text(text, sample)
}

attached_text <- function(text, sample) {
  if (is.na(text) || !startsWith(text, "attachment://")) {
    return(text)
  }
  dig_text(sample, "attachments", sub("attachment://", "", text, fixed = TRUE))
}

# `values` has one grade, or one for each name of an object.
slim_score <- function(score) {
  value <- dig(score, "value")
  values <- if (is_json_object(value) && length(value) > 0) {
    vapply(value, value_text, "")
  } else {
    value_text(value)
  }
  # Before Inspect 0.3.245 a judge's unreadable reply was graded incorrect.
  unreadable <- grepl("^Grade not found", dig_text(score, "explanation"))
  values[unreadable | values %in% c("NA", "NaN", "Infinity", "-Infinity")] <- NA
  list(values = values, answer = dig_text(score, "answer"))
}

# The models that were called once scoring had begun.
judge_models <- function(events) {
  event <- each_text(events, "event")
  scoring <- cumsum(
    event %in% c("step", "span_begin") & each_text(events, "type") %in% "scorer"
  ) > 0
  unique(each_text(events[scoring & event %in% "model"], "model"))
}
