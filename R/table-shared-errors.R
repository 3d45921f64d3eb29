#' Who errs together?
#'
#' Counts, for each pair of voters, how often they go wrong on the same item and
#' with the same answer.
#'
#' @details
#' A voter *deviates* on an item when it voted and its answer is not the
#' reference: the plurality, or with `against = "gold"` the gold. The
#' shared-error rate is
#' \deqn{rate = n_{same} / n_{both}.}{rate = n_same / n_both.}
#' With two classes there is one way to deviate, so every rate is 1: use `phi`.
#' Against the plurality, errors that the majority shares can't be seen.
#'
#' `phi` is the Pearson correlation of the two voters' 0/1 errors. `capa` (Goel
#' et al., 2025) is their agreement beyond what their accuracies \eqn{a_1, a_2}
#' would give by chance among \eqn{K} classes:
#' \deqn{capa = \frac{agreement - e}{1 - e}, \quad
#'   e = a_1 a_2 + \frac{(1 - a_1)(1 - a_2)}{K - 1}.}{capa =
#'   (agreement - e) / (1 - e), e = a1 a2 + (1 - a1)(1 - a2) / (K - 1).}
#' Both use the labelled items on which both voters voted.
#'
#' Against gold, the figures follow the design of the labels (`strata` and
#' `labelled` in [vote_panel()]). The counts stay plain, so with weights `rate`
#' is not their ratio.
#'
#' @section Scores:
#' `agreement` is the Pearson correlation of two voters' scores, and `phi` that
#' of their errors: their residuals from a straight line on gold. A voter whose
#' scale runs backwards is turned first, as [effective_votes()] describes. A
#' score is not right or wrong, so `n_both`, `n_same`, `rate` and `capa` are
#' `NA`.
#'
#' @param panel A panel from [vote_panel()], or anything that it accepts with
#'   its defaults.
#' @param against A string: `"majority"` uses all items, and `"gold"` those that
#'   have gold.
#'
#' @return A tibble with a row for each pair:
#' * `voter_a`, `voter_b`, and `same_source` (`NA` without sources).
#' * `n_items`: the items on which both voted, and `agreement`: the share of
#'   them with the same answer.
#' * `n_both`: the items on which both deviate, `n_same`: those of them with the
#'   same answer, and `rate`.
#' * Against gold, `phi` and `capa` (`NA` on an open panel).
#' * `source_a`, `source_b`, and `note`: why a figure is `NA`.
#' @references Goel et al. (2025), <https://arxiv.org/abs/2502.04313>.
#' @seealso [audit_panel()] gives the contrast between pairs within and across
#'   sources an interval.
#'   See [voteworth-databases] for votes in a database.
#' @export
#' @examples
#' pairs <- shared_errors(ten_voters, against = "gold")
#' pairs
#' tapply(pairs$rate, pairs$same_source, mean)
shared_errors <- function(panel, against = c("majority", "gold")) {
  against <- match_choice(against, c("majority", "gold"))
  panel <- as_count_source(panel, labels = against == "gold")
  if (against == "gold") require_gold(panel, "Comparing against gold")
  counts <- pair_counts(panel, against)
  pairs <- voter_pairs(length(panel$voters))
  source <- voter_sources(panel)
  agreement <- pair_values(counts, "agreement")
  plain <- counts[["plain"]] %||% counts
  columns <- list(
    voter_a = panel$voters[pairs$a],
    voter_b = panel$voters[pairs$b],
    same_source = source[pairs$a] == source[pairs$b],
    n_items = as_count(plain$common),
    agreement = agreement,
    n_both = as_count(plain$both %||% rep(NA, length(agreement))),
    n_same = as_count(plain$same %||% rep(NA, length(agreement))),
    rate = pair_values(counts, "rate")
  )
  if (against == "gold") {
    columns$phi <- pair_values(counts, "phi")
    columns$capa <- capa(counts, agreement, panel)
  }
  columns$source_a <- source[pairs$a]
  columns$source_b <- source[pairs$b]
  columns$note <- pair_notes(panel, columns, counts)
  gap <- if (against == "gold") label_gap(panel)
  if (!is.null(gap)) {
    columns[c("agreement", "rate", "phi", "capa")] <- list(NA_real_)
    columns$note <- gap_note(gap)
  }
  new_result(
    columns, "shared_errors",
    against = against, scale = if (!has_name(counts, "same")) "score"
  )
}

capa <- function(counts, agreement, panel) {
  if (!has_classes(panel)) {
    return(rep(NA_real_, length(agreement)))
  }
  miss_a <- counts$wrong_a / counts$common
  miss_b <- counts$wrong_b / counts$common
  chance <- (1 - miss_a) * (1 - miss_b) +
    miss_a * miss_b / (length(panel$answers) - 1)
  share(agreement - chance, 1 - chance)
}

pair_notes <- function(panel, columns, counts) {
  UseMethod("pair_notes", answer_kind(panel))
}

pair_notes.default <- function(panel, columns, counts) {
  reasons <- c(
    rate = "No rate: they never deviate on the same item.",
    phi = "No phi: one is always right or always wrong.",
    capa = if (panel$open) {
      "No capa: the panel is open."
    } else {
      "No capa: they can only agree."
    }
  )
  reasons <- reasons[names(reasons) %in% names(columns)]
  # A pair's note is one of a few, however many pairs there are.
  undefined <- vctrs::new_data_frame(lapply(columns[names(reasons)], is.na))
  pattern <- vctrs::vec_group_id(undefined)
  notes <- vapply(vctrs::vec_unique_loc(pattern), function(row) {
    join_notes(reasons[unlist(undefined[row, ])])
  }, "")
  replace(notes[pattern], columns$n_items == 0, "No item in common.")
}

pair_notes.score <- function(panel, columns, counts) {
  is_turned <- counts$is_turned
  reason <- first_reason(
    "No correlation: it takes scores that vary on three common items." =
      is.na(columns$agreement),
    "No phi: the gold doesn't vary, or one voter follows it exactly." =
      is.na(columns$phi %||% 0),
    "One of them is turned, as its scale runs backwards." = is_turned
  )
  lacking <- if (is.null(columns$phi)) "rate" else "rate or capa"
  add_note(
    reason[seq_along(is_turned)], paste0("Scores have no ", lacking, ".")
  )
}
