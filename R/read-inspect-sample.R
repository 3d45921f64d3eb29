# One sample of an Inspect log, cut down to what votes are made of.

slim_sample <- function(sample) {
  target <- trimws(unlist(dig(sample, "target")))
  choices <- each_text(dig_list(sample, "choices"))
  # Several targets are all required in multiple choice, and else alternatives.
  if (length(choices) > 0 && length(target) > 1) {
    target <- paste(sort(target, method = "radix"), collapse = ", ")
  }
  picked <- choices[choice_positions(target[1], choices)]
  scores <- dig_list(sample, "scores")
  if (length(scores) == 0 && length(dig_list(sample, "score")) > 0) {
    scores <- list(score = sample[["score"]])
  }
  withdrawn <- length(dig(sample, "invalidation")) > 0
  list(
    id = dig(sample, "id"),
    epoch = dig(sample, "epoch"),
    # Each run may shuffle the choices, and the target's letter with them.
    content = fingerprint(
      input_text(dig(sample, "input")), sort(choices, method = "radix"),
      if (length(picked) > 0) sort(picked, method = "radix") else target
    ),
    choices = choices,
    target = target,
    output = if (!withdrawn) output_text(sample),
    scores = if (!withdrawn && is_named(scores)) lapply(scores, slim_score),
    judges = judge_models(dig_list(sample, "events")),
    limited = length(dig(sample, "limit")) > 0
  )
}

# The positions that "B", "(B)" or "A, C" stand for; NULL for other text.
choice_positions <- function(text, choices) {
  marks <- strsplit(sub("^(ANSWER)?\\W*", "", text), "\\W+")[[1]]
  positions <- match(marks, choice_letters(seq_along(choices))) %|%
    match(marks, letters[seq_along(choices)])
  if (!anyNA(positions)) positions
}

# Inspect numbers the choices that follow Z.
choice_letters <- function(positions) {
  ifelse(positions > 26, positions - 26, LETTERS[positions])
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
  # The history starts with the score as it was before any edit.
  history <- dig_list(score, "history")
  edited <- !all(each_text(history[-1], "value") %in% "UNCHANGED")
  # Before Inspect 0.3.245 a judge's unreadable reply was graded incorrect.
  reason <- dig_text(dig(history, 1) %||% score, "explanation")
  unreadable <- values %in% "I" & !edited & grepl("^Grade not found", reason)
  values[unreadable | values %in% c("NA", "NaN", "Infinity", "-Infinity")] <- NA
  list(values = values, answer = dig_text(score, "answer"), edited = edited)
}

# The models that each scorer called, by its key. Scorers run one at a time.
judge_models <- function(events) {
  event <- each_text(events, "event")
  begins <- event %in% c("step", "span_begin")
  begins[begins] <- each_text(events[begins], "type") %in% "scorer" &
    !each_text(events[begins], "action") %in% "end"
  calls <- event %in% "model" & cumsum(begins) > 0
  if (!any(calls)) {
    return(list())
  }
  key <- scorer_keys(each_text(events[begins], "name"))[cumsum(begins)[calls]]
  lapply(split(each_text(events[calls], "model"), key), unique)
}

# A repeated scorer's key is its name and a count of those before it.
scorer_keys <- function(name) {
  name <- sub(".*/", "", name)
  paste0(name, sub("^0$", "", occurrence(name) - 1))
}
