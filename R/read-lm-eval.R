#' Read votes from lm-evaluation-harness samples
#'
#' Reads the `samples_<task>_<time>.jsonl` files that `lm_eval --log_samples`
#' writes. The models are the voters and the documents the items.
#'
#' @section Voters and items:
#' A file doesn't name its model. The voter is, in this order, the name that you
#' give the path, the `model_name` in the results file of the same time, or the
#' file's folder. A file with another kind of name gives its own name. Runs of a
#' model with other settings, or at another time on the same documents, are
#' further voters of the same source. A copy of a file counts once.
#'
#' Documents are joined by `doc_id`, and only if their content agrees. Where
#' tasks use the same ids for other documents, options or targets, items are
#' named `task/doc_id`, and the items of one document form a group. A task in
#' which the model chooses nothing, such as one of perplexity, is left out with
#' a warning.
#'
#' @section Multiple choice:
#' The answer is the position of the most likely option, counted from 0. The
#' gold is taken from the target or the document, and only in a reading that
#' reproduces the logged metric on every line. Failing that, it is the answer
#' that was marked right, and `"(other)"` on items that no voter got right. A
#' task that gives partial credit has no gold.
#'
#' @section Generation:
#' The answer is the filtered response, and `[invalid]` is an abstention. Answer
#' and target lose what the task's `exact_match` ignores, as the results file
#' records it; without that file, a target that ends in `#### 42` is read as in
#' GSM8K. Of a list of accepted answers the first is the gold, and a target that
#' is a position stands for the text of that option.
#'
#' @inheritSection read_inspect Checks against the log's scores
#' @inheritSection read_votes Limits
#' @param paths Paths of samples files, or of folders to search for them, as a
#'   character vector. Its names, if any, name the voters.
#' @param filter Names of filters, as a character vector. A task with filters is
#'   read with the first of these that it has, or by default with its own first.
#'   Files from before version 0.4.7 don't name their filters, which are then
#'   `"1"`, `"2"` and so on.
#' @param metric How an option is chosen: by its log-likelihood (`"acc"`), or by
#'   that per character (`"acc_norm"`) or per byte (`"acc_bytes"`). By default
#'   it is the first of these that the task logs.
#' @param repeats `TRUE` or `FALSE`: where a task generates several responses to
#'   a document, whether each is a voter, with the model as its source. The
#'   filter is then applied to each response, as the results file records it.
#' @returns The long table (see [read_votes()]) with the column `task` and the
#'   fields of the documents.
#' @family readers
#' @examplesIf rlang::is_installed("jsonlite")
#' read_lm_eval(system.file("extdata", "lm-eval", package = "voteworth"))
#' @export
read_lm_eval <- function(paths, filter = NULL,
                         metric = c("acc", "acc_norm", "acc_bytes"),
                         repeats = FALSE) {
  call <- current_env()
  files <- find_files(paths, "[.]jsonl([.]gz)?$")
  if (!is.null(filter) && !is_complete_text(filter)) {
    stop_argument(filter, "names of filters", "filter", call)
  }
  metric <- if (!missing(metric)) match_choice(metric, choice_metrics)
  check_flag(repeats)
  logs <- lapply(cli::cli_progress_along(files$path, "Reading samples"), \(i) {
    run <- lm_eval_run(files$path[i], files$name[i], call)
    c(run, list(rows = lm_eval_rows(run, filter, metric, repeats, call)))
  })
  logs <- keep_logs(
    logs, lengths(lapply(logs, `[[`, "rows")) > 0, "answers", call,
    "It scores one given text a document, so the model chose nothing."
  )
  lm_eval_votes(logs, call)
}

lm_eval_votes <- function(logs, call) {
  parts <- lapply(logs, `[[`, "rows")
  rows <- vctrs::vec_rbind(!!!parts)
  item <- name_items(rows, call, paste(rows$content, rows$options, rows$target))
  check_same_items(item, rows$doc_hash, rows$path, call)
  check_same_items(item, rows$options, rows$path, call)
  rows$item <- item
  rows$gold <- complete_gold(rows)
  copy <- vapply(logs, function(log) {
    fingerprint(log[c("model", "task", "launch")], log$rows[c("id", "answer")])
  }, "")
  rank <- order(order(each_text(logs, "launch"), method = "radix"))
  log <- rep(match(copy, copy), vapply(parts, nrow, 1L))
  run <- name_runs(Map(c, logs, rank = rank), log, item)
  rows$voter <- number_names(run, rows$repetition, "repeat")
  document <- paste(rows$id, rows$content)
  if (any(varies_within(item, document))) {
    rows$group <- item[match(document, document)]
  }
  rows <- vote_once(rows, paste(item, rows$voter), order(is.na(rows$answer)))
  votes <- model_votes(rows)
  taken <- unique(rows$filter[!is.na(rows$other_filter)])
  by_length <- setdiff(rows$metric, c("acc", NA))
  inform_read(votes, "responses from which no answer was extracted", c(
    i = if (length(taken) > 0) {
      "Took the {.arg filter} {first_few(taken)}, not
       {first_few(setdiff(rows$other_filter, NA))}."
    },
    i = if (length(by_length) > 0) {
      "Options were chosen by the {.arg metric} {first_few(by_length)} in
       {list_files(rows$path[rows$metric %in% by_length])}."
    },
    i = if (other_option %in% rows$gold) {
      "The files don't say which option is right. Where no voter was, the gold
       is {.val {other_option}}."
    }
  ))
  if (any(rows$reduced)) {
    warn_voteworth(c(
      "The filter reduces several responses to one vote in
       {list_files(rows$path[rows$reduced])}.",
      i = "To let each response vote, set {.code repeats = TRUE}."
    ), "repeats")
  }
  warn_if_apart(votes, "Run every model on the same task.")
  votes
}

# NULL for a task that has no answers.
lm_eval_rows <- function(run, filter, metric, repeats, call) {
  path <- run$path
  lines <- read_json_values(path, call, \(x) lapply(as_records(x), slim_line))
  if (length(lines) == 0 || any(lengths(lines) == 0)) {
    stop_file(path, c(
      x = "It isn't a samples file of lm-evaluation-harness: not every line has
           {.field doc_id} and {.field filtered_resps}.",
      i = "Run {.code lm_eval} with {.code --log_samples}, and read the
           {.file samples_*.jsonl} files."
    ), "format", call)
  }
  id <- each_text(lines, "id")
  filters <- each_text(lines, "filter") %|% as.character(occurrence(id))
  filter <- if (is.null(filter) || all(filters == "none")) {
    filters[1]
  } else {
    filter <- c(intersect(filter, filters), filter)[1]
    match_choice(filter, unique(filters), call = call)
  }
  kept <- which(filters == filter)
  kept <- kept[order(parse_number(id[kept]))]
  lines <- lines[kept]
  answers <- if (has_name(lines[[1]], "likelihoods")) {
    choice_answers(lines, metric, run$config, path, call)
  } else if (!any(perplexity_metrics %in% line_metrics(lines))) {
    generated_answers(lines, run$config, filter, repeats, path, call)
  }
  if (is.null(answers)) {
    return(NULL)
  }
  documents <- vctrs::data_frame(
    path = path, task = run$task, id = id[kept], source = run$model,
    fields = lapply(lines, \(line) Filter(is.atomic, dig_list(line, "doc"))),
    content = vapply(lines, function(line) fingerprint(dig(line, "doc")), ""),
    doc_hash = each_text(lines, "doc_hash"),
    target = vapply(lines, function(line) fingerprint(line[["target"]]), ""),
    filter = filter, other_filter = setdiff(filters, filter)[1]
  )
  vctrs::data_frame(documents[answers$line, ], answers)
}

perplexity_metrics <- c("word_perplexity", "byte_perplexity", "bits_per_byte")

# The task, model and settings, none of which the file itself holds. The files
# of one launch have the same time in their names.
lm_eval_run <- function(path, name, call) {
  stem <- sub("[.]jsonl?([.]gz)?$", "", basename(path), ignore.case = TRUE)
  parts <- regmatches(
    stem, regexec("^samples_(.+)_([0-9]{4}-[0-9-]+T[0-9.:-]*[0-9])", stem)
  )[[1]]
  folder <- dirname(normalizePath(path))
  beside <- list.files(folder, full.names = TRUE)
  beside <- beside[endsWith(beside, paste0("_", parts[3], ".json"))]
  results <- if (length(beside) > 0) read_json_values(beside[1], call)[[1]]
  config <- dig_list(results, "configs", parts[2])
  arguments <- dig(results, "config", "model_args")
  if (is_string(arguments)) {
    pairs <- strsplit(arguments, ",", fixed = TRUE)[[1]]
    arguments <- set_names(sub("^[^=]*=", "", pairs), sub("=.*", "", pairs))
  }
  list(
    path = path, task = parts[2], launch = parts[3], config = config,
    model = scalar_text(name) %|% dig_text(results, "model_name") %|%
      if (is.na(parts[2])) stem else basename(folder),
    settings = flat_settings(as.list(arguments)["revision"], list(
      as.list(arguments), config[c("num_fewshot", "generation_kwargs")],
      dig_list(results, "config")[c("model", "gen_kwargs")],
      results[c("chat_template_sha", "system_instruction_sha")]
    ))
  )
}
