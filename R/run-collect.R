#' Ask every voter about every item
#'
#' Collects the votes of a panel. With `file`, each answer is stored as it
#' arrives, and the same call again asks only for what is missing or failed.
#' All arguments are checked before the first call of `ask`.
#'
#' @section Your own function:
#' For language models, [ask_ellmer()] makes one. Your own is called with a
#' voter's name and some of the ids, and returns a vector or list of answers.
#' * The answers are in the items' order, or named by item. If any name is an
#'   id, all must be ids of the items asked, and an item left out has failed.
#' * `NA`, `NULL` or blank text is a failure. So is an error, for the whole
#'   batch, so catch the errors of single requests and return `NA` for them.
#'   Any other text is taken for an answer, and stored.
#' * An attribute `"cost"`, with a number for each answer, is recorded.
#'
#' @section When something fails:
#' A failure is an abstention, with one warning for each voter, and the asking
#' goes on.
#'
#' An interrupt, an unusable reply or a full disk stops it with an error. That
#' error holds every answer so far in its field `votes`, and an unusable reply
#' in `reply`. To go on without paying twice, make the same call again if it had
#' a `file`, and otherwise add `votes = rlang::last_error()$votes`. Answers that
#' your own `ask` has not yet returned are beyond reach: at most `batch_size`.
#'
#' @section The file:
#' It has a line for each answer, and none for a failure, with the columns
#' `item`, `voter`, `answer`, `cost` and `fingerprint`. [read_votes()] reads it.
#' If a killed process left the last line unfinished, the next run removes that
#' line. A file with any other content is refused and left as it is. Give each
#' process that runs at the same time its own file. Text is stored as it is, so
#' import a CSV file into a spreadsheet as text, or a formula in it may run.
#'
#' Answers are found by item and voter, so an id must mean the same item in
#' every run on one file. With [ask_ellmer()] that is checked: `fingerprint` is
#' a hash of the request, and a run stops if the request has changed.
#'
#' @param items A vector of distinct ids.
#' @param voters A character vector of distinct names.
#' @param ask A function of `voter` (a string) and `items` (some of the ids)
#'   that returns an answer for each item, such as one from [ask_ellmer()].
#' @param file The path of a file that keeps the answers, or `NULL` for none. It
#'   is JSON Lines if it ends in `.jsonl`, `.ndjson` or `.json`, and else CSV.
#' @param votes A data frame of `item`, `voter` and `answer`: answers that you
#'   have already, which are not asked for again.
#' @param batch_size A whole number, or `Inf`: the most items in one call of
#'   your own `ask`. One from [ask_ellmer()] hands over each answer by itself.
#'
#' @return The long table: a tibble with a row for each voter and item, and the
#'   columns `item`, `voter`, `answer` (`NA` for a failure) and, if `ask` gave
#'   any, `cost`. [fit_cascade()] and [select_voters()] take the whole table as
#'   their `cost`.
#' @seealso [run_cascade()] asks only as many voters as an item needs.
#'   `vignette("production")` uses both.
#' @export
#' @examples
#' ask <- function(voter, items) {
#'   message("Asking ", voter, " about ", toString(items))
#'   ifelse(items %% nchar(voter) == 0, "yes", "no")
#' }
#' file <- tempfile(fileext = ".csv")
#' votes <- collect_votes(1:3, c("al", "bea"), ask, file)
#'
#' # Only the new item is asked about.
#' collect_votes(1:4, c("al", "bea"), ask, file)
#' unlink(file)
collect_votes <- function(items, voters, ask, file = NULL, votes = NULL,
                          batch_size = 20) {
  call <- current_env()
  if (!is_text(voters) || length(voters) == 0 || anyNA(clean_label(voters))) {
    stop_argument(voters, "one or more names", "voters", call)
  }
  voters <- as_label(voters)
  check_unique_names(voters, "Voters", call)
  job <- new_job(items, voters, ask, file, votes, batch_size, call)
  keeping_answers(job, {
    for (voter in voters) ask_voter(job, voter, seq_along(job$items))
    job_votes(job)
  })
}
