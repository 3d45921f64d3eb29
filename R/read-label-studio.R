#' Read votes from a Label Studio export
#'
#' Reads a JSON, JSON-MIN, CSV or TSV export. The tasks are the items, and the
#' voters are the annotators, as `"user <id>"`, and the model versions that made
#' predictions. Only JSON holds predictions and skips and marks ground truth;
#' the other formats may name an annotator by e-mail address.
#'
#' An annotation marked as ground truth is the gold and not a vote. A skipped
#' task is an abstention. Several choices are one answer, sorted and joined with
#' commas. A ranking is one answer too, such as `"best: b > a; worst: c"`. Spans
#' and boxes can't be read, as they don't answer for a whole task.
#'
#' The ordinary export lists predictions by id only. To get their answers,
#' create an export snapshot with predictions expanded.
#'
#' A warning tells you of annotations that started from a prediction, as they
#' aren't independent of that model. Several annotations by one person on one
#' task are all kept: see `repeats` in [vote_panel()].
#'
#' @inheritSection read_votes Limits
#' @param path The path of the export, or of a folder with a file a task, as a
#'   string.
#' @param question The `from_name` of the question to read, as a string. Needed
#'   if there are several besides text areas, and for every format but JSON.
#' @param voters `"all"`, `"annotators"` or `"predictions"`.
#' @param item The field of each task's data that names the item, as a string.
#'   `NULL` takes the task's id, which differs between projects.
#' @returns The long table: see [read_votes()].
#' @family readers
#' @examplesIf rlang::is_installed("jsonlite")
#' path <- system.file("extdata", "label-studio.json", package = "voteworth")
#' read_label_studio(path)
#' @export
read_label_studio <- function(path, question = NULL,
                              voters = c("all", "annotators", "predictions"),
                              item = NULL) {
  call <- current_env()
  check_string(path)
  if (!is.null(question)) {
    check_string(question)
  }
  voters <- match_choice(voters, c("all", "annotators", "predictions"))
  tasks <- unlist(lapply(
    find_files(path, "([.]json([.]gz)?|^[0-9]+)$")$path, label_studio_tasks,
    question, call
  ), recursive = FALSE)
  items <- task_items(tasks, item, path, call)
  annotations <- task_entries(tasks, "annotations", "completions")
  predictions <- if (voters != "annotators") {
    full_predictions(tasks, voters, path, call)
  }
  entries <- c(annotations$entries, predictions$entries)
  question <- choose_question(entries, question, path, call)
  rows <- vctrs::vec_rbind(
    entry_rows(annotations, annotator_name, question),
    if (!is.null(predictions)) entry_rows(predictions, model_name, question)
  )
  rows$item <- items[rows$task]
  rows$gold <- ground_truth(rows, path, call)
  unwanted <- voters == "predictions" &
    seq_len(nrow(rows)) <= length(annotations$entries)
  label_studio_votes(rows, rows$is_gold | unwanted, items, question, path, call)
}

# The `entries` under any of `...` in all tasks, and the `task` of each.
task_entries <- function(tasks, ...) {
  entries <- lapply(tasks, function(task) {
    unname(do.call(c, lapply(c(...), dig_list, x = task)))
  })
  list(
    task = rep(seq_along(tasks), lengths(entries)),
    entries = unlist(entries, recursive = FALSE)
  )
}

full_predictions <- function(tasks, voters, path, call) {
  predictions <- task_entries(tasks, "predictions")
  full <- vapply(predictions$entries, is.list, NA)
  if (!all(full)) {
    problem <- c(
      x = "The export lists {count_of(sum(!full), 'prediction')} by id only,
           without answers.",
      i = "Create an export snapshot with predictions expanded to get them."
    )
    if (voters == "predictions") {
      stop_file(path, problem, "prediction_ids", call)
    }
    warn_voteworth(c("Models' votes are missing.", problem), "prediction_ids")
  }
  lapply(predictions, `[`, full)
}

choose_question <- function(entries, question, path, call) {
  results <- unlist(lapply(entries, dig_list, "result"), recursive = FALSE)
  name <- each_text(results, "from_name")
  regional <- vapply(results, function(result) {
    any(c("start", "x", "points", "rle") %in% names(dig(result, "value")))
  }, NA)
  questions <- setdiff(name, c(name[regional], NA))
  if (length(questions) == 0 || isTRUE(question %in% name[regional])) {
    stop_file(path, c(
      x = "It holds no answers for whole tasks.",
      i = if (any(regional)) {
        "The answers to {first_few(unique(name[regional]))} are spans or boxes."
      }
    ), "no_votes", call)
  }
  if (!is.null(question)) {
    return(match_choice(question, questions, call = call))
  }
  closed <- setdiff(questions, name[each_text(results, "type") %in% "textarea"])
  questions <- if (length(closed) > 0) closed else questions
  if (length(questions) > 1) {
    stop_file(path, c(
      x = "It answers the questions {first_few(questions, 20)}.",
      i = "Choose one with {.arg question}."
    ), "ambiguous", call)
  }
  questions
}

ground_truth <- function(rows, path, call) {
  gold <- clean_label(ifelse(rows$is_gold, rows$answer, NA))
  twice <- unique(rows$item[varies_within(gold, rows$item)])
  if (length(twice) > 0) {
    stop_file(
      path, c(x = "The ground truths of {first_few(twice)} contradict."),
      "conflict", call
    )
  }
  spread_over(gold, rows$item)
}

label_studio_votes <- function(all_rows, left_out, items, question, path,
                               call) {
  rows <- all_rows[!left_out, ]
  if (all(is.na(clean_label(rows$answer)))) {
    stop_file(
      path, c(x = "These voters gave no answer to {first_few(question)}."),
      "no_votes", call
    )
  }
  # A task that nobody voted on keeps a row.
  bare <- which(!items %in% rows$item & !duplicated(items))
  rows <- vctrs::vec_rbind(rows, vctrs::data_frame(
    task = bare, item = items[bare], voter = rep(rows$voter[1], length(bare)),
    gold = all_rows$gold[match(items[bare], all_rows$item)]
  ))
  rows <- rows[order(rows$task), ]
  votes <- new_long_table(rows$item, rows$voter, rows$answer, gold = rows$gold)
  inform_read(votes, "tasks that were skipped or not answered", c(
    i = "Question: {first_few(question)}.",
    i = if (any(all_rows$is_gold)) {
      "Took {count_of(sum(all_rows$is_gold), 'annotation')} marked as ground
       truth as gold, not as votes."
    }
  ))
  warn_if_apart(votes, "Join projects by a data field, with {.arg item}.")
  prompted <- rows$voter[which(rows$prompted)]
  if (length(prompted) > 0) {
    warn_voteworth(
      "{count_of(length(prompted), 'annotation')} by
       {first_few(unique(prompted))} started from a model's prediction, so
       these voters aren't independent of it.",
      "not_independent"
    )
  }
  votes
}
