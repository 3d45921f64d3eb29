# What compare_votes() sets beside the fitted methods. Each `score` function
# gives the `credit` of the scored items in each repeat, and may give a `note`.

score_hindsight_voter <- function(panel, items, folds, ties) {
  scored <- panel
  scored$gold[-items] <- NA
  weights <- fit_parameters(scored, "best_voter")$weight
  answer <- run_core(core_decide, panel, weighted_rule(panel, weights))$answer
  right <- answer[items] == panel$gold[items]
  list(
    credit = rep(as.double(!is.na(right) & right), length(folds)),
    note = paste0(
      "Picked in hindsight, so too high: ",
      first_few(panel$voters[weights > 0]), "."
    )
  )
}

score_commonest_class <- function(panel, items, folds, ties) {
  credit_in <- function(fold_of) {
    credit <- numeric(length(items))
    for (fold in unique(fold_of[items])) {
      counts <- tabulate(panel$gold[fold_of != fold], length(panel$answers))
      commonest <- which(counts == max(counts))
      if (ties == "first") commonest <- commonest[1]
      own <- fold_of[items] == fold
      credit[own] <- (panel$gold[items[own]] %in% commonest) / length(commonest)
    }
    credit
  }
  list(credit = unlist(lapply(folds, credit_in)))
}

yardsticks <- list(
  hindsight_voter = list(
    label = "Voter picked in hindsight", score = score_hindsight_voter
  ),
  commonest_class = list(
    label = "Always the commonest class", score = score_commonest_class,
    needs = "gold"
  )
)
