#' Read votes from lm-evaluation-harness samples
#'
#' Reads the `samples_<task>_<time>.jsonl` files that `lm_eval --log_samples`
#' writes. The models are the voters and the documents the items.
#'
#' @section Voters and items:
#' A file doesn't name its model. The voter is, in this order, the name that you
#' give the path, the `model_name` in the results file of the same time, or the
#' file's folder. A file with another kind of name gives its own name. A second
#' run of a model is a further voter of the same source.
#'
#' Documents are joined by `doc_id`, and only if their content agrees. Where
#' several tasks use the same ids, items are named `task/doc_id`.
#'
#' @section Multiple choice:
#' The answer is the position of the most likely option, counted from 0. The
#' gold is taken from the target or the document, and only in a reading that
#' reproduces the logged metric on every line. Failing that, it is the answer
#' that was marked right, and `"(other)"` on items that no voter got right.
#'
#' @section Generation:
#' The answer is the filtered response, and `[invalid]` is an abstention. Answer
#' and target lose what the task's `exact_match` ignores, as the results file
#' records it; without that file, a target that ends in `#### 42` is read as in
#' GSM8K. A warning tells you if the result doesn't give the logged grades.
#'
#' @inheritSection read_votes Limits
#' @param paths Paths of samples files, or of folders to search for them, as a
#'   character vector. Its names, if any, name the voters.
#' @param filter Where a task has several filters, the name of the one to read,
#'   as a string. `NULL` takes the first. Files from before version 0.4.7 don't
#'   name their filters, which are then `"1"`, `"2"` and so on.
#' @param metric How an option is chosen: by its log-likelihood (`"acc"`), or by
#'   that per character (`"acc_norm"`) or per byte (`"acc_bytes"`).
#' @returns The long table: see [read_votes()].
#' @family readers
#' @examplesIf rlang::is_installed("jsonlite")
#' read_lm_eval(system.file("extdata", "lm-eval", package = "voteworth"))
#' @export
read_lm_eval <- function(paths, filter = NULL,
                         metric = c("acc", "acc_norm", "acc_bytes")) {
  call <- current_env()
  files <- find_files(paths, "[.]jsonl([.]gz)?$")
  if (!is.null(filter)) {
    check_string(filter)
  }
  metric <- match_choice(metric, c("acc", "acc_norm", "acc_bytes"))
  rows <- vctrs::vec_rbind(!!!lapply(
    cli::cli_progress_along(files$path, "Reading samples"),
    function(i) lm_eval_rows(files$path[i], files$name[i], filter, metric, call)
  ))
  item <- name_items(rows, call)
  check_same_items(item, rows$doc_hash, rows$path, call)
  check_same_items(item, rows$options, rows$path, call)
  gold <- complete_gold(rows, item)
  votes <- new_long_table(
    item, name_model_runs(rows$model, item, rows$path), rows$answer,
    gold = gold, source = rows$model
  )
  taken <- unique(rows$filter[!is.na(rows$other_filter)])
  inform_read(votes, "responses from which no answer was extracted", c(
    i = if (length(taken) > 0) {
      "Took the {.arg filter} {first_few(taken)}, not
       {first_few(setdiff(rows$other_filter, NA))}."
    },
    i = if (any(gold %in% other_option)) {
      "The files don't say which option is right. Where no voter was, the gold
       is {.val {other_option}}."
    }
  ))
  warn_if_apart(votes, "Run every model on the same task.")
  warn_if_grades_differ(votes, rows$correct)
  votes
}

lm_eval_rows <- function(path, name, filter, metric, call) {
  lines <- as_records(read_json_values(path, call))
  id <- each_text(lines, "doc_id")
  responses <- lapply(lines, dig_list, "filtered_resps")
  if (length(lines) == 0 || anyNA(id) || any(lengths(responses) == 0)) {
    stop_file(path, c(
      x = "It isn't a samples file of lm-evaluation-harness: not every line has
           {.field doc_id} and {.field filtered_resps}.",
      i = "Run {.code lm_eval} with {.code --log_samples}, and read the
           {.file samples_*.jsonl} files."
    ), "format", call)
  }
  filters <- each_text(lines, "filter") %|% as.character(occurrence(id))
  filter <- choose_filter(unique(filters), filter, call)
  kept <- which(filters == filter)
  kept <- kept[order(as_number(id[kept]))]
  lines <- lines[kept]
  run <- lm_eval_run(path, call)
  answers <- if (is_likelihood(responses[[1]][[1]])) {
    choice_answers(lines, metric, run$config, path, call)
  } else {
    generated_answers(lines, run$config, path, call)
  }
  vctrs::data_frame(
    path = path, task = run$task, model = if (nzchar(name)) name else run$model,
    id = id[kept],
    content = vapply(lines, function(line) fingerprint(dig(line, "doc")), ""),
    doc_hash = each_text(lines, "doc_hash"),
    filter = filter, other_filter = setdiff(filters, filter)[1],
    answers
  )
}

choose_filter <- function(filters, filter, call) {
  if (is.null(filter) || identical(filters, "none")) {
    return(filters[1])
  }
  match_choice(filter, filters, call = call)
}

# The task, model and task settings, none of which the file itself holds.
lm_eval_run <- function(path, call) {
  stem <- sub("[.]jsonl?([.]gz)?$", "", basename(path), ignore.case = TRUE)
  parts <- regmatches(
    stem, regexec("^samples_(.+)_([0-9]{4}-[0-9-]+T[0-9.:-]+)$", stem)
  )[[1]]
  if (length(parts) == 0) {
    return(list(task = NA_character_, model = stem))
  }
  folder <- dirname(normalizePath(path))
  beside <- list.files(folder, full.names = TRUE)
  beside <- beside[endsWith(beside, paste0("_", parts[3], ".json"))]
  results <- if (length(beside) > 0) read_json_values(beside[1], call)[[1]]
  list(
    task = parts[2],
    model = dig_text(results, "model_name") %|% basename(folder),
    config = dig(results, "configs", parts[2])
  )
}

# TRUE or FALSE where `metric` is 0 or 1 on every line, and otherwise NA.
logged_correct <- function(lines, metric) {
  value <- each_text(lines, metric)
  correct <- value %in% c("1", "true")
  binary <- all(correct | value %in% c("0", "false"))
  if (binary) correct else rep(NA, length(lines))
}

generated_answers <- function(lines, config, path, call) {
  responses <- lapply(lines, function(line) unlist(line[["filtered_resps"]]))
  if (any(lengths(responses) > 1)) {
    stop_file(path, c(
      x = "Its filter leaves several responses for a document.",
      i = "Choose a {.arg filter} that leaves one."
    ), "format", call)
  }
  answer <- each_text(responses)
  answer[clean_text(answer) %in% "[invalid]"] <- NA
  target <- vapply(lines, function(line) {
    scalar_text(unlist(dig(line, "target"))[1])
  }, "")
  ignored <- exact_match_options(config, target)
  vctrs::data_frame(
    answer = drop_ignored(answer, ignored),
    gold = drop_ignored(target, ignored),
    correct = logged_correct(lines, "exact_match"),
    options = NA_character_
  )
}

exact_match_options <- function(config, target) {
  metrics <- dig_list(config, "metric_list")
  options <- dig(metrics[each_text(metrics, "metric") %in% "exact_match"], 1)
  if (is.null(options) && all(grepl("#### ", target, fixed = TRUE))) {
    return(list(regexes_to_ignore = list(",", "\\$", "(?s).*#### ", "\\.$")))
  }
  options
}

drop_ignored <- function(text, options) {
  patterns <- c(
    each_text(dig_list(options, "regexes_to_ignore")),
    if (isTRUE(dig(options, "ignore_punctuation"))) "[[:punct:]]"
  )
  for (pattern in setdiff(patterns, NA)) {
    # A pattern that only Python knows shows in the check against the grades.
    text <- tryCatch(
      gsub(pattern, "", text, perl = TRUE),
      warning = function(cnd) text
    )
  }
  if (isTRUE(dig(options, "ignore_case"))) tolower(text) else text
}
