# The panel with gold on these items alone.
with_gold_on <- function(panel, items) {
  gold <- replace(panel$gold, setdiff(seq_along(panel$gold), items), NA)
  panel["gold"] <- list(if (length(items) > 0) gold)
  panel
}

# A panel's votes as a matrix of text, and its gold.
text_votes <- function(panel) {
  rows <- as.data.frame(panel)
  votes <- matrix(
    NA_character_, length(panel$items), length(panel$voters),
    dimnames = list(panel$items, panel$voters)
  )
  at <- cbind(match(rows$item, panel$items), match(rows$voter, panel$voters))
  votes[at] <- as.character(rows$answer)
  votes
}

text_gold <- function(panel) as.character(panel$answers[panel$gold])

# The decisions on the other items of a fit that saw the first `n_gold` labels,
# with whether each is `right`.
decide_rest <- function(panel, n_gold, method = "auto") {
  fit <- fit_vote(with_gold_on(panel, seq_len(n_gold)), method)
  decided <- predict(fit, panel)
  decided$right <- (as.character(decided$answer) == text_gold(panel)) %in% TRUE
  decided[seq_along(panel$items) > n_gold, ]
}

rest_accuracy <- function(panel, n_gold, method = "auto") {
  mean(decide_rest(panel, n_gold, method)$right)
}

# Six voters at 55% who copy one answer, and four independent ones at 70%.
bloc_of_six <- function(n_items, n_classes = 10, copy = 1) {
  simulate_panel(
    n_items, rep(c(0.55, 0.7), c(6, 4)),
    source = c(rep("bloc", 6), letters[1:4]), n_classes = n_classes, copy = copy
  )
}

class_methods <- setdiff(names(vote_methods), "mean")
