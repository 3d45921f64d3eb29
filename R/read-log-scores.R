# The scores in an evaluation log, and the check of models' votes against them.

# The number that a harness counts a grade as, or NA.
grade_number <- function(grade) {
  words <- c(c = 1, p = 0.5, i = 0, n = 0, yes = 1, no = 0)
  grade <- as.character(grade)
  number <- parse_number(grade)
  replace(number, is.infinite(number), NA) %|%
    unname(words[match(fold_case(grade), names(words))])
}

# A data frame of those among the named `grades` to hold `n` votes against:
# the ones that say right or wrong, or all if these never say right.
logged_scores <- function(grades, n) {
  scores <- Filter(function(x) !all(is.na(x)), lapply(grades, grade_number))
  binary <- Filter(function(x) all(x %in% c(0, 1, NA)), scores)
  vctrs::new_data_frame(if (1 %in% unlist(binary)) binary else scores, n = n)
}

# The long table where models are the voters. Besides columns of that table,
# `rows` has each vote's `path`, its `scores`, the `accepted` answers and the
# `fields` of its item. `gold_hint` says how to supply gold that the log lacks.
model_votes <- function(rows, gold_hint = NULL) {
  score <- Reduce(`%|%`, rows$scores, rep(NA_real_, nrow(rows)))
  votes <- new_long_table(
    rows$item, rows$voter, rows$answer, rows$gold, rows$source, rows[["group"]],
    task = rows[["task"]]
  )
  gold <- votes[["gold"]] %||% rep(NA_character_, nrow(votes))
  votes$answer <- respell_answers(
    votes$answer, gold, rows[["accepted"]] %||% as.list(gold), score == 1
  )
  differ <- check_logged_scores(votes, gold, rows$scores, rows$path, gold_hint)
  if (differ || !all(score %in% c(0, 1, NA))) votes$score <- score
  with_item_columns(votes, rows$fields)
}

# A right answer that is an accepted one but for its format becomes the gold.
respell_answers <- function(answer, gold, accepted, right) {
  right <- which(right & answer != gold)
  # Inspect logs five digits of a number.
  key <- answer_key(answer[right], 5)
  row <- rep(seq_along(right), lengths(accepted[right]))
  matched <- key[row] == answer_key(as.character(unlist(accepted[right])), 5)
  # Were only right answers merged, their spelling would give the gold away.
  if (any(key == answer_key(gold[right], 5), na.rm = TRUE)) {
    spellings <- unique(c(gold, answer))
    keys <- answer_key(spellings, 15)
    alike <- spellings[match(keys, keys)][match(answer, spellings)]
    wrong <- which(answer != gold & alike != gold)
    answer[wrong] <- alike[wrong]
  }
  right <- right[row[which(matched)]]
  replace(answer, right, gold[right])
}

# Text without its case and outer punctuation, and a number in one format.
answer_key <- function(text, digits) {
  # A sign or decimal point at the start stays, and so do "A-" and "C#".
  text <- sub("^(?:(?!-|\\.\\d)[\\p{P}\\p{Sc}\\s])++", "", text, perl = TRUE)
  text <- sub("(?:(?![-#])[\\p{P}\\s])++(*SKIP)$", "", text, perl = TRUE)
  text <- gsub(",(?=\\d{3})|(?<=,) ", "", text, perl = TRUE)
  number <- parse_number(text)
  ifelse(is.na(number), fold_label(text), sprintf("%.*g", digits, number))
}

# Whether the accuracy of `votes` differs from the one that their logs give.
check_logged_scores <- function(votes, gold, scores, path, gold_hint) {
  scored <- rowSums(!is.na(scores)) > 0
  no_gold <- scored & is.na(gold)
  if (any(no_gold)) {
    warn_voteworth(c(
      "{count_of(sum(no_gold), 'vote')} in {list_files(path[no_gold])} can't be
       compared with the log's metric {first_few(names(scores))}, as the log
       gives no gold for them. An accuracy from these votes leaves them out.",
      i = gold_hint
    ), "no_gold")
  }
  unscored <- !is.na(gold) & !path %in% path[scored]
  if (any(unscored)) {
    warn_voteworth(c(
      "The accuracy of the votes in {list_files(path[unscored])} can't be
       compared with the log's, as no metric there scores single answers.",
      i = "Check that a right answer is written exactly like its gold."
    ), "not_compared")
  }
  # As in a panel, only the spellings of a few classes are merged.
  open <- guess_open(unique(c(votes$answer, gold)), NULL, character())
  fold <- if (open) identity else fold_label
  right <- ifelse(is.na(gold), NA, (fold(votes$answer) == fold(gold)) %in% TRUE)
  metric <- Position(function(x) any(x != right, na.rm = TRUE), scores)
  if (!is.na(metric)) {
    warn_grades_differ(votes, right, scores[[metric]], names(scores)[metric])
  }
  !is.na(metric)
}

warn_grades_differ <- function(votes, right, score, metric) {
  differs <- which(score != right)
  own <- votes$voter == votes$voter[differs[1]] & !is.na(score - right)
  means <- signif(c(mean(right[own]), mean(score[own])), 3)
  warn_voteworth(c(
    "Comparing answer and gold gives another grade than the log's
     {first_few(metric)} for {count_of(length(differs), 'vote')}.",
    i = "{first_few(vote$voter)} has an accuracy of {means[1]} by its votes and
         a mean score of {means[2]} in the log. Item {first_few(vote$item)} has
         the answer {first_few(vote$answer)} and the gold
         {first_few(vote$gold)}.",
    i = "The column {.field score} has the log's own scores, which may be
         partial or edited. To count other wordings as right, give
         {.fn cluster_answers} a function that compares them, as {.arg same}."
  ), "grades_differ", env = env(vote = votes[differs[1], ], means = means))
}
