#' Run a cascade, asking the voters
#'
#' Asks each step's voter about the items that are still undecided. Where a
#' voter fails, the cascade goes on to the next. The answers must be written as
#' they were in the cascade's panel.
#'
#' @inheritSection collect_votes Your own function
#' @inheritSection collect_votes When something fails
#' @inheritSection collect_votes The file
#'
#' @param cascade A cascade from [fit_cascade()].
#' @param batch_size A whole number, or `Inf`: the most items in one call of
#'   your own `ask`. By default 20 with a `file`, and else all of a step's.
#' @inheritParams collect_votes
#' @inheritParams predict.voteworth_cascade
#'
#' @return The table of [predict.voteworth_cascade()]. Its attribute `"votes"`
#'   has the answers received, as [collect_votes()] returns them. Keep them for
#'   [check_drift()].
#' @seealso `vignette("production")`, which asks language models with ellmer.
#' @export
#' @examples
#' set.seed(1)
#' accuracy <- c(large = 0.9, medium = 0.82, small = 0.8)
#' cascade <- fit_cascade(simulate_panel(500, accuracy, n_gold = 150))
#'
#' today <- as.data.frame(simulate_panel(5, accuracy))
#' ask <- function(voter, items) {
#'   own <- today[today$voter == voter, ]
#'   own$answer[match(items, own$item)]
#' }
#' run_cascade(cascade, unique(today$item), ask)
run_cascade <- function(cascade, items, ask, votes = NULL,
                        ties = c("abstain", "first"), threshold = NULL,
                        file = NULL, batch_size = NULL) {
  call <- current_env()
  cascade <- as_cascade(cascade)
  ties <- match_choice(ties, c("abstain", "first"))
  threshold <- as_threshold(threshold, cascade)
  job <- new_job(
    items, cascade$voters, ask, file, votes,
    batch_size %||% if (is.null(file)) Inf else 20, call, cascade$answers
  )
  replay <- function(threshold) {
    votes <- job_votes(job)[c("item", "voter", "answer")]
    stats::predict(cascade, votes, ties = ties, threshold = threshold)
  }
  keeping_answers(job, {
    open <- seq_along(job$items)
    for (step in seq_along(cascade$voters)) {
      ask_voter(job, cascade$voters[step], open)
      # The last replay reports what is odd about the answers.
      so_far <- suppressMessages(suppressWarnings(replay(0)))
      open <- which(so_far$n_asked > step)
      if (length(open) == 0) break
    }
    result <- suppressMessages(
      replay(threshold),
      classes = "voteworth_message_absent_voter"
    )
    structure(result, votes = job_votes(job))
  })
}
