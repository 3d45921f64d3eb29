# The scorers of Inspect logs as voters on the models' outputs.

inspect_scorer_votes <- function(logs, call) {
  rows <- vctrs::vec_rbind(!!!lapply(logs, scorer_rows, call = call))
  # Keys follow the order of a task's scorers, whichever judges those are.
  if (any(varies_within(paste(rows$source), rows$voter))) {
    rows$voter <- rows$judge
  }
  sample <- name_items(rows, call)
  log <- vctrs::vec_group_id(rows$path)
  rows$output_id <- paste(sample, rows$epoch)
  run <- number_runs(split(rows, log), each_text(logs, "model"), graded_apart)
  writer <- number_names(rows$model, run[log], "run")
  writer <- number_names(writer, rows$epoch, "epoch")
  several <- any(varies_within(writer, sample))
  votes <- new_long_table(
    item = if (several) paste0(sample, "/", writer) else sample,
    voter = rows$voter,
    answer = common_grades(rows$grade, rows$voter),
    source = rows$source,
    group = if (several) sample
  )
  inform_read(votes, "scorers that failed or gave no readable grade")
  votes
}

# Two logs of a model show the same outputs only if the text agrees and other
# scorers graded it, as after scoring a run again.
graded_apart <- function(a, b) {
  shared <- match(a$output_id, b$output_id)
  any(!is.na(shared)) && (
    any(a$voter %in% b$voter) || any(a$output != b$output[shared], na.rm = TRUE)
  )
}

scorer_rows <- function(log, call) {
  judges <- scorer_judges(log)
  check_not_combined(log, judges, call)
  warn_if_scorer_silent(log)
  rows <- sample_rows(log)
  rows$output <- vapply(log$samples, function(sample) {
    fingerprint(sample$output)
  }, "")
  source <- vapply(judges, function(judge) {
    if (length(judge) == 1) judge else NA_character_
  }, "")
  by_judge <- judged_names(source)
  rows <- vctrs::vec_rbind(!!!lapply(log$keys, function(key) {
    rows$source <- source[[key]]
    grade_rows(rows, log$samples, key, by_judge[[key]])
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
  keys <- scorer_keys(log)
  if (length(log$scorers) > length(keys)) {
    warn_voteworth(
      "{first_few(setdiff(listed_scorers(log), keys))} in
       {first_few(basename(log$path))} graded no sample, so cast no vote.",
      "silent_scorer"
    )
  }
}

# A repeated scorer's key is its name and a count of those before it.
listed_scorers <- function(log) {
  name <- sub(".*/", "", each_text(log$scorers, "name"))
  paste0(name, sub("^0$", "", occurrence(name) - 1))
}

# A scorer whose value is an object is a voter for each name in it.
grade_rows <- function(rows, samples, key, judge) {
  values <- lapply(samples, function(sample) {
    dig(sample, "scores", key, "values") %||% NA_character_
  })
  parts <- unique(unlist(lapply(values, names)))
  suffixes <- if (is.null(parts)) "" else paste0("/", parts)
  vctrs::vec_rbind(!!!unname(Map(function(suffix, part) {
    rows$voter <- paste0(key, suffix)
    rows$judge <- paste0(judge, suffix)
    rows$grade <- vapply(values, function(value) unname(value[part]), "")
    rows
  }, suffixes, parts %||% 1)))
}

# The judge models behind each scorer, as far as the log tells.
scorer_judges <- function(log) {
  keys <- scorer_keys(log)
  listed <- listed_scorers(log)
  lapply(set_names(keys), function(key) {
    model <- dig(log$scorers[listed == key], 1, "options", "model")
    models <- if (is_json_array(model)) model else list(model)
    judges <- each_text(models) %|% each_text(models, "model")
    if (length(judges) < 2 && length(keys) == 1) {
      judges <- c(judges, called_judges(log))
    }
    if (length(models) > 1) {
      return(judges)
    }
    judges <- setdiff(judges, NA)
    named <- setdiff(model_in_brackets(key), NA)
    if (length(judges) > 0 && length(named) == 0) judges[1] else named
  })
}

# The most judge models that graded any one sample.
called_judges <- function(log) {
  judges <- lapply(log$samples, `[[`, "judges")
  judges[[which.max(lengths(judges))]]
}

check_not_combined <- function(log, judges, call) {
  combined <- names(judges)[
    lengths(judges) > 1 | grepl("^multi_scorer[0-9]*$", names(judges))
  ]
  parts <- lapply(log$samples, function(sample) {
    sum(lengths(lapply(sample$scores, `[[`, "values")))
  })
  more_judges <- length(called_judges(log)) > max(unlist(parts))
  if (length(combined) == 0 && more_judges) {
    combined <- names(judges)
  }
  combined <- intersect(combined, log$keys)
  if (length(combined) == 0) {
    return(invisible())
  }
  problem <- c(
    x = "The log holds only the combined grade of several judges, under
         {first_few(combined)}.",
    i = "To log each vote, give the task a list with one scorer a judge, and
         grade the log again with {.code inspect score}."
  )
  if (length(log$keys) == 1) {
    stop_file(log$path, problem, "combined_score", call)
  }
  warn_voteworth(
    c("A voter in {first_few(basename(log$path))} is a panel.", problem),
    "combined_score"
  )
}

# The letter that Inspect counts the same as `grade`, or NA.
letter_grade <- function(grade) {
  letters <- c(
    c = "C", "1" = "C", true = "C", yes = "C", p = "P", "0.5" = "P",
    i = "I", "0" = "I", false = "I", no = "I"
  )
  unname(letters[match(tolower(grade), names(letters))])
}

# Scorers spell one verdict in several ways. A scale such as 1 to 5 stays.
common_grades <- function(grade, voter) {
  letter <- letter_grade(grade)
  own_scale <- voter %in% voter[is.na(letter) & !grade %in% c(NA, "N")]
  convert <- !own_scale & !is.na(letter)
  mixed <- any(varies_within(tolower(grade[convert]), letter[convert]))
  if (mixed || any(grade %in% c("C", "I"))) {
    grade[convert] <- letter[convert]
  }
  grade
}
