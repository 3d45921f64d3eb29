# The share of each true class, where labels were drawn by class. The votes
# given a class are then a fair sample, so the shares are those that explain the
# votes on all items. For two classes this is Rogan and Gladen's correction.

# A share that the labels leave less sure than this is no answer.
max_share_error <- 0.1

# A matrix of items by figures of the votes whose means differ between classes.
class_signs <- function(panel, call) {
  UseMethod("class_signs", answer_kind(panel))
}

class_signs.closed <- function(panel, call) {
  votes <- list_votes(panel)
  n_items <- length(panel$items)
  counts <- matrix(
    tabulate(
      votes$item + (votes$answer - 1L) * n_items,
      n_items * length(panel$answers)
    ),
    n_items
  )
  counts / pmax(rowSums(counts), 1)
}

class_signs.score <- function(panel, call) {
  if (length(unique(panel$answers[panel$gold[labelled_items(panel)]])) > 2) {
    class_signs.open(panel, call)
  }
  cbind(score_features(panel)[[1]] %|% 0)
}

class_signs.open <- function(panel, call) {
  stop_voteworth(
    c(
      "{.code labelled = \"by_gold\"} needs gold that is one of a few classes,
      or one of two scores.",
      i = "Draw items at random with {.fn sample_items}, and use their labels."
    ),
    "argument",
    call = call
  )
}

# Each item's gold as a number from 1 to the number of labelled classes.
labelled_classes <- function(panel) {
  gold <- panel$answers[panel$gold]
  match(gold, sort(unique(gold), method = "radix"))
}

# A matrix of items by classes, whose mean over the items of one true class is 1
# for that class and 0 for the others. NULL if the votes can't tell them apart.
class_membership <- function(signs, class, n_classes) {
  labelled <- which(!is.na(class))
  n <- tabulate(class, n_classes)
  if (any(n < 2)) {
    return(NULL)
  }
  means <- rowsum(signs[labelled, , drop = FALSE], class[labelled]) / n
  centre <- colMeans(means)
  axes <- svd(sweep(means, 2, centre))
  used <- seq_len(n_classes - 1)
  if (!isTRUE(all(axes$d[used] > 1e-8))) {
    return(NULL)
  }
  inverse <- axes$v[, used, drop = FALSE] %*%
    (t(axes$u[, used, drop = FALSE]) / axes$d[used])
  member <- sweep(signs, 2, centre) %*% inverse + 1 / n_classes
  miss <- member[labelled, ] - diag(n_classes)[class[labelled], ]
  weight <- (bounded_shares(colMeans(member), n / length(class)) / n)
  error <- sqrt(colSums((miss * weight[class[labelled]])^2))
  if (max(error) <= max_share_error) member
}

# A class has at least the `least` share that its labels prove.
bounded_shares <- function(shares, least) {
  spare <- pmax(shares - least, 0)
  least + (1 - sum(least)) * spare / max(sum(spare), 1e-12)
}

# Whether the votes give a class often, or gold has only one, and it has no
# label to say how often it is true.
lacks_class <- function(panel, class) {
  if (max(class, na.rm = TRUE) < 2) {
    return(TRUE)
  }
  has_classes(panel) &&
    mean(!majority_vote(panel)$answer %in% panel$gold) > min_label_excess
}
