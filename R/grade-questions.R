#' A panel for each criterion
#'
#' A rubric's criteria are separate questions: a judge that is good at one may
#' be poor at another. `split()` gives a panel for each, to audit, fit or run on
#' its own. [estimate_mean()] and its relatives do the same with `within`.
#'
#' Each part keeps its items' gold, groups and item columns, and how the labels
#' were drawn. It leaves out the voters and classes that only other parts have.
#'
#' @param x A panel from [vote_panel()].
#' @param f A character vector of item columns.
#' @param drop Not used: a value without items never gets a panel.
#' @param ... Must be empty.
#'
#' @return A list of panels, named by the values of `f`, which are joined by
#'   commas.
#' @export
#' @examples
#' set.seed(1)
#' criterion <- rep(c("fluent", "true"), each = 200)
#' right <- rbinom(400, 1, 0.6)
#' skill <- ifelse(criterion == "fluent", 0.9, 0.65)
#' panel <- vote_panel(
#'   replicate(3, ifelse(runif(400) < skill, right, 1 - right)),
#'   gold = right, item_data = data.frame(criterion)
#' )
#' lapply(split(panel, "criterion"), fit_vote)
split.voteworth_panel <- function(x, f, drop = FALSE, ...) {
  check_no_dots()
  with_argument_class(check_required(f))
  panel <- as_panel(x, sliced = TRUE)
  if (length(f) == 0) stop_argument(f, "names of columns", "f", current_env())
  questions <- panel_questions(panel, f, "f")
  set_names(questions$panels, key_names(questions$keys))
}

# The `keys` of the questions that these item columns define, and their
# `panels`. Without columns the panel is the one question.
panel_questions <- function(panel, within, arg = "within",
                            call = caller_env()) {
  if (length(within) == 0) {
    return(list(keys = tibble(.rows = 1), panels = list(panel)))
  }
  item_columns(panel, within, arg, call)
  questions <- panel_slices(panel, within, call)
  by <- setdiff(panel$by, within)
  panel["by"] <- list(if (length(by) > 0) by)
  panels <- lapply(questions$items, \(at) trim_panel(take_items(panel, at)))
  list(keys = questions$keys, panels = panels)
}

# A part of a panel, without the voters and answers that tell nothing in it.
trim_panel <- function(panel) {
  voting <- voter_records(panel)$n_votes > 0
  if (any(voting)) panel <- keep_voters(panel, panel$voters[voting])
  trim_answers(panel)
}

trim_answers <- function(panel) UseMethod("trim_answers", answer_kind(panel))

trim_answers.default <- function(panel) panel

trim_answers.score <- function(panel) {
  if (all(voter_records(panel)$varies)) {
    return(panel)
  }
  drop_constant_voters(with_constant_voters(panel))
}

trim_answers.closed <- function(panel) {
  given <- c(list_votes(panel)$answer, panel$gold)
  used <- which(tabulate(given, length(panel$answers)) > 0)
  # Raters and orders hold codes of the classes too.
  if (length(used) < 2 || !is.null(panel$raters) || !is.null(panel$orders)) {
    return(panel)
  }
  codes <- match(seq_along(panel$answers), used)
  recode_answers(panel, codes, panel$answers[used])
}

# The entrance of the functions that take `by` and `within`.
as_graded_panel <- function(panel, by, within, call = caller_env()) {
  if (!is.null(by) && !is_complete_text(by)) {
    stop_argument(by, "names of columns", "by", call)
  }
  named <- if (!is.null(by)) c(by, if (is.character(within)) within)
  panel <- as_panel(panel, call, sliced = TRUE, by = named)
  panel["by"] <- list(setdiff(by %||% panel$by, within))
  panel
}

# The results that `analyse(panel)` gives on each question, as one.
over_questions <- function(panel, within, analyse, call = caller_env()) {
  questions <- panel_questions(panel, within, call = call)
  join_questions(lapply(questions$panels, analyse), questions, within, call)
}

# Of the tables' attributes, those without a rule for joining are the first's.
join_questions <- function(tables, questions, within, call = caller_env()) {
  if (length(within) == 0) {
    return(tables[[1]])
  }
  rows <- with_slice_keys(
    vctrs::vec_rbind(!!!lapply(tables, bare_table)), questions,
    rep(seq_along(tables), vctrs::list_sizes(tables)), call
  )
  kept <- attributes(tables[[1]])
  kept[c("names", "row.names", "class")] <- NULL
  for (name in intersect(names(kept), names(question_joins))) {
    kept[[name]] <- question_joins[[name]](lapply(tables, attr, name), rows)
  }
  tibble::new_tibble(
    rows, !!!kept,
    within = unique(within), class = class(tables[[1]])[1]
  )
}

question_joins <- list(
  is_share = function(each, rows) all(unlist(each)),
  measure = function(each, rows) {
    if (length(unique(each)) == 1) each[[1]] else "Mean score"
  },
  leaderboard = function(each, rows) {
    slices <- vctrs::vec_rbind(!!!lapply(each, `[[`, "slices"))
    list(columns = hash_columns(rows), slices = slices)
  }
)

# A result without its class and attributes.
bare_table <- function(table) {
  vctrs::new_data_frame(as.list(table)[names(table)])
}

# Tells whether a result is still as it was made.
hash_columns <- function(table) hash(as.list(table)[names(table)])
