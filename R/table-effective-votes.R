#' How many independent votes is a panel worth?
#'
#' Gives the number of independent voters whose average would be as steady as
#' that of the panel's \eqn{m} dependent ones.
#'
#' @details
#' Every method is Kish's formula,
#' \deqn{m_{eff} = \frac{m}{1 + (m - 1) r},}{m / (1 + (m - 1) r),}
#' with its own dependence \eqn{r}, a mean over pairs of voters:
#'
#' * `"error"` (needs gold): the correlation `phi` of their errors (Kohli,
#'   2026). This is the figure to report. It can exceed \eqn{m}, when the
#'   voters' errors are negatively correlated.
#' * `"conditional"` (needs gold and a closed panel): the same, with errors
#'   centred within each gold class. Where it is well above `"error"`, the
#'   voters share a lean towards some classes more than mistakes on particular
#'   items.
#' * `"agreement"`: the share of items on which they give the same answer. It
#'   mixes up skill and dependence: ten independent binary voters get 1.6 at 70%
#'   accuracy, and 1.2 at 90%.
#' * `"correctness"` (needs gold): `"agreement"` on right and wrong in place of
#'   the answers.
#' * `"deviation"`: `"error"` with the plurality in place of gold. It can't see
#'   errors that the majority shares. A voter is part of the plurality that it
#'   is compared with, so on small panels it would often exceed \eqn{m}. It is
#'   then `NA`.
#'
#' Without gold, read `"agreement"` to `"deviation"` as a rough range and not as
#' bounds. About 100 random labels settle the matter.
#'
#' Pairs whose figure is undefined are left out. In the methods that use `phi`,
#' so is a voter who has no defined pair.
#'
#' @section Scores:
#' A voter's error is its residual from a straight line on gold, so its scale
#' and its bias don't matter. `"error"` takes the correlation of two voters'
#' errors, and `"agreement"` that of their scores. The other methods are
#' refused. Noise in gold is part of every voter's error, and lowers `"error"`.
#'
#' A scale may run backwards, so each voter is first turned: for `"error"` to
#' rise with gold, and for `"agreement"` to rise with the others. Where the
#' labels are too few to show which way a voter runs, and its correlation with
#' the others does show it, the others decide.
#'
#' @section Intervals:
#' Items are resampled with replacement, or whole groups where the panel has
#' them; call [set.seed()] to repeat a result. The interval has the width of the
#' resamples' central quantiles and is centred on the estimate, both on the
#' scale of Fisher's transformation of \eqn{r}. It describes these voters on new
#' items, not other voters. `vignette("reading-an-audit")` gives its coverage.
#'
#' On scores, a resample adds up the effects of the items or groups that it
#' draws. One's effect is how much \eqn{r} changes without it (the jackknife).
#' On classes against gold, one made-up item on which all voters are wrong adds
#' to the width, and fades as real ones occur.
#'
#' Weighted labels (see `strata` and `labelled` in [vote_panel()]) get the
#' variance that their design gives such effects. Past 20,000 items or groups,
#' a random part of them is resampled, and its spread is scaled to the whole.
#'
#' @inheritParams shared_errors
#' @param method A character vector of the methods below. By default
#'   `"agreement"`, `"deviation"` (not on scores) and, with gold, `"error"`.
#' @param resamples A whole number: the bootstrap resamples, or 0 for no
#'   interval.
#' @param level A number: the confidence level.
#' @param by A character vector that names item columns, kept by `item_data` in
#'   [vote_panel()]. Each slice of the items is analysed on its own. The default
#'   is the columns of a `dplyr::group_by()`, if any.
#'
#' @return A tibble with the columns of `by`, and a row for each slice and
#'   method:
#' * `method`, `estimate`, and the interval from `lower` to `upper`.
#' * `dependence`: \eqn{r}.
#' * `n_voters`, `n_items`: what the figure rests on.
#' * `ceiling`: \eqn{1 / r}, which more voters of the kind would approach.
#' * `note`: why a figure is `NA`, or what to mind.
#' @references Kohli (2026), <https://arxiv.org/abs/2605.29800>.
#' @seealso [voteworth-databases] for votes in a database.
#' @export
#' @examples
#' set.seed(1)
#' effective_votes(ten_voters)
#'
#' # Good voters agree, so by agreement even independent ones look dependent.
#' independent <- simulate_panel(2000, accuracy = rep(0.7, 10))
#' effective_votes(independent, c("agreement", "error"))
effective_votes <- function(panel, method = NULL, resamples = 1000,
                            level = 0.95, by = NULL) {
  check_interval(resamples, level)
  from_gold <- dependence_methods$method[dependence_methods$against == "gold"]
  labels <- is.null(method) || any(as.character(method) %in% from_gold)
  panel <- as_count_source(panel, sliced = TRUE, by = by, labels = labels)
  method <- choose_dependence(method, panel)
  wanted <- vctrs::vec_slice(
    dependence_methods, match(method, dependence_methods$method)
  )
  if (is_database(panel)) {
    rows <- over_stored_slices(panel, function(slice) {
      dependence_table(slice, wanted, 0, level)
    })
    if (resamples > 0) rows <- note_no_interval(rows)
    by <- unname(panel$by)
    return(new_result(rows, "effective_votes", level = level, by = by))
  }
  uses_gold <- "gold" %in% wanted$against && has_gold(panel)
  rows <- over_slices(panel, by, function(slice) {
    dependence_table(slice, wanted, resamples, level)
  })
  if (resamples > 0) {
    warn_few_groups(panel, if (uses_gold) "gold" else "majority")
  }
  new_result(rows, "effective_votes", level = level, by = by %||% panel$by)
}

choose_dependence <- function(method, panel, call = caller_env()) {
  usual <- c("agreement", "deviation", if (has_gold(panel)) "error")
  possible <- answer_kind(panel)$dependence
  method <- match_choice(
    method %||% intersect(usual, possible), dependence_methods$method,
    multiple = TRUE, arg = "method", call = call
  )
  if (!all(method %in% possible)) {
    refuse_scores(
      panel, paste("The method", first_few(setdiff(method, possible), 1)),
      "Use {.code effective_votes(panel, c(\"agreement\", \"error\"))}.", call
    )
  }
  method
}

dependence_table <- function(panel, wanted, resamples, level) {
  # Methods with one reference share its counts and its resamples.
  batches <- vctrs::vec_split(wanted, wanted[c("against", "by_class")])$val
  rows <- vctrs::vec_rbind(
    !!!lapply(batches, estimate_dependence, panel, resamples, level)
  )
  vctrs::vec_slice(rows, match(wanted$method, rows$method))
}

dependence_methods <- data.frame(
  method = c("agreement", "correctness", "error", "conditional", "deviation"),
  against = c("majority", "gold", "gold", "gold", "majority"),
  measure = c("agreement", "correctness", "phi", "phi", "phi"),
  by_class = c(FALSE, FALSE, FALSE, TRUE, FALSE)
)

estimate_dependence <- function(batch, panel, resamples, level) {
  against <- batch$against[1]
  by_class <- batch$by_class[1]
  obstacle <- c(
    if (against == "gold") no_label_reason(panel),
    if (by_class && !has_classes(panel)) "Needs a closed panel."
  )
  if (length(obstacle) > 0) {
    counted <- has_gold(panel) && !is.null(label_gap(panel))
    n_items <- if (counted) vote_coverage(panel, against)$n_items else NA
    return(dependence_row(batch$method, NA_real_, NA, n_items, obstacle[1]))
  }
  counts <- if (!by_class) pair_counts(panel, against)
  values <- lapply(set_names(batch$measure), function(measure) {
    if (by_class) conditional_phi(panel) else pair_values(counts, measure)
  })
  present <- vote_coverage(panel, against)
  plan <- draws <- NULL
  if (resamples > 0 && length(panel$voters) > 1) {
    plan <- pair_plan(panel, against, resamples, level)
    draws <- resample_pair_means(panel, against, counts, values, plan, by_class)
  }
  rows <- Map(function(method, measure) {
    voters <- counted_voters(panel, values[[measure]], measure, present)
    row <- summarise_pairs(
      method, values[[measure]], voters, present, draws[[measure]]$all, plan
    )
    row$note <- dependence_note(panel, row, counts)
    row
  }, batch$method, batch$measure)
  vctrs::vec_rbind(!!!unname(rows))
}

# The `n` voters that count in Kish's formula, and those `left_out` of it.
counted_voters <- function(panel, values, measure, present) {
  if (measure != "phi" || present$n_voters == 1) {
    return(list(n = present$n_voters, left_out = NULL))
  }
  pairs <- voter_pairs(length(panel$voters))
  defined <- !is.na(values)
  in_pair <- tabulate(pairs$a[defined], length(panel$voters)) +
    tabulate(pairs$b[defined], length(panel$voters)) > 0
  list(n = sum(in_pair), left_out = panel$voters[!in_pair])
}

summarise_pairs <- function(method, values, voters, present, draws, plan) {
  r <- mean_defined(values)
  m <- voters$n
  row <- dependence_row(method, r, m, present$n_items)
  # Each voter is part of the plurality, which makes deviations repel.
  is_artefact <- method == "deviation" && isTRUE(r < 0)
  if (is_artefact) row$estimate <- NA_real_
  if (is.na(row$estimate) || m == 1) {
    row$note <- first_reason(
      "One voter is one vote." = m == 1,
      "No figure: each voter sways the plurality too much. It takes gold." =
        is_artefact,
      "The errors are so negatively correlated that no finite figure fits." =
        !is.na(r),
      "No pair has a defined phi." = !is.null(voters$left_out),
      "No two voters have an item in common." = TRUE
    )
    row$note <- join_notes(row$note, left_out_note(voters$left_out))
    return(row)
  }
  if (!is.null(plan)) {
    row[c("upper", "lower")] <- as.list(
      kish(m, dependence_interval(r, m, draws, plan))
    )
  }
  row$note <- join_notes(
    estimate_notes(row, voters$left_out, present),
    if (!is.null(plan)) interval_note(row, plan)
  )
  row
}

dependence_row <- function(method, r, m, n_items, note = NA_character_) {
  vctrs::data_frame(
    method = method,
    estimate = if (isTRUE(m == 1)) 1 else kish(m, r),
    lower = NA_real_, upper = NA_real_, dependence = r,
    n_voters = as.integer(m), n_items = as_count(n_items),
    ceiling = share(1, r), note = note
  )
}

# Rounding can leave a denominator of zero slightly positive.
kish <- function(m, r) {
  inflation <- 1 + (m - 1) * r
  share(m, ifelse(inflation > 1e-9, inflation, 0))
}

left_out_note <- function(voters) {
  if (length(voters) > 0) {
    paste0("Left out, for lack of a defined phi: ", first_few(voters), ".")
  }
}

estimate_notes <- function(row, left_out, present) {
  c(
    left_out_note(left_out),
    if (present$most_votes < row$n_voters) {
      sprintf(
        "The figure is for a panel that no item had: at most %d of %d voted.",
        present$most_votes, row$n_voters
      )
    },
    if (row$dependence <= 0) "No ceiling, as the dependence is not positive."
  )
}

dependence_note <- function(panel, row, counts) {
  UseMethod("dependence_note", answer_kind(panel))
}

dependence_note.default <- function(panel, row, counts) row$note

dependence_note.score <- function(panel, row, counts) {
  if (is.na(row$dependence) && !isTRUE(row$n_voters == 1)) {
    return(paste0(
      "No pair has a correlation, which takes scores that vary on three items",
      if (row$method == "error") " whose gold varies", "."
    ))
  }
  turned <- panel$voters[counts$sign < 0]
  join_notes(
    row$note,
    if (length(turned) > 0) {
      paste0("Turned, as their scales run backwards: ", first_few(turned), ".")
    },
    if (row$method == "error") {
      "Noise in gold counts as shared error, and lowers the figure."
    }
  )
}

interval_note <- function(row, plan) {
  if (plan$n_units < 2 || !anyNA(c(row$lower, row$upper))) {
    plan_caveat(plan)
  } else if (is.na(row$lower)) {
    "No interval: too many resamples have no figure."
  } else {
    "The interval has no upper end."
  }
}
