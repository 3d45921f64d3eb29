#' Read votes from Inspect AI and vitals logs
#'
#' Reads the `.eval` and `.json` logs of Inspect AI, and the logs of the R
#' package vitals. [vote_panel()] takes the result of `vitals::vitals_bind()`
#' directly.
#'
#' @section Models as voters:
#' An item is a sample, and its target is the gold. Each epoch of a model is a
#' voter, and so is each further run of it on the same samples; the model is
#' their source. A sample that failed before it had an answer, or that was
#' invalidated, is an abstention.
#'
#' Of several accepted targets the first is the gold. A warning tells you when
#' comparing answers with the gold doesn't give the log's own grades, as with
#' free text; [cluster_answers()] is the remedy.
#'
#' @section Scorers as voters:
#' An item is one output: a sample, from one model, in one epoch. The outputs of
#' a sample form a group. The answer is the scorer's grade, and there is no
#' gold, as the target says nothing of whether a grade is right. A judge that
#' crashed or gave no readable grade abstains. Where scorers mix `C` and `I`, 1
#' and 0, true and false or yes and no, all are read as `C` and `I`. Where logs
#' have different judges behind one scorer's name, each judge is a voter.
#'
#' `multi_scorer()`, and a model-graded scorer with a list of models, log only
#' their combined grade. List each judge as a scorer of its own.
#'
#' @section Several logs:
#' Samples are joined by id, and only if their input, choices and target agree.
#' Where different tasks use the same ids, items are named `task/id`. An
#' unfinished log gives way to its retry, and a log saved in both formats counts
#' once.
#'
#' @section Limits:
#' A `.json` log, or one sample of an `.eval` log, may unpack to 1 GB, and a
#' whole `.eval` log to 20 GB. JSON may nest 200 levels deep.
#'
#' @param paths Paths of logs, or of folders to search for them, as a character
#'   vector.
#' @param voters `"models"` or `"scorers"`.
#' @param scorer Names of scorers, as a character vector: those that vote or,
#'   for models, the one whose answers to take. `NULL` means all.
#' @param answer For models, `"scorer"` takes the answer that the scorer
#'   extracted, and `"output"` the model's whole output.
#' @returns The long table: see [read_votes()].
#' @family readers
#' @examplesIf rlang::is_installed("jsonlite")
#' logs <- system.file("extdata", "inspect", package = "voteworth")
#' read_inspect(logs)
#' read_inspect(logs, voters = "scorers")
#' @export
read_inspect <- function(paths, voters = c("models", "scorers"), scorer = NULL,
                         answer = c("scorer", "output")) {
  call <- current_env()
  files <- find_files(paths, "[.](eval|json|json[.]gz)$")
  voters <- match_choice(voters, c("models", "scorers"))
  answer <- match_choice(answer, c("scorer", "output"))
  logs <- current_logs(read_inspect_logs(files, call))
  if (voters == "scorers" || answer == "scorer") {
    logs <- scored_logs(logs, scorer, call)
  }
  warn_if_unfinished(logs)
  if (voters == "models") {
    inspect_model_votes(logs, answer, call)
  } else {
    inspect_scorer_votes(logs, call)
  }
}

read_inspect_logs <- function(files, call) {
  logs <- lapply(files$path, read_inspect_log, call = call)
  foreign <- lengths(logs) == 0
  refused <- which(foreign & (!files$in_folder | all(foreign)))
  if (length(refused) > 0) {
    stop_file(
      files$path[refused[1]],
      c(x = "It isn't an Inspect or vitals log: it names no model."),
      "format", call
    )
  }
  indexes <- c("logs.json", "listing.json", "eval-set.json")
  passed_over <- setdiff(basename(files$path[foreign]), indexes)
  if (length(passed_over) > 0) {
    inform_voteworth(
      "Passed over files that aren't logs: {first_few(passed_over)}.", "skipped"
    )
  }
  drop_logs(logs[!foreign], "samples", call, function(log) {
    length(log$samples) > 0
  })
}

list_logs <- function(logs) {
  first_few(basename(each_text(logs, "path")))
}

# Keeps the logs that have `what`, and stops if none has.
drop_logs <- function(logs, what, call, has) {
  kept <- vapply(logs, has, NA)
  if (!any(kept)) {
    stop_file(logs[[1]]$path, c(
      x = "It has no {what}.",
      i = if (what == "scores") {
        "Score it with {.code inspect score}, or read the models' whole outputs
         with {.code answer = \"output\"}."
      }
    ), "no_votes", call)
  }
  if (!all(kept)) {
    warn_voteworth(
      "Left out logs with no {what}: {list_logs(logs[!kept])}.", "skipped"
    )
  }
  logs[kept]
}

# Without copies, and without unfinished runs that a later log took up again.
current_logs <- function(logs) {
  field <- function(name) each_text(logs, name)
  run <- paste(field("task"), field("model"), field("task_args"))
  attempt <- paste(run, field("task_id"))
  finished <- field("status") == "success"
  created <- xtfrm(field("created"))
  samples <- lapply(logs, function(log) paste(log$id, log$epoch))
  retried <- vapply(seq_along(logs), function(i) {
    later <- which(run == run[i] & created > created[i])
    !finished[i] && any(vapply(later, function(j) {
      covers <- all(samples[[i]] %in% samples[[j]])
      covers && (finished[j] || attempt[j] == attempt[i])
    }, NA))
  }, NA)
  copied <- duplicated(lapply(logs, function(log) log[names(log) != "path"]))
  if (any(retried | copied)) {
    inform_voteworth(
      "Passed over logs that were retried or are copies:
       {list_logs(logs[retried | copied])}.",
      "skipped"
    )
  }
  logs[!(retried | copied)]
}

scorer_keys <- function(log) {
  unique(unlist(lapply(log$samples, function(sample) names(sample$scores))))
}

# Each log gets the `keys` of the scorers to read.
scored_logs <- function(logs, scorer, call) {
  logs <- lapply(logs, function(log) c(log, list(keys = scorer_keys(log))))
  logs <- drop_logs(logs, "scores", call, function(log) length(log$keys) > 0)
  if (is.null(scorer)) {
    return(logs)
  }
  known <- unique(unlist(lapply(logs, `[[`, "keys")))
  scorer <- match_choice(scorer, known, multiple = TRUE, call = call)
  logs <- lapply(logs, function(log) {
    log$keys <- intersect(log$keys, scorer)
    log
  })
  drop_logs(logs, "such scorer", call, function(log) length(log$keys) > 0)
}

warn_if_unfinished <- function(logs) {
  status <- each_text(logs, "status")
  unfinished <- status != "success"
  if (any(unfinished)) {
    warn_voteworth(
      "Samples may be missing from logs with the status
       {first_few(unique(status[unfinished]))}:
       {list_logs(logs[unfinished])}.",
      "unfinished"
    )
  }
}

sample_rows <- function(log) {
  vctrs::data_frame(
    path = log$path, task = log$task, model = log$model, id = log$id,
    epoch = log$epoch, content = each_text(log$samples, "content")
  )
}

# vitals writes "solver (model)" and "scorer (judge)".
model_in_brackets <- function(name) {
  pattern <- "^.* \\(([^()]+)\\)$"
  ifelse(grepl(pattern, name), sub(pattern, "\\1", name), NA_character_)
}

inspect_model_votes <- function(logs, answer, call) {
  rows <- vctrs::vec_rbind(!!!lapply(logs, model_rows, answer, call))
  item <- name_items(rows, call)
  voter <- name_model_runs(rows$model, item, rows$path)
  votes <- new_long_table(
    item, number_names(voter, rows$epoch, "epoch"), rows$answer,
    gold = rows$gold, source = model_in_brackets(rows$model) %|% rows$model
  )
  inform_read(votes, "samples that failed or have no answer", c(
    i = if (any(rows$limited)) {
      "{count_of(sum(rows$limited), 'sample')} stopped at a limit."
    }
  ))
  warn_if_apart(votes, "Run every model on the same samples and prompts.")
  warn_if_grades_differ(votes, rows$correct)
  votes
}

model_rows <- function(log, answer, call) {
  rows <- sample_rows(log)
  rows$gold <- each_text(log$samples, "gold")
  rows$limited <- vapply(log$samples, `[[`, NA, "limited")
  if (answer == "output") {
    rows$answer <- each_text(log$samples, "output")
    key <- scorer_keys(log)[1] %||% NA_character_
  } else {
    answers <- scorer_answers(log, call)
    rows$answer <- Reduce(`%|%`, answers)
    key <- names(answers)[1]
  }
  grade <- vapply(log$samples, function(sample) {
    letter_grade(dig(sample, "scores", key, "values")[1] %||% NA)
  }, "")
  rows$correct <- ifelse(grade %in% c("C", "I"), grade == "C", NA)
  rows
}

# The answers of the scorers that store any. They must not contradict.
scorer_answers <- function(log, call) {
  answers <- lapply(set_names(log$keys), function(key) {
    clean_text(each_text(log$samples, "scores", key, "answer"))
  })
  answers <- Filter(function(x) !all(is.na(x)), answers)
  if (length(answers) == 0) {
    stop_file(log$path, c(
      x = "Its scorers, {first_few(log$keys)}, store no answer.",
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
