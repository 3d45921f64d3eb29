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
  scores <- if (!withdrawn && is_named(scores)) lapply(scores, slim_score)
  input <- dig(sample, "input")
  # Messages carry random ids, so only their content identifies an input.
  if (is.list(input)) input <- lapply(input, dig, "content")
  # Each run may shuffle the choices, and the target's letter with them.
  content <- fingerprint(
    sort(choices, method = "radix"),
    if (length(picked) > 0) sort(picked, method = "radix") else target
  )
  events <- dig_list(sample, "events")
  list(
    id = dig(sample, "id"), epoch = dig(sample, "epoch"),
    uuid = dig(sample, "uuid"), withdrawn = withdrawn,
    content = content, asked = fingerprint(input, content),
    choices = choices, target = target, scores = scores,
    output = if (!withdrawn) output_text(sample, sample),
    changed = withdrawn || "true" %in% each_text(scores, "edited"),
    replies = if (!withdrawn) judge_replies(events, sample),
    limited = length(dig(sample, "limit")) > 0,
    changed_at = dig_text(sample, "invalidation", "timestamp") %|%
      dig_text(rev(events), 1, "timestamp"),
    fields = c(
      list(input = message_text(input, sample)),
      Filter(is.atomic, dig_list(sample, "metadata"))
    )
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

# Of a sample or of a call to a model.
output_text <- function(x, sample) {
  message_text(dig(x, "output", "completion"), sample) %|%
    message_text(dig(x, "output", "choices", 1, "message", "content"), sample)
}

# The text in a string, a part of a message or a list of either.
message_text <- function(content, sample) {
  if (is_json_array(content)) {
    parts <- vapply(content, message_text, "", sample)
    return(scalar_text(paste(parts[!is.na(parts)], collapse = "\n")))
  }
  text <- scalar_text(dig(content, "text") %||% content)
  if (is.na(text) || !startsWith(text, "attachment://")) {
    return(text)
  }
  dig_text(sample, "attachments", sub("attachment://", "", text, fixed = TRUE))
}

# `values` has one grade, or one for each entry of an object or an array.
slim_score <- function(score) {
  value <- dig(score, "value")
  several <- is.list(value) && length(value) > 0
  values <- vapply(if (several) value else list(value), value_text, "")
  listed <- several && is_json_array(value)
  if (listed) names(values) <- seq_along(values)
  # The history starts with the score as it was before any edit.
  history <- dig_list(score, "history")
  edited <- !all(each_text(history[-1], "value") %in% "UNCHANGED")
  # These failures of a scorer are, or were once, logged as a wrong answer.
  reason <- dig_text(dig(history, 1) %||% score, "explanation")
  failed <- values %in% "I" & !edited &
    grepl("^(Grade not found|Mathematical answer exceeded the)", reason)
  values[failed | values %in% c("NA", "NaN", "Infinity", "-Infinity")] <- NA
  list(
    values = values, listed = listed, answer = dig_text(score, "answer"),
    edited = edited
  )
}

# For each scorer that began, by its key, the last "GRADE: C" of each reply that
# it got, by the model that gave it. Scorers run one at a time.
judge_replies <- function(events, sample) {
  event <- each_text(events, "event")
  begins <- event %in% c("step", "span_begin")
  begins[begins] <- each_text(events[begins], "type") %in% "scorer" &
    !each_text(events[begins], "action") %in% "end"
  if (!any(begins)) {
    return(NULL)
  }
  calls <- event %in% "model" & cumsum(begins) > 0
  calls[calls] <- is.na(each_text(events[calls], "error"))
  reply <- vapply(events[calls], output_text, "", sample)
  pattern <- "(?is)^.*\\bGRADE\\s*:\\s*([CPI]).*$"
  reply[!grepl(pattern, reply, perl = TRUE)] <- NA
  grade <- toupper(sub(pattern, "\\1", reply, perl = TRUE))
  keys <- scorer_keys(each_text(events[begins], "name"))
  split(
    set_names(grade, each_text(events[calls], "model")),
    factor(keys[cumsum(begins)[calls]], unique(keys))
  )
}

# A repeated scorer's key is its name and a count of those before it.
scorer_keys <- function(name) {
  name <- sub(".*/", "", name)
  paste0(name, sub("^0$", "", occurrence(name) - 1))
}
