# Generated answers in lm-evaluation-harness.

# A row for each response that votes, with the number of its `line`.
generated_answers <- function(lines, config, filter, repeats, path, call) {
  filtered <- lapply(lines, function(line) as.character(line[["filtered"]]))
  raw <- lapply(lines, function(line) as.character(line[["repeats"]]))
  scored <- vapply(filtered, `[`, "", 1)
  several <- any(lengths(filtered) > 1)
  if (several && !repeats) {
    stop_file(path, c(
      x = "Its filter leaves several responses for a document.",
      i = "Let each vote with {.code repeats = TRUE}, or choose a {.arg filter}
           that leaves one."
    ), "format", call)
  }
  reduced <- !several && any(lengths(raw) > 1)
  responses <- if (reduced && repeats) {
    filter_each(raw, scored, config, filter, path, call)
  } else {
    filtered
  }
  line <- rep(seq_along(lines), pmax(lengths(responses), 1))
  repetition <- occurrence(line)
  answer <- mapply(`[`, responses[line], repetition)
  scores <- line_scores(lines, "exact_match")
  correct <- Reduce(`%|%`, scores, rep(NA_real_, length(lines))) == 1
  target <- vapply(lines, function(line) value_text(line[["target"]]), "")
  ignored <- exact_match_options(config, target)
  accepted <- accepted_answers(lines, scored, correct, config, ignored)
  # The log scores only the response that its filter left.
  unscored <- several | paste(answer) != paste(scored[line])
  answer[clean_label(answer) %in% "[invalid]"] <- NA
  vctrs::data_frame(
    line = line, repetition = repetition, reduced = reduced && !repeats,
    answer = drop_ignored(answer, ignored),
    gold = vapply(accepted, `[`, "", 1)[line], accepted = accepted[line],
    correct = correct[line],
    scores = vctrs::vec_slice(scores, replace(line, unscored, NA)),
    metric = NA_character_, options = NA_character_
  )
}

# Runs a filter on each response, without its steps that choose among them. The
# answer that the harness `scored` must be one of the results.
filter_each <- function(raw, scored, config, filter, path, call) {
  filters <- dig_list(config, "filter_list")
  chosen <- each_text(filters, "name") %in% filter
  responses <- tryCatch(
    lapply(raw, filter_responses, dig_list(filters[chosen], 1, "filter")),
    warning = function(cnd) list(NULL)
  )
  if (!all(mapply(`%in%`, scored, responses))) {
    stop_file(path, c(
      x = "The filter {first_few(filter)} can't be applied to each response.",
      i = "Keep the results file beside the samples. If the filter has steps
           other than regular expressions, run the task with one that leaves
           every response."
    ), "format", call)
  }
  responses
}

filter_responses <- function(text, steps) {
  for (step in steps) {
    text <- switch(dig_text(step, "function"),
      regex = vapply(text, regex_answer, "", step, USE.NAMES = FALSE),
      lowercase = fold_case(text),
      remove_whitespace = trimws(text),
      text
    )
  }
  text
}

# The first filled group of the match that `group_select` counts to, from 0 or
# from the end.
regex_answer <- function(text, step) {
  pattern <- step[["regex_pattern"]] %||% "#### (\\-?[0-9\\.\\,]+)"
  found <- regmatches(text, gregexec(pattern, text %|% "", perl = TRUE))[[1]]
  if (length(found) == 0) {
    return(step[["fallback"]] %||% "[invalid]")
  }
  groups <- found[, (step[["group_select"]] %||% 0) %% ncol(found) + 1]
  groups <- if (length(groups) > 1) groups[-1] else groups
  trimws(groups[nzchar(groups)][1])
}
