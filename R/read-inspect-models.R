# The models of Inspect logs as voters on the samples.

inspect_model_votes <- function(logs, answer, call) {
  rows <- vctrs::vec_rbind(!!!lapply(logs, model_rows, answer, call))
  rows$item <- name_items(rows, call)
  rows$voter <- number_names(
    name_model_runs(rows$model, rows$item, rows$path), rows$epoch, "epoch"
  )
  rows$source <- model_in_brackets(rows$model) %|% rows$model
  first <- match(rows$item, rows$item)
  rows$gold <- each_text(lapply(rows$accepted, `[`, 1))[first]
  shuffled <- which(!mapply(identical, rows$choices, rows$choices[first]))
  rows$accepted[shuffled] <- rows$accepted[first[shuffled]]
  rows$answer[shuffled] <- vapply(shuffled, function(i) {
    reletter(rows$answer[i], rows$choices[[i]], rows$choices[[first[i]]])
  }, "")
  votes <- model_votes(rows)
  inform_read(votes, "samples that failed or have no answer", c(
    i = if (any(rows$limited)) {
      "{count_of(sum(rows$limited), 'sample')} stopped at a limit."
    },
    i = if (length(shuffled) > 0) {
      "The logs list the choices in different orders. Letters follow the first
       log of each item."
    }
  ))
  warn_if_apart(votes, "Run every model on the same samples and prompts.")
  votes
}

# The letters that an answer among `choices` has in the order of `reference`.
reletter <- function(answer, choices, reference) {
  positions <- match(choices[choice_positions(answer, choices)], reference)
  if (length(positions) == 0) {
    return(answer)
  }
  paste(choice_letters(sort(positions)), collapse = ", ")
}

model_rows <- function(log, answer, call) {
  rows <- sample_rows(log)
  rows$accepted <- lapply(log$samples, `[[`, "target")
  rows$choices <- lapply(log$samples, `[[`, "choices")
  rows$limited <- vapply(log$samples, `[[`, NA, "limited")
  answers <- if (answer == "scorer") scorer_answers(log, call)
  rows$answer <- Reduce(`%|%`, answers) %||% each_text(log$samples, "output")
  key <- c(names(answers), log$chosen, log$keys)[1]
  grades <- if (length(key) > 0) grade_columns(log, key)
  rows$scores <- logged_scores(grades, nrow(rows))
  rows
}

# The answers of the scorers that store any. They must not contradict.
scorer_answers <- function(log, call) {
  answers <- lapply(set_names(log$chosen), function(key) {
    clean_label(each_text(log$samples, "scores", key, "answer"))
  })
  answers <- Filter(function(x) !all(is.na(x)), answers)
  if (length(answers) == 0) {
    stop_file(log$path, c(
      x = "Its scorers, {first_few(log$chosen)}, store no answer.",
      i = "Use {.code answer = \"output\"} for the models' whole outputs, or
           {.code voters = \"scorers\"} for the grades."
    ), "no_votes", call)
  }
  sample <- rep(seq_along(log$samples), length(answers))
  if (any(varies_within(unlist(answers, use.names = FALSE), sample))) {
    stop_file(log$path, c(
      x = "The scorers {first_few(names(answers))} extract different answers.",
      i = "Choose one with {.arg scorer}, or let them vote with
           {.code voters = \"scorers\"}."
    ), "ambiguous", call)
  }
  answers
}
