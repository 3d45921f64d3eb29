#' Read votes from Inspect AI and vitals logs
#'
#' Reads the `.eval` and `.json` logs of Inspect AI, and the logs of the R
#' package vitals. [vote_panel()] takes the result of `vitals::vitals_bind()`
#' directly.
#'
#' @section Models as voters:
#' An item is a sample, and its target is the gold; of several accepted targets
#' it is the first. Each epoch of a run is a voter, and the model is its source.
#' A sample that failed before it had an answer, or that was invalidated, is an
#' abstention. Where logs shuffle the choices, letters follow the oldest log, so
#' that models agree when they pick the same text. Votes are checked against the
#' first scorer that stores answers.
#'
#' @section Checks against the log's scores:
#' Where models are the voters, an answer that the log marks right is written as
#' the gold if it is an accepted target but for case, outer punctuation or the
#' format of a number. If a log ignores such differences, wrong answers that
#' differ in no other way are written alike too.
#'
#' Each vote is then right or wrong, and that is compared with its score in the
#' log. A warning says if they can't be compared, or if they differ, as they do
#' with free text, for which [cluster_answers()] is the remedy. Scores that
#' differ, or that aren't 0 or 1, are kept in the column `score`.
#'
#' @section Scorers as voters:
#' An item is one output: a sample, from one run, in one epoch. That run is the
#' item's `system`, and the outputs of a sample form a group. There is no gold,
#' as the target says nothing of whether a grade is right. A judge that crashed
#' or gave no readable grade abstains, unless a person has edited the grade.
#'
#' Each judge is a voter, also where logs have different judges behind one
#' scorer's name. The judges inside `multi_scorer()` or a list of models are
#' read from their replies in the log, or from the list that the `collect`
#' reducer logs. A list that lacks a grade doesn't say whose, so without the
#' replies all its judges abstain.
#'
#' The answer is the scorer's grade. Where scorers mix `C` and `I`, 1 and 0,
#' true and false or yes and no, all are read as `C` and `I`. The column `score`
#' has each grade as Inspect counts it, for `vote_panel(scale = "score")`.
#'
#' @section Several logs:
#' A run is a model with its settings, as in `"m (reasoning_effort=low)"`. Runs
#' that differ in other settings, or that repeat samples, are numbered by their
#' time, as in `"m (run 2)"`. A sample that is in several logs, because it was
#' retried, copied or scored again, votes once, as the latest log has it.
#'
#' Samples are joined by id, and only if their input, choices and target agree;
#' the solvers of vitals may word the input differently. Where different tasks
#' use the same ids, items are named `task/id`.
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
#' @returns The long table (see [read_votes()]) with `task`, `input` and the
#'   samples' metadata, and for scorers `system`, `score` and `output`.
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
  logs <- read_inspect_logs(files, call)
  if (voters == "scorers" || answer == "scorer" || !is.null(scorer)) {
    logs <- scored_logs(logs, scorer, call)
  }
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
    problem <- c(x = "It isn't an Inspect or vitals log: it names no model.")
    stop_file(files$path[refused[1]], problem, "format", call)
  }
  indexes <- c("logs.json", "listing.json", "eval-set.json")
  others <- setdiff(basename(files$path[foreign]), indexes)
  if (length(others) > 0) {
    inform_voteworth("Passed over {first_few(others)}: not logs.", "skipped")
  }
  logs <- logs[!foreign]
  filled <- lengths(lapply(logs, `[[`, "id")) > 0
  logs <- keep_logs(logs, filled, "samples", call)
  # A retry keeps the id of the task that it takes up.
  task <- vapply(logs, \(log) fingerprint(log[c("task_id", "settings")]), "")
  retried <- task %in% task[each_text(logs, "status") != "success"] &
    !is.na(each_text(logs, "task_id"))
  Map(function(log, mark, rank) {
    log$marks <- c(log$marks, mark[!is.na(mark)])
    c(log, rank = rank)
  }, logs, replace(task, !retried, NA), rank_logs(logs))
}

# A log that was edited or scored again keeps its time, but has more in it.
rank_logs <- function(logs) {
  created <- each_text(logs, "created")
  time <- sub(":(\\d\\d)$", "\\1", sub("Z$", "+0000", created))
  last <- function(name) {
    vapply(logs, function(log) max(each_text(log$samples, name) %|% ""), "")
  }
  order(order(
    as.POSIXct(time, "UTC", format = "%Y-%m-%dT%H:%M:%OS%z"), created,
    last("changed_at"), last("changed"),
    grepl("-scored[.]", each_text(logs, "path")), each_text(logs, "task_id"),
    method = "radix"
  ))
}

# Each log gets the keys of the scorers to read, as `chosen`.
scored_logs <- function(logs, scorer, call) {
  keys <- lapply(logs, `[[`, "keys")
  hint <- "Score it with {.code inspect score}, or read the models' outputs with
           {.code voters = \"models\", scorer = NULL, answer = \"output\"}."
  if (!is.null(scorer) && any(lengths(keys) > 0)) {
    known <- unique(unlist(keys))
    scorer <- match_choice(scorer, known, multiple = TRUE, call = call)
    keys <- lapply(keys, intersect, scorer)
  }
  logs <- Map(function(log, keys) c(log, list(chosen = keys)), logs, keys)
  scored <- lengths(keys) > 0
  marks <- unlist(lapply(logs[scored], `[[`, "marks"))
  wanted <- scored | !vapply(logs, function(log) any(log$marks %in% marks), NA)
  what <- if (is.null(scorer)) "scores" else "scores by that scorer"
  keep_logs(logs[wanted], scored[wanted], what, call, hint)
}
