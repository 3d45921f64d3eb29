# The models of Inspect logs as voters on the samples.

inspect_model_votes <- function(logs, answer, call) {
  rows <- lapply(seq_along(logs), model_rows, logs, answer, call)
  rows <- place_outputs(vctrs::vec_rbind(!!!rows), logs, call)
  rows[c("item", "voter")] <- rows[c("sample", "writer")]
  rows$source <- model_in_brackets(rows$model) %|% rows$model
  first <- order(rows$rank)[match(rows$item, rows$item[order(rows$rank)])]
  rows$gold <- each_text(lapply(rows$accepted, `[`, 1))[first]
  shuffled <- which(!mapply(identical, rows$choices, rows$choices[first]))
  rows$accepted[shuffled] <- rows$accepted[first[shuffled]]
  rows$answer[shuffled] <- vapply(shuffled, function(i) {
    reletter(rows$answer[i], rows$choices[[i]], rows$choices[[first[i]]])
  }, "")
  # An answer that a person marked right is right whoever gave it.
  said <- paste(rows$item, rows$answer)
  approved <- said %in% said[rows$approved & !is.na(rows$answer)]
  rows$answer[approved] <- rows$gold[approved] %|% rows$answer[approved]
  rows$scores[approved, ] <- 1
  votes <- model_votes(rows)
  inform_read(votes, "samples that failed or have no answer", c(
    i = if (any(rows$limited)) {
      "{count_of(sum(rows$limited), 'sample')} stopped at a limit."
    },
    i = if (any(approved)) {
      "Took {count_of(sum(approved), 'answer')} as right, as edited by hand."
    },
    i = if (length(shuffled) > 0) {
      "The logs list the choices in different orders. Letters follow the oldest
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

model_rows <- function(position, logs, answer, call) {
  log <- logs[[position]]
  rows <- sample_rows(logs, position)
  rows$accepted <- lapply(log$samples, `[[`, "target")
  rows$choices <- lapply(log$samples, `[[`, "choices")
  rows$limited <- vapply(log$samples, `[[`, NA, "limited")
  answers <- if (answer == "scorer") scorer_answers(log, call)
  rows$answer <- Reduce(`%|%`, answers) %||% rows$output
  key <- c(names(answers), log$chosen, log$keys, "")[1]
  scores <- lapply(log$samples, dig, "scores", key)
  grades <- grade_columns(lapply(scores, `[[`, "values"), key)
  rows$scores <- logged_scores(grades, nrow(rows))
  grade <- Reduce(`%|%`, grades)
  rows$approved <- each_text(scores, "edited") %in% "true" &
    grade_number(grade) %in% 1
  # Where the answer is the whole output, a scorer that failed loses none.
  if (all(rows$answer == clean_label(rows$output), na.rm = TRUE)) {
    solved <- vapply(log$samples, \(x) length(c(x$scores, x$replies)) > 0, NA)
    lost <- solved & is.na(grade) & is.na(rows$answer)
    rows$answer[lost] <- rows$output[lost]
  }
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
