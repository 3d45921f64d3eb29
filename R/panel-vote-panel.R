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
#' are trimmed, and accents match however they are stored. A closed panel also
#' merges the spellings of one class, and says so: `"Yes"`, `"**yes**"`,
#' `"Yes."` and `"[[Yes]]"` are one, as are `"0.50"` and `".5"`, or `TRUE` and
#' `1`. If the only letter among the classes comes in both cases from most
#' voters, as `m` and `M` do, those are two classes.
#'
#' Factors match by label. Labelled columns from the haven package give their
#' values, and those declared missing abstain. Results give answers in the type
#' that they came in.
#'
#' Answers sort by factor levels in their order, numbers by value, and text in
#' the C locale. With `ties = "first"`, the answer that sorts first wins a tie.
#'
#' @section What is checked:
#' A failed call is no vote. Text such as `API_ERROR`, `Error: 429 ...`,
#' `timeout`, `null` or `N/A` abstains, with a message. Such a word is a class
#' if it is ever gold or has its counterpart, as `error` has in `no_error`.
#' Among open answers, a plain word abstains once it is a tenth of some voter's
#' votes. Where the data could mean two things, the call stops and asks:
#'
#' * Most voters give such a word, among classes that are no usual verdicts.
#'   Pass `abstain` or `classes`.
#' * Voters give an answer five times or more that is never gold and no usual
#'   verdict, such as a refusal, or -1 beside 0 and 1. Pass `abstain` or
#'   `classes`.
#' * Over a tenth of the gold is a value that no voter gives, such as `TBD`.
#'   Pass `abstain`, which leaves those items unlabelled, or `classes`.
#' * A code such as -1, -99 or 999 is off the scale of the other numbers. Pass
#'   `abstain`.
#' * The answers are probabilities, or ratings finer than 0 to 10. Pass `scale`.
#' * Gold or a voter writes a class otherwise than the others, or one class
#'   reads like a slip for another. Correct it, or pass `classes`.
#' * Gold or a voter often writes open answers otherwise, as `417.0` for `417`.
#'   Use [cluster_answers()], or pass `open = TRUE`.
#'
#' A failure that is written as an ordinary answer, such as 0 on a scale from 0,
#' can't be noticed. New votes in [predict()][predict.voteworth_fit] are read as
#' the fit's were, and none of these checks stops them.
#'
#' @section Scores:
#' With `scale = "score"`, answers and gold are numbers: ratings, metric values,
#' rewards or probabilities. Each voter may have its own scale, and it may run
#' backwards. Text is read as a number, with a decimal point or comma. A comma
#' that could also mark thousands, as in `1,000`, is an error unless other
#' values settle it. So are infinite values and words that mark no failure,
#' unless `abstain` lists them. A voter whose score never varies is left out,
#' with a warning.
#'
#' The readers of logs give a judge's verdict as `answer` and its number as
#' `score`, and that column is then taken; gold such as `"pass"` and `"fail"`
#' counts as 1 and 0. Bound vitals tasks vote with their scores, unless their
#' results are numbers.
#'
#' @section Slices:
#' A slice is the items that share a value of an item column, such as the system
#' whose output is judged. Its spellings are merged as those of a class are.
#' Functions with a `by` argument give their rows once for each slice. The
#' columns of a [dplyr::group_by()] are the default `by`; a function without
#' slices warns that it pools them.
#'
#' @section Labels:
#' Where only some items have gold, every figure from it must stand for all
#' items. So the panel records how the labelled ones were drawn, and each label
#' is weighted by the number of items that it stands for.
#'
#' A **stratum** is a set of items that all had the same chance of a label. By
#' default the strata are the values of those item columns over which the labels
#' are clearly uneven, as after `sample_items(by = )`. Within the strata,
#' `labelled` says how items were chosen.
#'
#' * `"at_random"` is the default if the votes bear it out. If the labelled
#'   items clearly differ from the others in their votes, figures from gold are
#'   `NA` until you say how they were chosen. The votes can't show which of the
#'   other two ways it was, and the wrong correction is as biased as none.
#' * `"by_votes"`: disputed or flagged items were labelled more often. The
#'   strata are then cut further, where the votes show that the chance of a
#'   label changes.
#' * `"by_gold"`: so many items of each true class were labelled. The share of
#'   each class is then solved from the votes on all items, and the intervals
#'   carry its uncertainty. With weak voters there is no answer, and figures are
#'   `NA`.
#'
#' Strata without labels leave no figure for the whole panel, once they hold
#' over 1% of its items; [sample_items()] draws from them first. A choice that
#' neither the votes nor an item column show can't be noticed or corrected. To
#' describe the labelled items alone, keep only their rows.
#'
#' @param data A long data frame with a row for each vote, a wide one with a
#'   column for each voter, a matrix of items by voters whose dimnames name
#'   them, or the result of `vitals::vitals_bind()`. A panel may be given too,
#'   with no further argument but `strata` and `labelled`. A lazy table comes
#'   back as one that remembers the arguments; see [voteworth-databases].
#' @param voters The voters' columns of a wide data frame, in
#'   [tidyselect][tidyselect::language] syntax.
#' @param item,voter,answer Columns of a data frame, bare or as strings. `item`
#'   and `voter` may be several. Any role that you don't give is found by the
#'   names that [read_votes()] lists, and a message says what was taken for
#'   what. A wide table needs no `item`.
#' @param gold,group The right answer where it is known, and the set of items
#'   that an item is not independent of (one query, one document). Columns of a
#'   data frame, or `NULL` for none. For a matrix, vectors in the order of the
#'   items or named by them. Intervals resample whole groups; the subjects of a
#'   benchmark are not groups.
#' @param source The model behind each voter: a column of a long data frame, a
#'   vector named by voter or, for a wide data frame or a matrix, a vector in
#'   the voters' order. A voter without one is its own source.
#' @param abstain A vector of further values that mean no vote, such as `-1`.
#'   `NA` says that only missing values do, and that no word or code marks a
#'   failure.
#' @param classes A vector of all classes, including any that nobody chose.
#' @param open `TRUE` for an open panel and `FALSE` for a closed one. By default
#'   it is closed if `classes` is given or it has at most 26 distinct answers.
#' @param repeats A string: what a voter's further rows for one item are.
#'   * `"error"`: a mistake.
#'   * `"first"`, `"last"`: retries, of which the first or last vote counts.
#'   * `"agree"`: checks, so that votes that differ abstain. Use it for a judge
#'     asked in both orders, with its verdicts flipped back first.
#'   * `"voters"`: samples, each a voter of its own, all of one source.
#' @param scale A string: `"class"` for answers that are equal or not, or
#'   `"score"` for numbers. By default they are classes, and numbers that look
#'   like scores are an error.
#' @param item_data Item columns, for `by`. For a matrix, a data frame with a
#'   row for each item. A data frame keeps every column that has one value for
#'   each item; name some, in tidyselect syntax, to insist that they do.
#' @param gold_from A character vector of voters who are the reference raters.
#'   They leave the panel, and their plurality or mean score is gold. Where they
#'   are tied, they take turns to give it, so that hard items count too.
#'   [voter_metrics()] reports them beside the other voters.
#' @param shown_first For pairwise verdicts, the column of a long data frame
#'   that holds the answer whose candidate was shown first. [voter_metrics()]
#'   then measures position bias, from all rows before `repeats` settles them.
#' @param strata The item columns within whose values the labels were drawn, in
#'   tidyselect syntax. `NULL` finds them, and `character()` says that there are
#'   none.
#' @param labelled A string that says how the labelled items were chosen within
#'   the strata: `"at_random"`, `"by_votes"` or `"by_gold"`. `NULL` takes them
#'   from a column `labelled` that holds one of these, which [read_votes()]
#'   adds for labels from [review_items()]. Otherwise they are taken to be
#'   random if the votes bear that out.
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
                       ),
                       scale = c("class", "score"), item_data,
                       gold_from = NULL, shown_first, strata = NULL,
                       labelled = NULL) {
  call <- current_env()
  if (missing(data)) stop_argument(NULL, "a data frame or matrix", "data", call)
  strata <- enquo(strata)
  if (!is.null(labelled)) labelled <- match_choice(labelled, label_ways)
  if (is_panel(data)) {
    given <- setdiff(names(match.call())[-1], "data")
    return(redesign_panel(data, given, strata, labelled, call))
  }
  roles <- list(
    voters = enquo(voters), item = enquo(item), voter = enquo(voter),
    answer = enquo(answer), gold = enquo(gold), source = enquo(source),
    group = enquo(group), item_data = enquo(item_data),
    shown_first = enquo(shown_first)
  )
  roles <- Filter(Negate(quo_is_missing), roles)
  repeats <- match_choice(repeats, eval(formals()$repeats))
  scale_given <- !missing(scale)
  scale <- match_choice(scale, c("class", "score"))
  rules <- encoding_rules(abstain, classes, open, repeats, scale)
  rules$scale_given <- scale_given
  check_encoding(rules, roles, call)
  check_gold_from(gold_from, roles, call)
  if (inherits(data, "tbl_lazy")) {
    return(tell_lazy(data, roles, rules, gold_from, strata, labelled, call))
  }
  if (is.data.frame(data) && !quo_is_null(strata)) {
    roles$item_data <- quo(c(!!roles$item_data, !!strata))
  }
  if (is.data.frame(data)) roles$raters <- raters_role(gold_from)
  panel <- build_panel(data, roles, rules, call)
  if (!is.null(gold_from)) panel <- gold_from_raters(panel, gold_from, call)
  if (scale == "score") panel <- drop_constant_voters(panel)
  settle_design(panel, strata_columns(panel, strata, call), labelled, call)
}

raters_role <- function(gold_from) if (!is.null(gold_from)) quo(!!gold_from)

# A panel can be told how its labels were drawn, and nothing else.
redesign_panel <- function(panel, given, strata, labelled, call) {
  if (!all(given %in% c("strata", "labelled"))) {
    stop_voteworth(
      c(
        "{.arg data} is a panel already, and can't be encoded again.",
        i = "Pass {.code as.data.frame(data)} instead."
      ),
      "argument",
      call = call
    )
  }
  if (length(given) == 0) {
    return(as_panel(panel, call, sliced = TRUE))
  }
  panel <- suppressMessages(as_panel(panel, call, sliced = TRUE))
  told <- panel$design$told
  strata <- strata_columns(panel, strata, call) %||% told$strata
  settle_design(panel, strata, labelled %||% told$labelled, call)
}

strata_columns <- function(panel, strata, call) {
  if (quo_is_null(strata)) {
    return(NULL)
  }
  columns <- panel$item_data %||% data.frame()
  names(select_columns(columns, list(strata = strata), "strata", call))
}

check_encoding <- function(rules, roles, call) {
  classes <- rules$classes
  check_values(rules$abstain, "abstain", call)
  check_values(classes, "classes", call)
  if (anyNA(clean_label(classes))) {
    stop_argument(classes, "free of missing values", "classes", call)
  }
  if (!is.null(rules$open)) check_flag(rules$open, "open", call)
  if (isTRUE(rules$open) && !is.null(classes)) {
    stop_voteworth(
      "An open panel can't have {.arg classes}.", "argument",
      call = call
    )
  }
  if (rules$scale == "score") {
    given <- Filter(Negate(is.null), c(rules, roles))
    refuse_roles(given, c("classes", "open", "shown_first"), "scores", call)
  }
}

check_gold_from <- function(gold_from, roles, call) {
  if (is.null(gold_from)) {
    return(invisible())
  }
  if (!is_complete_text(gold_from)) {
    stop_argument(gold_from, "names of voters", "gold_from", call)
  }
  refuse_roles(Filter(Negate(quo_is_null), roles), "gold", "`gold_from`", call)
}
