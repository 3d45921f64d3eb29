# The held-out decisions of voting methods.

# The held-out labelled `items`, and arrays of them by repeats by methods: the
# `answer`, its `confidence`, and its `credit` with ties split. On scores, the
# predicted `score`, and as `credit` its standard form; see credit.h.
cross_validate <- function(panel, methods, folds) {
  items <- which(folds[[1]] > 0 & !is.na(panel$gold))
  held_out <- run_core(
    core_cross_validate, as_evidence(panel), methods, folds, items,
    task = "Cross-validating"
  )
  shape <- c(length(items), length(folds), length(methods))
  c(
    list(items = items),
    lapply(held_out, array, dim = shape, dimnames = list(NULL, NULL, methods))
  )
}

# The majority's credit on each labelled item, ties split.
majority_credit <- function(panel) {
  as.vector(cross_validate(panel, "majority", single_fold(panel))$credit)
}
