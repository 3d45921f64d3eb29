# Folds, and the held-out decisions of voting methods on them.

# Values that stand in place of a fold; see cross_validation.h.
always_train <- 0L
left_out <- -1L

# A fold for each item, in each of `repeats` repeats. A group stays together,
# its unlabelled items included. Other unlabelled items always train.
# `shuffle(n)` orders the units. Classes are not dealt evenly: held-out gold
# would then shape the training set, and lift a fit on pure noise above chance.
make_folds <- function(panel, folds, repeats, shuffle = sample.int) {
  unit <- item_units(panel, seq_along(panel$items))
  labelled <- sort(unique(unit[labelled_items(panel)]))
  lapply(seq_len(repeats), function(version) {
    fold <- rep(always_train, max(unit))
    dealt <- labelled[shuffle(length(labelled))]
    fold[dealt] <- rep_len(seq_len(folds), length(dealt))
    fold[unit]
  })
}

# A shuffle that draws no random numbers, and keeps classes that come in turn
# from filling a fold each.
fixed_shuffle <- function(n) {
  prime <- 1000003
  order((seq_len(n)^2 %% prime * 618033) %% prime)
}

# The items at odd positions train and those at even ones test.
alternate_folds <- function(panel) {
  fold <- rep_len(c(always_train, 1L), length(panel$items))
  fold[is.na(panel$gold)] <- left_out
  if (any(panel$group[fold == always_train] %in% panel$group[fold == 1])) {
    warn_voteworth(
      c(
        "The alternate split trains and tests on items of the same groups, so
        fitted methods score too well.",
        i = "Use {.code split = \"cv\"}, which keeps groups together."
      ),
      "split_groups"
    )
  }
  list(fold)
}

# From this many labels on, training on a fifth fewer makes no difference, and
# neither does the luck of the folds.
many_labels <- 2000

default_folds <- function(panel) {
  if (length(labelled_items(panel)) < many_labels) 10L else 5L
}

# Repeats average out the luck of the folds, which fades as labels grow.
default_repeats <- function(panel) {
  min(5, ceiling(many_labels / length(labelled_items(panel))))
}

# The held-out labelled `items`, and arrays of them by repeats by methods: the
# `answer`, its `confidence`, and its `credit` with ties split.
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
