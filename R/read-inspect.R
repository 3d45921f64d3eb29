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
#' Of several accepted targets the first is the gold. Where logs shuffle the
#' choices, letters follow the order in the first log, so that models agree when
#' they pick the same text. Votes are checked against the first scorer that
#' stores answers.
#'
#' @section Checks against the log's scores:
#' Where models are the voters, an answer that the log marks right is written as
#' the gold if it is an accepted target but for case, outer punctuation or the
#' format of a number. If a log ignores such differences, wrong answers that
#' differ in no other way are written alike too.
#'
#' Each vote is then right or wrong, and that is compared with its score in the
#' log. You get a warning if the two differ, as they do with free text, for
#' which [cluster_answers()] is the remedy. You also get one if they can't be
#' compared, because the log lacks either the gold or the scores. Scores other
#' than 0 and 1 are kept in the column `score`.
#'
#' @section Scorers as voters:
#' An item is one output: a sample, from one model, in one epoch. That model is
#' the item's `system`, and the outputs of a sample form a group. There is no
#' gold, as the target says nothing of whether a grade is right. A judge that
#' crashed or gave no readable grade abstains, unless a person has edited the
#' grade. Where logs have different judges behind one scorer's name, such as in
#' the model role `grader`, each judge is a voter.
#'
#' The answer is the scorer's grade, and a number keeps all its digits. Where
#' scorers mix `C` and `I`, 1 and 0, true and false or yes and no, all are read
#' as `C` and `I`. The column `score` has every grade as the number that Inspect
#' counts it as, for `vote_panel(votes, scale = "score")`.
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
#' whole `.eval` log to 20 GB. JSON may nest 126 levels deep.
#'
#' @param paths Paths of logs, or of folders to search for them, as a character
#'   vector.
#' @param voters `"models"` or `"scorers"`.
#' @param scorer Names of scorers, as a character vector: those that vote or,
#'   for models, the one whose answers to take. `NULL` means all.
#' @param answer For models, `"scorer"` takes the answer that the scorer
#'   extracted, and `"output"` the model's whole output.
#' @returns The long table (see [read_votes()]) with the column `task`, and for
#'   scorers `system` and `score`.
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
  if (voters == "scorers" || answer == "scorer" || !is.null(scorer)) {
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
  logs <- logs[!foreign]
  keep_logs(logs, lengths(lapply(logs, `[[`, "id")) > 0, "samples", call)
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
       {list_files(field('path')[retried | copied])}.",
      "skipped"
    )
  }
  logs[!(retried | copied)]
}

# Each log gets the keys of the scorers to read, as `chosen`.
scored_logs <- function(logs, scorer, call) {
  keys <- lapply(logs, `[[`, "keys")
  hint <- "Score it with {.code inspect score}, or read the models' whole
           outputs with {.code answer = \"output\"}."
  if (!is.null(scorer) && any(lengths(keys) > 0)) {
    known <- unique(unlist(keys))
    scorer <- match_choice(scorer, known, multiple = TRUE, call = call)
    keys <- lapply(keys, intersect, scorer)
  }
  logs <- Map(function(log, keys) c(log, list(chosen = keys)), logs, keys)
  what <- if (is.null(scorer)) "scores" else "scores by that scorer"
  keep_logs(logs, lengths(keys) > 0, what, call, hint)
}

warn_if_unfinished <- function(logs) {
  status <- each_text(logs, "status")
  unfinished <- status != "success"
  if (any(unfinished)) {
    warn_voteworth(
      "Samples may be missing from logs with the status
       {first_few(unique(status[unfinished]))}:
       {list_files(each_text(logs, 'path')[unfinished])}.",
      "unfinished"
    )
  }
}
