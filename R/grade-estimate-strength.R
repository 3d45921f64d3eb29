#' Which system wins its battles?
#'
#' Ranks systems from battles, in which two of them answer one prompt and judges
#' say which answer is better. Win rates misrank them, as strong systems meet
#' strong ones, so each gets a Bradley-Terry strength: the difference of two
#' strengths is the log-odds that one beats the other, with a tie as half a win.
#' Gold on a random sample of the battles removes the judges' bias.
#' `vignette("battles")` works through an example, and gives the accuracy that
#' was measured on real battles.
#'
#' @section Estimators:
#' * `"vote"`: the judges' own strengths, from each battle's mean vote. They
#'   carry the judges' bias, so they have no interval and no range of ranks. If
#'   the verdicts are people's, copy them to a column `gold`.
#' * `"gold"`: the maximum likelihood strengths of the labels alone.
#' * `"corrected"`, **the one to publish**: those of the labels, less the luck
#'   of which battles were labelled. The judges show that luck, as the
#'   difference between their strengths on the labelled battles and on all. The
#'   labels decide how far each judge is trusted, without the battle's own
#'   group. Firth's method removes the bias that few labels add. The estimate
#'   doesn't depend on the judges being fair to any system. **On battles the
#'   judges add little to it**, so plan for as many labels as without them.
#' * `"pooled"`: the corrected strengths, moved towards a line in the judges' by
#'   as much as the systems seem to follow one. It is much closer to the truth
#'   from few labels. Its interval is the corrected one, stretched to hold the
#'   estimate. For a system without labels both are only a forecast. With fewer
#'   than four systems, or a label on every battle, it is `"corrected"`.
#'
#' Intervals are sandwich ones, with groups as units, and labels are weighted as
#' the panel says they were drawn. Some pairs of systems may have more than
#' their share of the labels, as after [sample_items()].
#'
#' @section Sides and orders:
#' Which side a system is listed on changes nothing. A battle counts once,
#' however many verdicts it has. If the judges saw both orders as two items,
#' those become one battle: they are known by having the same group, systems and
#' `turn`, in a panel where nearly all such repeats come in both orders. Items
#' that lack a system, or have one on both sides, are left out.
#'
#' @section What battles can't show:
#' Systems that no chain of battles connects are not compared. The result then
#' has a column `set`, and each set has its own mean of 0 and its own ranks. If
#' only the labelled battles fall apart, the systems outside their largest set
#' get `NA` for `"gold"` and `"corrected"`, and the mean is that of the others.
#'
#' No strength is too high for a system that never lost or tied. It gets a
#' finite one by Firth's method, and `upper` is `Inf`. One that never won has a
#' `lower` of `-Inf`.
#'
#' @inheritParams estimate_mean
#' @param panel A panel from [vote_panel()], or anything that it accepts. Each
#'   item is a battle, and its answers say who won. Scores must be the first
#'   system's share of the win, from 0 to 1.
#' @param between A character vector of the two item columns that name the
#'   systems, of which there may be 1,000. The default is a pair such as
#'   `model_a` and `model_b`, `system_1` and `system_2`, or `left_model` and
#'   `right_model`.
#' @param value A named numeric vector with the first system's share of the win
#'   for each class, as in `c(a = 1, tie = 0.5, b = 0)`. The default knows the
#'   usual spellings, such as `"A"`, `"model_a"`, `"left"`, `"A>B"`, `"tie"`,
#'   `"tie (bothbad)"` and MT-Bench's `"C"`, and the winner's name.
#' @param adjust A character vector of numeric item columns whose effect is
#'   taken out, by every estimator. Each is the first system's value minus the
#'   second's, such as the difference in length. Strengths are those of battles
#'   in which it is 0.
#' @param within A character vector of item columns whose values are separate
#'   questions, each with its own fit and its own ranks. The default is the
#'   columns of a [dplyr::group_by()].
#'
#' @return A leaderboard with the columns of [estimate_mean()], and `system` for
#'   the slice. Strengths are log-odds with mean 0. `n_items` and `n_gold` count
#'   each system's battles.
#' @references
#' Bradley and Terry (1952). Rank analysis of incomplete block designs: I. The
#' method of paired comparisons. *Biometrika* 39, 324-345.
#'
#' Firth (1993). Bias reduction of maximum likelihood estimates. *Biometrika*
#' 80, 27-38.
#' @export
#' @examples
#' # Three judges overrate "birch".
#' set.seed(1)
#' strength <- c(atlas = 0.8, birch = -0.4, cedar = 0.2, dune = -0.6)
#' pairs <- t(replicate(2000, sample(names(strength), 2)))
#' lead <- strength[pairs[, 1]] - strength[pairs[, 2]] + rlogis(2000)
#' favour <- 1.5 * ((pairs[, 1] == "birch") - (pairs[, 2] == "birch"))
#' verdict <- function(lead) unname(ifelse(lead > 0, "a", "b"))
#' panel <- vote_panel(
#'   replicate(3, verdict(lead + favour + rnorm(2000))),
#'   gold = replace(verdict(lead), sample(2000, 1700), NA),
#'   item_data = data.frame(model_a = pairs[, 1], model_b = pairs[, 2])
#' )
#' estimate_strength(panel)
estimate_strength <- function(panel, between = NULL, value = NULL,
                              adjust = NULL, within = NULL, level = 0.95) {
  check_interval(0, level)
  call <- current_env()
  named <- unlist(Filter(is.character, list(between, adjust, within)))
  panel <- as_panel(panel, call, sliced = TRUE, by = named)
  between <- check_between(panel, between, call)
  within <- within %||% setdiff(panel$by, between)
  strength_board(panel, between, value, adjust, within, level, call)
}

strength_board <- function(panel, between, value, adjust, within, level, call) {
  questions <- battle_questions(panel, between, within, call)
  tables <- lapply(questions$panels, function(panel) {
    ranked <- rank_battles(panel, between, value, adjust, call)
    strength_table(ranked, level, call)
  })
  join_questions(tables, questions, names(questions$keys), call)
}

# As panel_questions(), without the items that are no battles. If a question's
# systems fall into unconnected sets, the keys gain the column `set`.
battle_questions <- function(panel, between, within, call) {
  panel["by"] <- list(NULL)
  panel <- only_battles(panel, between, call)
  questions <- panel_questions(panel, within, call = call)
  sets <- lapply(questions$panels, function(panel) {
    sides <- battle_sides(panel, between, call)
    set <- battle_sets(sides, length(sides$systems))
    if (all(set == 1)) {
      return(list(panel))
    }
    lapply(unname(split(seq_along(set), set)), take_items, panel = panel)
  })
  if (all(lengths(sets) == 1)) {
    return(questions)
  }
  keys <- with_slice_keys(
    tibble(set = sequence(lengths(sets))), questions,
    rep(seq_along(sets), lengths(sets)), call
  )
  panels <- Map(
    \(panel, apart) structure(panel, unconnected = apart),
    unlist(sets, recursive = FALSE), rep(lengths(sets) > 1, lengths(sets))
  )
  list(keys = keys, panels = panels)
}

# Whether a leaderboard ranks sets of systems that no battles connect.
is_in_sets <- function(x) {
  !is.null(attr(x, "between")) && "set" %in% attr(x, "within")
}

# Its item columns of questions, which the sets are not.
asked_within <- function(x) {
  setdiff(attr(x, "within"), if (is_in_sets(x)) "set")
}

only_battles <- function(panel, between, call) {
  is_battle <- !is.na(battle_sides(panel, between, call)$a)
  if (!any(is_battle)) {
    stop_voteworth(
      "No item has two different systems in {first_few(between)}.",
      "no_battles",
      call = call
    )
  }
  if (!all(is_battle)) {
    inform_voteworth(
      "Left out {count_of(sum(!is_battle), 'item')} without two different
      systems.",
      "no_battle"
    )
  }
  take_items(panel, which(is_battle))
}

# The `grading` and the `figures` that mean_table() and difference_table() take.
rank_battles <- function(panel, between, value, adjust, call) {
  battles <- new_battles(panel, between, value, adjust, call)
  check_adjustable(battles$schedule, call)
  n_merged <- length(panel$items) - length(battles$items)
  if (n_merged > 0) {
    inform_voteworth(
      "{count_of(n_merged, 'battle')} came in both orders. Each counts once.",
      "both_orders"
    )
  }
  figures <- strength_figures(battles, panel)
  if (isTRUE(attr(panel, "unconnected"))) {
    apart <- "No chain of battles connects the sets, so they can't be compared."
    for (name in names(figures)) {
      figures[[name]]$note <- add_note(figures[[name]]$note, apart)
    }
    figures$vote$remark <- add_note(figures$vote$remark, apart)
  }
  n_votes <- tabulate(battles$votes$battle, length(battles$items))
  grading <- list(
    keys = tibble(system = battles$systems), n_items = per_system(battles),
    n_gold = per_system(battles, !is.na(battles$gold)),
    n_unscored = per_system(battles, n_votes == 0)
  )
  list(grading = grading, figures = figures, between = between)
}

strength_table <- function(ranked, level, call) {
  table <- mean_table(ranked$grading, ranked$figures, level, call)
  structure(table, between = ranked$between)
}

check_adjustable <- function(schedule, call) {
  fixed <- open_slopes(schedule)
  if (any(fixed)) {
    stop_voteworth(
      c(
        "The effect of {first_few(colnames(schedule$z)[fixed])} can't be told
        from the strengths or the other columns of {.arg adjust}.",
        i = "Adjust for what varies among the battles of one pair of systems."
      ),
      "adjust",
      call = call
    )
  }
}
