#' Run a cascade, asking the voters
#'
#' Calls `ask` once for each step, with the items that are still undecided.
#' The package makes no request of its own.
#'
#' @section When something fails:
#' A voter for which `ask` raises an error or returns `NA` abstains, with a
#' warning, and the cascade goes on to the next.
#'
#' A reply of the wrong length or type is an error, and so is an interrupt.
#' That error holds every answer received so far in its field `votes`, and an
#' unusable reply in `reply`. To go on without paying twice, call again with
#' `votes = rlang::last_error()$votes`. Answers that `ask` has not yet returned
#' are beyond reach, so run a very long job in batches.
#'
#' @param cascade A cascade from [fit_cascade()].
#' @param items A vector of distinct ids.
#' @param ask A function of `voter` (a string) and `items` (some of the ids). It
#'   returns a vector or list with one answer for each item, in their order or
#'   named by them. Write the answers as they were in the cascade's panel.
#' @param votes A data frame of `item`, `voter` and `answer`: answers that you
#'   have already, which are not asked for again.
#' @inheritParams predict.voteworth_cascade
#'
#' @return The table of [predict.voteworth_cascade()]. Its attribute `"votes"`
#'   has the answers received, as `item`, `voter` and `answer`. Keep them for
#'   [check_drift()].
#' @seealso `vignette("production")`, which asks language models with ellmer.
#' @export
#' @examples
#' cascade <- fit_cascade(ten_voters)
#' ask <- function(voter, items) {
#'   own <- ten_voters[ten_voters$voter == voter, ]
#'   own$answer[match(items, own$item)]
#' }
#' run_cascade(cascade, unique(ten_voters$item)[1:5], ask)
run_cascade <- function(cascade, items, ask, votes = NULL,
                        ties = c("first", "abstain"), threshold = NULL) {
  call <- current_env()
  cascade <- as_cascade(cascade)
  check_values(items, "items", call)
  items <- unname(items) %||% character()
  if (length(items) > 0) index_ids(items, "id", call)
  check_unique_names(as_label(items), "Items", call)
  check_function(ask)
  ties <- match_choice(ties, c("first", "abstain"))
  threshold <- as_threshold(threshold, cascade)
  received <- list(known_votes(votes, items, cascade, call))
  replay <- function(...) {
    stats::predict(cascade, every_item(received, items, cascade), ...)
  }
  keep_answers <- function(cnd) {
    stop_stopped(cnd, bind_replies(received, items), call)
  }
  tryCatch(
    {
      open <- seq_along(items)
      for (step in seq_along(cascade$voters)) {
        voter <- cascade$voters[step]
        known <- received[[1]]
        at <- setdiff(open, known$at[known$voter == voter])
        if (length(at) > 0) {
          answer <- ask_voter(ask, voter, items[at])
          received[[step + 1]] <- if (!is.null(answer)) {
            list(at = at, voter = rep(voter, length(at)), answer = answer)
          }
          warn_unanswered(answer, voter, items[at])
        }
        # The last replay reports what is odd about the answers.
        so_far <- suppressMessages(suppressWarnings(replay()))
        open <- which(so_far$n_asked > step)
        if (length(open) == 0) break
      }
      result <- suppressMessages(
        replay(ties = ties, threshold = threshold),
        classes = "voteworth_message_absent_voter"
      )
      structure(result, votes = bind_replies(received, items))
    },
    error = keep_answers,
    interrupt = keep_answers
  )
}

# Replies are lists of `at` (positions of items), `voter` and `answer`.
known_votes <- function(votes, items, cascade, call) {
  if (is.null(votes)) {
    return(list(at = integer(), voter = character(), answer = logical()))
  }
  columns <- c("item", "voter", "answer")
  if (!is.data.frame(votes) || !all(columns %in% names(votes))) {
    expected <- "a data frame of `item`, `voter` and `answer`"
    stop_argument(votes, expected, "votes", call)
  }
  known <- vctrs::data_frame(
    at = match(as_label(votes$item), as_label(items)),
    voter = as_label(votes$voter),
    answer = check_values(votes$answer, "votes$answer", call)
  )
  known[!is.na(known$at) & known$voter %in% cascade$voters, ]
}

bind_replies <- function(replies, items) {
  part <- function(name) Filter(length, lapply(replies, `[[`, name))
  tibble(
    item = items[unlist(part("at"))],
    voter = as.character(unlist(part("voter"))),
    answer = combine_columns(part("answer")) %||% logical()
  )
}

# The replies with an abstention for each item that has none, in items' order.
every_item <- function(replies, items, cascade) {
  at <- unlist(lapply(replies, `[[`, "at"))
  silent <- setdiff(seq_along(items), at)
  filler <- list(
    at = silent, voter = rep(cascade$voters[1], length(silent)),
    answer = rep(NA, length(silent))
  )
  bind_replies(c(replies, list(filler)), items)[order(c(at, silent)), ]
}

# An answer for each of `items`, or NULL if the voter failed.
ask_voter <- function(ask, voter, items) {
  reply <- tryCatch(list(ask(voter, items)), error = identity)
  if (inherits(reply, "error")) {
    warn_voteworth(
      "{first_few(voter)} failed, and abstains on
      {count_of(length(items), 'item')}.",
      "ask",
      parent = reply
    )
    return(NULL)
  }
  answer <- reply <- reply[[1]]
  is_answer <- function(x) is.null(x) || (is.atomic(x) && length(x) == 1)
  if (is_bare_list(reply) && all(vapply(reply, is_answer, NA))) {
    answer <- combine_columns(lapply(reply, `%||%`, NA))
  }
  if (!is.atomic(answer) || length(answer) != length(items)) {
    stop_voteworth(
      "{.arg ask} must give one answer for each of the
      {count_of(length(items), 'item')}, and for {first_few(voter)} it gave
      {describe_value(reply)}.",
      "reply",
      reply = reply, call = NULL
    )
  }
  by_name <- match(as_label(items), names(reply))
  unname(answer[if (anyNA(by_name)) seq_along(items) else by_name])
}

warn_unanswered <- function(answer, voter, items) {
  if (anyNA(answer)) {
    warn_voteworth(
      "{first_few(voter)} gave no answer, and abstains, on
      {count_of(sum(is.na(answer)), 'item')}:
      {first_few(as_label(items[is.na(answer)]))}.",
      "ask"
    )
  }
}

stop_stopped <- function(cnd, votes, call) {
  interrupted <- inherits(cnd, "interrupt")
  stop_voteworth(
    c(
      "The cascade {if (interrupted) 'was interrupted' else 'stopped'} after
      {count_of(nrow(votes), 'answer')}.",
      i = "To go on from there, call again with
      {.code votes = rlang::last_error()$votes}."
    ),
    if (interrupted) "interrupt" else "reply",
    votes = votes, reply = cnd$reply, parent = if (!interrupted) cnd,
    call = call
  )
}
