# The rows of check_drift(), before their p-values are adjusted.

drift_rows <- function(check, voter, before, after, p_value, class = NA,
                       note = NA_character_) {
  vctrs::data_frame(
    check = check, voter = as.character(voter), class = as.character(class),
    before = unname(before), after = unname(after), p_value = unname(p_value),
    note = note
  )
}

# A row for each of `voters`, from a pair of matrices of items by voters.
mean_rows <- function(check, voters, values, groups) {
  means <- lapply(values, function(x) apply(x, 2, mean_defined))
  p_values <- vapply(seq_along(voters), function(at) {
    column <- lapply(values, function(x) x[, at, drop = FALSE])
    shift_p_value(measure_shift(column, groups))
  }, 1)
  drift_rows(check, voters, means[[1]], means[[2]], p_values)
}

# As mean_rows(), for `value(votes, panel)` of each vote, and `otherwise`
# without one. It takes a few voters at a time, as a sparse panel has many.
voter_mean_rows <- function(check, samples, value, otherwise) {
  voters <- samples[[1]]$voters
  votes <- lapply(samples, list_votes)
  parts <- split(seq_along(voters), (seq_along(voters) - 1) %/% 50)
  vctrs::vec_rbind(!!!unname(lapply(parts, function(at) {
    values <- Map(function(panel, own) {
      own <- vctrs::vec_slice(own, own$voter %in% at)
      x <- matrix(otherwise, length(panel$items), length(at))
      if (!is.null(panel$n_asked)) x[outer(panel$n_asked, at, `<`)] <- NA
      replace(x, cbind(own$item, match(own$voter, at)), value(own, panel))
    }, samples, votes)
    mean_rows(check, voters[at], values, lapply(samples, `[[`, "group"))
  })))
}

abstention_rows <- function(samples) {
  voter_mean_rows("abstention", samples, function(votes, panel) 0, 1)
}
