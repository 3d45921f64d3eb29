# The scorers of Inspect logs as voters on the models' outputs.

inspect_scorer_votes <- function(logs, call) {
  rows <- vctrs::vec_rbind(!!!lapply(logs, scorer_rows, call = call))
  # Keys follow the order of a task's scorers, whichever judges those are.
  exchanged <- varies_within(paste(rows$source), rows$voter)
  if (any(exchanged)) {
    rows$voter <- rows$judge
  }
  sample <- name_items(rows, call)
  log <- vctrs::vec_group_id(rows$path)
  rows$output_id <- paste(sample, rows$epoch)
  run <- number_runs(split(rows, log), each_text(logs, "model"), graded_apart)
  rows$system <- number_names(rows$model, run[log], "run")
  writer <- number_names(rows$system, rows$epoch, "epoch")
  several <- any(varies_within(writer, sample))
  votes <- new_long_table(
    item = if (several) paste0(sample, "/", writer) else sample,
    voter = rows$voter,
    answer = common_grades(rows$grade, rows$voter),
    source = rows$source,
    group = if (several) sample,
    system = rows$system, task = rows$task, score = grade_number(rows$grade)
  )
  # A scorer that is in several logs of the same outputs votes once.
  once <- occurrence(votes$item, votes$voter) == 1
  votes <- votes[once, ]
  inform_read(votes, "scorers that failed or gave no readable grade", c(
    i = if (!all(once)) {
      "Grades that {first_few(unique(rows$voter[!once]))} gave the same outputs
       in several logs count once."
    },
    i = if (any(run > 1)) {
      "Logs of {first_few(unique(rows$model[run[log] > 1]))} were taken for
       separate runs, each a {.field system} with outputs of its own."
    },
    i = if (any(rows$edited)) {
      "Took {count_of(sum(rows$edited[once]), 'grade')} as edited by hand."
    }
  ))
  warn_if_apart(
    votes[exchanged[once], ],
    "Have every judge grade the same outputs, with {.code inspect score}."
  )
  votes
}

# Two logs of a model show the same outputs, as after scoring a run again, only
# if they differ in their scorers and agree in the text and every shared grade.
graded_apart <- function(a, b) {
  output <- match(a$output_id, b$output_id)
  vote <- match(paste(a$output_id, a$voter), paste(b$output_id, b$voter))
  regraded <- !is.na(vote) & paste(a$grade) != paste(b$grade[vote])
  any(!is.na(output)) && (
    setequal(a$voter, b$voter) || any(regraded) ||
      any(a$output != b$output[output], na.rm = TRUE)
  )
}

scorer_rows <- function(log, call) {
  grades <- lapply(set_names(log$keys), grade_columns, log = log)
  judges <- Map(scorer_judges, log$keys, lengths(grades), list(log))
  check_not_combined(log, judges[log$chosen], call)
  warn_if_scorer_silent(log)
  rows <- sample_rows(log)
  rows$output <- vapply(log$samples, \(sample) fingerprint(sample$output), "")
  source <- vapply(judges, \(x) if (length(x) == 1) x else NA_character_, "")
  by_judge <- judged_names(source)
  rows <- vctrs::vec_rbind(!!!lapply(log$chosen, function(key) {
    voter <- rep(names(grades[[key]]), each = nrow(rows))
    edited <- each_text(log$samples, "scores", key, "edited") %in% "true"
    vctrs::data_frame(
      vctrs::vec_rep(cbind(rows, edited), length(grades[[key]])),
      voter = voter, source = source[[key]],
      judge = paste0(by_judge[[key]], substring(voter, nchar(key) + 1)),
      grade = unlist(grades[[key]], use.names = FALSE)
    )
  }))
  rows[order(match(rows$id, log$id), rows$epoch), ]
}

# "model_graded_qa (gpt)" for the key "model_graded_qa1" whose judge is "gpt".
judged_names <- function(source) {
  key <- names(source)
  name <- paste0(sub("[0-9]+$", "", key), " (", source, ")")
  name <- ifelse(is.na(source) | !is.na(model_in_brackets(key)), key, name)
  set_names(number_names(name, occurrence(name), "scorer"), key)
}

warn_if_scorer_silent <- function(log) {
  listed <- scorer_keys(each_text(log$scorers, "name"))
  if (length(listed) > length(log$keys)) {
    warn_voteworth(
      "{first_few(setdiff(listed, log$keys))} in {list_files(log$path)} graded
       no sample, so cast no vote.",
      "silent_scorer"
    )
  }
}

# The judge models behind a scorer that logs `n_grades` grades a sample. There
# are several only if it combines them.
scorer_judges <- function(key, n_grades, log) {
  listed <- scorer_keys(each_text(log$scorers, "name"))
  options <- dig(log$scorers[listed == key], 1, "options")
  named <- model_names(dig(options, "model"))
  called <- lapply(log$samples, function(sample) {
    judges <- if (length(log$keys) == 1) sample$judges else sample$judges[key]
    unique(unlist(judges, use.names = FALSE))
  })
  called <- called[[which.max(lengths(called))]]
  if (length(named) > 1 || length(called) > n_grades) {
    return(c(named, called))
  }
  role <- dig_text(options, "model_role") %|%
    if (startsWith(key, "model_graded")) "grader" else NA_character_
  judges <- c(
    model_in_brackets(key), named, if (length(called) == 1) called,
    model_names(log$roles[[role]])
  )
  judges[!is.na(judges)][1]
}

# A model is logged as its name or as an object, alone or in an array.
model_names <- function(model) {
  models <- if (is_json_array(model)) model else list(model)
  each_text(models) %|% each_text(models, "model")
}

check_not_combined <- function(log, judges, call) {
  combined <- names(judges)[
    lengths(judges) > 1 | grepl("^multi_scorer[0-9]*$", names(judges))
  ]
  if (length(combined) == 0) {
    return(invisible())
  }
  problem <- c(
    x = "The log holds only the combined grade of several judges, under
         {first_few(combined)}.",
    i = "To log each vote, give the task a list with one scorer a judge, and
         grade the log again with {.code inspect score}."
  )
  if (length(judges) == 1) {
    stop_file(log$path, problem, "combined_score", call)
  }
  warn_voteworth(
    c("A voter in {list_files(log$path)} is a panel.", problem),
    "combined_score"
  )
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
