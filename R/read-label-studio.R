#' Read votes from a Label Studio export
#'
#' Reads a JSON, JSON-MIN, CSV or TSV export. The tasks are the items, and the
#' voters are the annotators, as `"user <id>"`, and the model versions that made
#' predictions. Only JSON holds predictions and skips and marks ground truth;
#' the other formats may name an annotator by e-mail address.
#'
#' An annotation marked as ground truth is the gold and not a vote. A skipped
#' task is an abstention. Several choices are one answer, sorted and joined with
#' commas. A ranking is one answer too, such as `"best: b > a; worst: c"`. A
#' question with `perItem` gives an item for each image, `task/index`, grouped
#' by task. Spans and boxes can't be read, as voters draw different ones.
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
#' @returns The long table (see [read_votes()]) with the tasks' data.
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
  if (!is.null(question)) check_string(question)
  voters <- match_choice(voters, c("all", "annotators", "predictions"))
  tasks <- unlist(lapply(
    find_files(path, "([.]json([.]gz)?|^[0-9]+)$")$path, label_studio_tasks,
    question, call
  ), recursive = FALSE)
  items <- task_items(tasks, item, path, call)
  entries <- task_entries(tasks, voters, path, call)
  question <- choose_question(entries$entry, question, path, call)
  rows <- entry_rows(entries, question)
  rows <- place_entries(rows, items, question, path, call)
  rows$votes <- !rows$is_gold & (rows$by_model | voters != "predictions")
  votes <- label_studio_votes(rows, items, question, path, call)
  data <- lapply(tasks, dig_list, "data")
  with_item_columns(votes, data[match(votes[["group"]] %||% votes$item, items)])
}

# A row for each annotation and, unless only annotators vote, each prediction.
task_entries <- function(tasks, voters, path, call) {
  kinds <- c("annotations", "completions", "predictions")
  kinds <- kinds[kinds != "predictions" | voters != "annotators"]
  entries <- vctrs::vec_rbind(!!!lapply(kinds, function(kind) {
    found <- lapply(tasks, function(task) unname(dig_list(task, kind)))
    vctrs::data_frame(
      task = rep(seq_along(tasks), lengths(found)),
      place = sequence(lengths(found)),
      entry = do.call(c, found), by_model = kind == "predictions"
    )
  }))
  by_id <- entries$by_model & !vapply(entries$entry, is.list, NA)
  if (any(by_id)) {
    problem <- c(
      x = "The export lists {count_of(sum(by_id), 'prediction')} by id only.",
      i = "Create an export snapshot with predictions expanded to get them."
    )
    if (voters == "predictions") {
      stop_file(path, problem, "prediction_ids", call)
    }
    warn_voteworth(c("Models' votes are missing.", problem), "prediction_ids")
  }
  entries[!by_id, ]
}

# Gives `rows` their item and gold. An entry that two exports hold counts once.
place_entries <- function(rows, items, question, path, call) {
  task <- items[rows$task]
  part <- spread_over(rows$part, task)
  rows$item <- ifelse(is.na(part), task, paste0(task, "/", part))
  if (any(varies_within(rows$answer, paste(rows$position, rows$item)))) {
    stop_file(path, c(
      x = "It has several answers to {first_few(question)} in one annotation,
           and doesn't say which image or region each is about.",
      i = "Export the project as JSON, which numbers the images of a task."
    ), "ambiguous", call)
  }
  rows <- vote_once(
    rows, paste(rows$item, rows$voter, rows$id %|% paste("at", rows$place)),
    order(rows$updated, decreasing = TRUE, method = "radix")
  )
  gold <- replace(rows$answer, !rows$is_gold, NA)
  twice <- unique(rows$item[varies_within(gold, rows$item)])
  if (length(twice) > 0) {
    stop_file(
      path, c(x = "The ground truths of {first_few(twice)} contradict."),
      "conflict", call
    )
  }
  rows$gold <- spread_over(gold, rows$item)
  rows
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

label_studio_votes <- function(all_rows, items, question, path, call) {
  rows <- all_rows[all_rows$votes, ]
  if (all(is.na(rows$answer))) {
    stop_file(
      path, c(x = "These voters gave no answer to {first_few(question)}."),
      "no_votes", call
    )
  }
  # A task that nobody voted on keeps a row.
  unseen <- which(!items %in% items[all_rows$task])
  bare <- vctrs::vec_rbind(
    all_rows[c("task", "item", "gold")],
    tibble::tibble(task = unseen, item = items[unseen])
  )
  bare$voter <- rows$voter[1]
  bare <- bare[!bare$item %in% rows$item & !duplicated(bare$item), ]
  rows <- vctrs::vec_rbind(rows, bare)
  rows <- rows[order(rows$task), ]
  votes <- new_long_table(
    rows$item, rows$voter, rows$answer, rows$gold,
    group = if (!all(is.na(rows$part))) items[rows$task]
  )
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
