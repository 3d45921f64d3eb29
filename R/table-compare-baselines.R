# What compare_votes() sets beside the fitted methods. Each `score` function
# gives the `credit` of the scored items in each repeat, and may give a `note`.

score_hindsight_voter <- function(panel, items, n_repeats) {
  scored <- panel
  scored$gold[-items] <- NA
  weights <- fit_parameters(scored, "best_voter")$weight
  answer <- run_core(core_decide, panel, weighted_rule(panel, weights))$answer
  right <- answer[items] == panel$gold[items]
  list(
    credit = rep(as.double(!is.na(right) & right), n_repeats),
    note = paste0(
      "Picked in hindsight, so too high: ",
      first_few(panel$voters[weights > 0]), "."
    )
  )
}

# Picked fold by fold, the class would score far below its share on a balanced
# panel, as the one that leads in training trails in the test.
score_commonest_class <- function(panel, items, n_repeats) {
  commonest <- which.max(tabulate(panel$gold[items]))
  list(
    credit = rep(as.double(panel$gold[items] == commonest), n_repeats),
    note = paste0(
      "The commonest among the scored items: ",
      first_few(as_label(panel$answers[commonest])), "."
    )
  )
}

yardsticks <- list(
  hindsight_voter = list(
    label = "Voter picked in hindsight", score = score_hindsight_voter
  ),
  commonest_class = list(
    label = "Commonest class in hindsight", score = score_commonest_class
  )
)
