# Every way to deal items into folds. Each gives a list with a vector for each
# repeat, which has each item's fold. A group stays together, its unlabelled
# items included. Classes are not dealt evenly: held-out gold would then shape
# the training set, and lift a fit on pure noise above chance.

# Values that stand in place of a fold; see cross_validation.h.
always_train <- 0L
left_out <- -1L

# `choose(labelled, n_units)` gives the units to deal, in order, for each
# repeat. The others always train.
deal_folds <- function(panel, n_folds, repeats, choose) {
  unit <- item_units(panel, seq_along(panel$items))
  labelled <- sort(unique(unit[labelled_items(panel)]))
  lapply(seq_len(repeats), function(version) {
    dealt <- choose(labelled, max(unit))
    fold <- rep(always_train, max(unit))
    replace(fold, dealt, rep_len(seq_len(n_folds), length(dealt)))[unit]
  })
}

# For measuring accuracy: the labelled units at random.
random_folds <- function(panel, n_folds, repeats) {
  deal_folds(panel, n_folds, repeats, function(labelled, n_units) {
    labelled[sample.int(length(labelled))]
  })
}

# For a fit, which draws no random numbers: the same in a fixed order.
fixed_folds <- function(panel, n_folds) {
  deal_folds(panel, n_folds, 1, function(labelled, n_units) {
    labelled[fixed_shuffle(length(labelled))]
  })
}

# For correcting an estimate: unlabelled units are dealt too, so that they are
# scored as the labelled ones are.
cross_fitting_folds <- function(panel, n_folds) {
  deal_folds(panel, n_folds, 1, function(labelled, n_units) {
    dealt <- fixed_shuffle(n_units)
    dealt[order(!dealt %in% labelled)]
  })
}

# For a method that learns nothing: every item is held out.
single_fold <- function(panel) list(rep(1L, length(panel$items)))

# The published split: items at odd positions train and those at even ones test.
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
