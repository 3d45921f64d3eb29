# The scorers of Inspect logs as voters on the models' outputs.

inspect_scorer_votes <- function(logs, call) {
  rows <- vctrs::vec_rbind(!!!lapply(seq_along(logs), scorer_rows, logs, call))
  # Keys follow the order of a task's scorers, whichever judges those are.
  exchanged <- rows$judge[varies_within(paste(rows$source), rows$scorer)]
  if (length(exchanged) > 0) rows$scorer <- rows$judge
  rows <- place_outputs(rows, logs, call, graded_again)
  several <- any(varies_within(rows$writer, rows$sample))
  votes <- new_long_table(
    item = if (several) paste0(rows$sample, "/", rows$writer) else rows$sample,
    voter = rows$scorer, answer = common_grades(rows$answer, rows$scorer),
    source = rows$source, group = if (several) rows$sample,
    system = rows$system, task = rows$task, score = grade_number(rows$answer),
    output = rows$output
  )
  inform_read(votes, "scorers that failed or gave no readable grade", c(
    i = if (any(rows$unplaced)) {
      "All judges abstain on {first_few(unique(votes$item[rows$unplaced]))},
       whose lists lack a grade and don't say whose."
    },
    i = if (any(rows$edited)) {
      "Took {count_of(sum(rows$edited), 'grade')} as edited by hand."
    }
  ))
  warn_if_apart(
    votes[votes$voter %in% exchanged, ],
    "Have every judge grade the same outputs, with {.code inspect score}."
  )
  with_item_columns(votes, rows$fields)
}

# Whether two runs gave the same outputs, as from a cache, to other judges.
graded_again <- function(a, b) {
  id <- function(x, ...) paste(x$sample, x$epoch, ...)
  output <- match(id(a), id(b))
  vote <- match(id(a, a$scorer), id(b, b$scorer))
  regraded <- !is.na(vote) & paste(a$answer) != paste(b$answer[vote])
  any(!is.na(output)) && a$setup[1] == b$setup[1] && !any(regraded) &&
    !setequal(a$scorer, b$scorer) &&
    !any(a$output != b$output[output], na.rm = TRUE)
}

scorer_rows <- function(position, logs, call) {
  log <- logs[[position]]
  scorers <- lapply(set_names(log$keys), scorer_grades, log)
  check_scorers(log, scorers[log$chosen], call)
  rows <- sample_rows(logs, position)
  rows$setup <- fingerprint(log$settings[grep("^model", names(log$settings))])
  by_judge <- judged_names(vapply(scorers, function(x) x$judge, ""))
  rows <- vctrs::vec_rbind(!!!Map(function(key, x) {
    voter <- rep(names(x$grades), each = nrow(rows))
    rows$edited <- each_text(log$samples, "scores", key, "edited") %in% "true"
    rows$unplaced <- x$unplaced
    vctrs::data_frame(
      vctrs::vec_rep(rows, length(x$grades)),
      scorer = voter, answer = unlist(x$grades, use.names = FALSE),
      source = rep(rep_len(x$source, length(x$grades)), each = nrow(rows)),
      judge = paste0(by_judge[[key]], substring(voter, nchar(key) + 1))
    )
  }, log$chosen, scorers[log$chosen], USE.NAMES = FALSE))
  rows[order(match(rows$id, log$id), rows$epoch), ]
}

# A scorer's `grades`, a column a voter, with the `source` of each. It has one
# `judge`, or else is a panel, whose grades may be `combined` beyond recovery.
scorer_grades <- function(key, log) {
  listed <- scorer_keys(each_text(log$scorers, "name"))
  options <- dig(log$scorers[listed == key], 1, "options")
  scores <- lapply(log$samples, dig, "scores", key)
  values <- lapply(scores, `[[`, "values")
  replies <- lapply(log$samples, function(x) {
    unlist(unname(if (length(log$keys) == 1) x$replies else x$replies[key]))
  })
  members <- lapply(dig_list(options, "scorers"), dig, "params", "model")
  named <- c(model_names(dig(options, "model")), model_names(members))
  called <- unique(names(replies[[which.max(lengths(replies))]]))
  n_grades <- max(lengths(values))
  scorer <- list(judge = NA_character_, combined = FALSE, unplaced = FALSE)
  if (replies_are_votes(replies, scores)) {
    values <- replies
    scorer$source <- unique(names(unlist(replies)))
  } else if ("true" %in% each_text(scores, "listed")) {
    # Inspect drops a judge that failed from the list, so positions shift.
    place <- seq_len(max(n_grades, length(named)))
    short <- lengths(values) < length(place)
    scorer$unplaced <- short & each_text(scores, "listed") %in% "true"
    values[short] <- list(set_names(NA_character_[place], place))
    scorer$source <- named[place]
  } else {
    scorer$combined <- length(named) > 1 || length(called) > n_grades ||
      grepl("^multi_scorer[0-9]*$", key)
    role <- dig_text(options, "model_role") %|%
      if (startsWith(key, "model_graded")) "grader" else NA_character_
    judges <- c(
      model_in_brackets(key), named, called[length(called) == 1],
      model_names(log$roles[[role]])
    )
    if (!scorer$combined) scorer$judge <- judges[!is.na(judges)][1]
    scorer$source <- scorer$judge
  }
  c(scorer, list(grades = grade_columns(values, key)))
}

# Whether several models gave grades, once each, that account for the `scores`.
# Older versions counted a reply without a grade as a wrong answer.
replies_are_votes <- function(replies, scores) {
  grades <- unlist(replies)
  fits <- function(reply, score) {
    given <- grade_number(reply) %|% 0
    logged <- grade_number(score$values[!is.na(score$values)])
    within <- logged >= min(given, 1) & logged <= max(given, 0)
    !anyDuplicated(names(reply)) && isTRUE(all(within) || score$edited)
  }
  keyed <- vapply(scores, \(x) isFALSE(x$listed) && is_named(x$values), NA)
  length(unique(names(grades)[!is.na(grades)])) > 1 && !any(keyed) &&
    all(mapply(fits, replies, scores))
}

# "model_graded_qa (gpt)" for the key "model_graded_qa1" whose judge is "gpt".
judged_names <- function(source) {
  key <- names(source)
  name <- paste0(sub("[0-9]+$", "", key), " (", source, ")")
  name <- ifelse(is.na(source) | !is.na(model_in_brackets(key)), key, name)
  set_names(number_names(name, occurrence(name), "scorer"), key)
}

# A model is logged as its name or as an object, alone or in an array.
model_names <- function(model) {
  models <- if (is_json_array(model) || is.null(model)) model else list(model)
  each_text(models) %|% each_text(models, "model")
}

check_scorers <- function(log, scorers, call) {
  listed <- scorer_keys(each_text(log$scorers, "name"))
  if (length(listed) > length(log$keys)) {
    warn_voteworth(
      "{first_few(setdiff(listed, log$keys))} in {list_files(log$path)} graded
       no sample, so cast no vote.",
      "silent_scorer"
    )
  }
  combined <- names(Filter(function(x) x$combined, scorers))
  problem <- c(
    x = "The log holds only the combined grade of several judges, under
         {first_few(combined)}.",
    i = "To log each vote, give the task a list with one scorer a judge, and
         grade the log again with {.code inspect score}."
  )
  if (length(combined) == 1 && length(scorers) == 1) {
    stop_file(log$path, problem, "combined_score", call)
  } else if (length(combined) > 0) {
    warn_voteworth(
      c("A voter in {list_files(log$path)} is a panel.", problem),
      "combined_score"
    )
  }
}

# Scorers spell one verdict in several ways. A scale such as 1 to 5 stays.
common_grades <- function(grade, voter) {
  letter <- c("I", "P", "C")[match(grade_number(grade), c(0, 0.5, 1))]
  own_scale <- voter %in% voter[is.na(letter) & !is.na(grade)]
  convert <- !own_scale & !grade %in% c(NA, "N")
  mixed <- any(varies_within(fold_case(grade[convert]), letter[convert]))
  if (mixed || any(grade %in% c("C", "I"))) {
    grade[convert] <- letter[convert]
  }
  grade
}
