#' Make a panel of votes
#'
#' Checks and encodes votes once, for every other function. Each of those also
#' takes whatever `vote_panel()` accepts with its defaults.
#'
#' @section Answers:
#' `NA`, empty text and the values in `abstain` are abstentions: never a class,
#' and never in agreement with each other. A voter who never votes is left out,
#' with a warning. An item without votes stays.
#'
#' A panel is **closed** when all items share one small set of classes, and
#' **open** when answers compare only within an item. Blanks around an answer
#' are trimmed. A closed panel also merges spellings that differ in letter case
#' or as `"1.0"` does from `"1"`, and says so. Factors match by label. Results
#' give answers in the type that they came in.
#'
#' A tie goes to the answer that sorts first: factor levels in their order,
#' numbers by value, text in the C locale.
#'
#' @param data A long data frame with a row for each vote, a wide one with a
#'   column for each voter, a matrix of items by voters whose dimnames name
#'   them, or the result of `vitals::vitals_bind()`.
#' @param voters The voters' columns of a wide data frame, in
#'   [tidyselect][tidyselect::language] syntax.
#' @param item,voter,answer Columns of a data frame, bare or as strings; by
#'   default those of these names. A wide one needs no `item`.
#' @param gold,group The right answer where it is known, and the set of items
#'   that an item is not independent of (one query, one document). Columns of a
#'   data frame, by default those of these names, and `NULL` to ignore them. For
#'   a matrix, vectors in the order of the items or named by them. Intervals
#'   resample whole groups; the subjects of a benchmark are not groups.
#' @param source The model behind each voter: a column of a long data frame, a
#'   vector named by voter or, for a wide data frame or a matrix, a vector in
#'   the voters' order. A voter without one is its own source.
#' @param abstain A vector of further values that mean no vote, such as `-1`.
#' @param classes A vector of all classes, including any that nobody chose.
#' @param open `TRUE` for an open panel and `FALSE` for a closed one. By default
#'   it is closed if `classes` is given or it has at most 26 distinct answers.
#' @param repeats A string: what a voter's further rows for one item are.
#'   * `"error"`: a mistake.
#'   * `"first"`, `"last"`: retries, of which the first or last vote counts.
#'   * `"agree"`: checks, so that votes that differ abstain. Use it for a judge
#'     asked in both orders, with its verdicts flipped back first.
#'   * `"voters"`: samples, each a voter of its own, all of one source.
#'
#' @return A `voteworth_panel`. `as.data.frame()` gives its long table: a row
#'   for each vote, and the few abstentions that keep every item and the order
#'   of the voters.
#' @seealso [voteworth-options] for the limits on a panel's size.
#' @export
#' @examples
#' vote_panel(ten_voters)
#'
#' wide <- data.frame(
#'   item = c("q1", "q2", "q3"),
#'   gold = c("pass", "fail", NA),
#'   a = c("pass", "fail", "pass"),
#'   b = c("pass", "pass", NA),
#'   c = c("pass", "fail", "fail")
#' )
#' panel <- vote_panel(wide, voters = a:c, source = c("x", "x", "y"))
#' as.data.frame(panel)
#'
#' vote_panel(rbind(c(1, 1, 0), c(0, -1, 0)), abstain = -1, gold = c(1, 0))
vote_panel <- function(data, voters, item, voter, answer, gold, source, group,
                       abstain = NULL, classes = NULL, open = NULL,
                       repeats = c(
                         "error", "first", "last", "agree", "voters"
                       )) {
  call <- current_env()
  if (missing(data)) stop_argument(NULL, "a data frame or matrix", "data", call)
  if (is_panel(data)) {
    if (nargs() > 1) {
      stop_voteworth(
        c(
          "{.arg data} is a panel already, and can't be encoded again.",
          i = "Pass {.code as.data.frame(data)} instead."
        ),
        "argument"
      )
    }
    return(as_panel(data))
  }
  roles <- list(
    voters = enquo(voters), item = enquo(item), voter = enquo(voter),
    answer = enquo(answer), gold = enquo(gold), source = enquo(source),
    group = enquo(group)
  )
  check_values(abstain, "abstain", call)
  check_values(classes, "classes", call)
  if (anyNA(clean_label(classes))) {
    stop_argument(classes, "free of missing values", "classes", call)
  }
  if (!is.null(open)) check_flag(open)
  if (isTRUE(open) && !is.null(classes)) {
    stop_voteworth("An open panel can't have {.arg classes}.", "argument")
  }
  repeats <- match_choice(repeats, eval(formals()$repeats))
  build_panel(
    data, Filter(Negate(quo_is_missing), roles),
    encoding_rules(abstain, classes, open, repeats), call
  )
}

encoding_rules <- function(abstain = NULL, classes = NULL, open = NULL,
                           repeats = "error", allow_silent = FALSE) {
  list(
    abstain = abstain, classes = classes, open = open, repeats = repeats,
    allow_silent = allow_silent
  )
}

# `roles` holds, as quosures, the column arguments that the user gave.
build_panel <- function(data, roles = list(), rules = encoding_rules(), call) {
  if (inherits(data, "tbl_lazy")) stop_needs_memory(call)
  if (!is.data.frame(data) && !is.matrix(data)) {
    stop_argument(data, "a data frame or matrix of votes", "data", call)
  }
  if (any(dim(data) == 0)) {
    stop_voteworth(
      "{.arg data} has no {if (nrow(data) == 0) 'rows' else 'columns'}.",
      "no_votes",
      call = call
    )
  }
  if (is.matrix(data)) {
    return(panel_from_matrix(data, roles, rules, call))
  }
  if (length(roles) == 0 && is_vitals_bind(data)) {
    data <- vitals_long_table(data, call)
  }
  panel_from_table(data, roles, rules, call)
}
