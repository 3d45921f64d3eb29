# What compare_votes() sets beside the fitted methods. Each `score` function
# gives the `credit` of the scored items in each repeat, and may give a `note`.

score_hindsight_voter <- function(panel, items, n_repeats) {
  scored <- take_items(panel, items)
  rule <- fit_rule(scored, "best_voter")
  note <- paste0(
    "Picked in hindsight, so too high: ",
    first_few(panel$voters[rule$parameters$weight != 0]), "."
  )
  c(lapply(assess_rule(scored, rule), rep, n_repeats), note = note)
}

# What cross_validate() would give for each item.
assess_rule <- function(panel, rule) {
  UseMethod("assess_rule", answer_kind(panel))
}

assess_rule.score <- function(panel, rule) {
  found <- estimate_scores(panel, rule)
  list(score = found$answer, credit = found$standard %|% 0)
}

assess_rule.default <- function(panel, rule) {
  list(credit = credit_match(apply_rule(panel, rule)$answer, panel$gold))
}

# Picked fold by fold, the class would score far below its share on a balanced
# panel, as the one that leads in training trails in the test.
score_commonest_class <- function(panel, items, n_repeats) {
  commonest <- commonest_gold(panel, items)
  list(
    credit = rep(as.double(panel$gold[items] == commonest), n_repeats),
    note = paste0(
      "The commonest among the scored items: ",
      first_few(as_label(panel$answers[commonest])), "."
    )
  )
}

# Their fields are those of vote_method().
baselines <- list(
  hindsight_voter = list(
    label = "Voter picked in hindsight", role = "voter", headline = TRUE,
    needs_classes = FALSE, score = score_hindsight_voter
  ),
  commonest_class = list(
    label = "Commonest class in hindsight", role = "constant", headline = TRUE,
    needs_classes = TRUE, score = score_commonest_class
  )
)

method_field <- function(methods, field) {
  unlist(lapply(c(vote_methods, baselines)[methods], `[[`, field), FALSE, FALSE)
}

# Whether each method picks a voter from the training items.
picks_voter <- function(methods) {
  methods %in% names(vote_methods) & method_field(methods, "role") == "voter"
}
