# Turns ratings, metric values and probabilities into numbers and codes.

# As encode_answers(). Votes and gold share one table of values.
encode_scores <- function(values, gold, rules, uses, call) {
  judged <- seeks_failures(rules)
  if (judged && is_text(values)) values <- drop_failures(values, rules, uses)
  values <- as_scores(values, rules$abstain, "scores", call)
  gold <- as_scores(gold, rules$abstain, "gold", call)
  if (judged && length(values) > 0 && has_failure_code(c(values, gold))) {
    votes <- uses$votes(exact = TRUE)
    scores <- split(values[votes$value], factor(votes$voter))
    voters <- uses$voters[as.integer(names(scores))]
    check_score_codes(scores, voters, gold, call)
  }
  answers <- sort(unique(c(values, gold)))
  list(
    answers = answers, open = FALSE,
    abstain = if (!all(is.na(rules$abstain))) rules$abstain,
    codes = match(values, answers), gold = match(gold, answers)
  )
}

# Among numbers, a word for a failure can be nothing else.
drop_failures <- function(values, rules, uses) {
  labels <- clean_label(values)
  listed <- match_label(labels, clean_label(rules$abstain), fold = TRUE)
  failed <- which(!is.na(failure_form(labels)) & is.na(listed))
  report_failures(labels, failed, NULL, uses)
  replace(labels, failed, NA)
}

has_failure_code <- function(scores) any(scores %in% failure_codes)

check_score_codes <- function(scores, voters, gold, call) {
  # A few labels on a short scale around 0 may show only one step below it.
  steps <- setdiff(gold, c(failure_codes, NA))
  if (length(steps) < 10 && all(steps <= 2) && any(steps < 1)) {
    gold <- setdiff(gold, c(-1, -2))
  }
  check_failure_codes(
    c(unname(scores), list(gold)), party_names(voters), call
  )
}

# For `scores` that are too varied to list as values, voter after voter.
check_grid_scores <- function(scores, voters, gold, rules, call) {
  if (seeks_failures(rules) &&
    (has_failure_code(scores) || has_failure_code(gold))) {
    n <- length(scores) / length(voters)
    own <- function(voter) unique(scores[(voter - 1) * n + seq_len(n)])
    check_score_codes(lapply(seq_along(voters), own), voters, gold, call)
  }
}

# A number or NA for each of `x`.
as_scores <- function(x, abstain, what, call) {
  abstain <- clean_label(abstain, call)
  if (is.numeric(x) || is.logical(x) || is.null(x)) {
    # A large matrix is not copied only to drop its dimensions.
    scores <- if (is.double(x) && is.matrix(x)) x else as.double(x)
  } else {
    labels <- clean_label(x, call)
    labels[!is.na(match_label(labels, abstain, fold = TRUE))] <- NA
    scores <- read_scores(labels, what, call)
  }
  if (length(abstain) > 0) scores[scores %in% parse_number(abstain)] <- NA
  if (any(is.infinite(scores))) {
    stop_voteworth(
      c(
        "Infinite values can't be {what}.",
        i = "Correct them, or list them in {.arg abstain} if they mean no vote."
      ),
      "scores",
      call = call
    )
  }
  scores
}

read_scores <- function(labels, what, call) {
  scores <- read_numbers(labels, call)
  words <- unique(labels[is.na(scores) & !is.na(labels)])
  if (length(words) > 0) {
    stop_voteworth(
      c(
        "These are not numbers, so they can't be {what}: {first_few(words)}.",
        i = "List them in {.arg abstain} if they mean no vote.",
        i = if (what == "gold") no_gold_hint
      ),
      "scores",
      call = call
    )
  }
  scores
}

# A score that never varies can't be standardised. Where that is so of every
# voter, as on a single item, all stay.
drop_constant_voters <- function(panel) {
  constant <- panel$voters[!voter_records(panel)$varies]
  if (length(constant) %in% c(0, length(panel$voters))) {
    return(panel)
  }
  warn_voteworth(
    "Left out {count_of(length(constant), 'voter')} whose score never varies:
    {first_few(constant)}.",
    "constant_voter"
  )
  panel$silent <- c(panel$silent, constant)
  set_aside(panel, constant, "constant")
}

# The readers of logs give a judge's verdict as `answer` and its number as
# `score`. That column stands in where it has a number for each answer, and the
# same one wherever the answer is a number already.
scores_as_answers <- function(data, abstain, call) {
  answer <- data[["answer"]]
  if (!is.character(answer) || !is.numeric(data[["score"]])) {
    return(data)
  }
  answer <- clean_label(answer, call)
  words <- unique(answer[!is.na(answer)])
  numbers <- parse_number(words)
  restated <- identical(is.na(answer), is.na(data$score)) &&
    all(numbers[match(answer, words)] == data$score, na.rm = TRUE)
  if (anyNA(numbers) && restated) {
    inform_voteworth(
      "Took the scores from the column {.field score}, as {.field answer} holds
      {first_few(words[is.na(numbers)])}.",
      "score_column"
    )
    abstains <- match_label(answer, clean_label(abstain, call), fold = TRUE)
    data$answer <- replace(data$score, !is.na(abstains), NA)
    data$gold <- verdicts_as_scores(data[["gold"]], abstain, call)
  }
  data
}

# Gold that is all verdicts, such as "pass" and "fail", as the logs count them.
verdicts_as_scores <- function(gold, abstain, call) {
  if (!is.character(gold)) {
    return(gold)
  }
  verdict <- fold_case(clean_label(gold, call))
  verdict[verdict %in% fold_case(clean_label(abstain, call))] <- NA
  score <- grade_number(verdict) %|% (match(verdict, c("fail", "pass")) - 1)
  if (identical(is.na(score), is.na(verdict))) score else gold
}
