# Bradley and Terry's model: the log-odds that `a` beats `b` are the difference
# of their strengths, plus a line in the columns of `z`.
#
# A `schedule` has `a`, `b` and a row of `z` for each battle, among `n_systems`
# that chains of battles connect. Coefficients are the strengths, with mean 0,
# and then the slopes. No function here makes the matrix of battles by systems.

take_schedule <- function(schedule, at) {
  list(
    a = schedule$a[at], b = schedule$b[at], z = schedule$z[at, , drop = FALSE],
    n_systems = schedule$n_systems
  )
}

battle_odds <- function(schedule, coefficients) {
  gap <- coefficients[schedule$a] - coefficients[schedule$b]
  slopes <- coefficients[-seq_len(schedule$n_systems)]
  if (length(slopes) > 0) gap + drop(schedule$z %*% slopes) else gap
}

# The sums of `x` for each system (a row) listed before each other.
pair_sums <- function(schedule, x) {
  n <- schedule$n_systems
  matrix(sum_by(x, schedule$a + n * (schedule$b - 1L), n * n), n)
}

# The sum of `x` times what each coefficient adds to the log-odds.
battle_score <- function(schedule, x) {
  n <- schedule$n_systems
  c(
    sum_by(x, schedule$a, n) - sum_by(x, schedule$b, n),
    crossprod(schedule$z, x)
  )
}

battle_information <- function(schedule, weight) {
  met <- pair_sums(schedule, weight)
  met <- met + t(met)
  information <- diag(rowSums(met)) - met
  z <- schedule$z
  if (ncol(z) == 0) {
    return(information)
  }
  slopes <- apply(z * weight, 2, battle_score, schedule = schedule)
  across <- t(slopes[seq_len(nrow(met)), , drop = FALSE])
  cbind(rbind(information, across), slopes)
}

# Its inverse among strengths with mean 0. A slope that the battles leave open
# gets a huge variance.
inverse_information <- function(schedule, weight) {
  information <- battle_information(schedule, weight)
  n <- schedule$n_systems
  is_system <- seq_len(nrow(information)) <= n
  size <- mean(diag(information)[is_system])
  level <- tcrossprod(is_system) / n
  ridge <- diag(size * ifelse(is_system, 1e-12, 1e-9))
  chol2inv(chol(information + size * level + ridge)) - level / size
}

# The columns of `z` that the systems and the other columns already tell.
open_slopes <- function(schedule) {
  if (ncol(schedule$z) == 0) {
    return(logical())
  }
  n <- length(schedule$a)
  variance <- diag(inverse_information(schedule, rep(1, n)))
  n * variance[-seq_len(schedule$n_systems)] > 1e6
}

# Each battle's pull on its own fitted value.
leverages <- function(schedule, weight, inverse) {
  a <- schedule$a
  b <- schedule$b
  variance <- difference_variance(inverse, a, b)
  slopes <- schedule$n_systems + seq_len(ncol(schedule$z))
  if (length(slopes) > 0) {
    rows <- function(at) inverse[at, slopes, drop = FALSE]
    across <- rows(a) - rows(b)
    own <- schedule$z %*% rows(slopes)
    variance <- variance + rowSums((2 * across + own) * schedule$z)
  }
  weight * variance
}

# What weighted least squares on the schedule leaves of `x`, and its fit.
project_battles <- function(schedule, x, weight, inverse) {
  coefficients <- drop(inverse %*% battle_score(schedule, weight * x))
  list(
    coefficients = coefficients,
    residual = x - battle_odds(schedule, coefficients)
  )
}

# The coefficients for `a`'s `share` of each win, or NULL if they run off to
# infinity. With `firth = 1` each battle gains its leverage in made-up ties,
# which removes the bias of few battles and keeps them finite (Firth 1993).
fit_strengths <- function(schedule, share, weight, firth = 0) {
  if (ncol(schedule$z) == 0) {
    met <- pair_sums(schedule, weight)
    at <- which(met > 0)
    share <- pair_sums(schedule, weight * share)[at] / met[at]
    weight <- met[at]
    schedule[c("a", "b", "z")] <-
      list(row(met)[at], col(met)[at], matrix(0, length(at), 0))
  }
  coefficients <- numeric(schedule$n_systems + ncol(schedule$z))
  ties <- 0
  for (i in seq_len(if (firth > 0) 200 else 30)) {
    chance <- stats::plogis(battle_odds(schedule, coefficients))
    curvature <- (weight + ties) * pmax(chance * (1 - chance), 1e-12)
    inverse <- inverse_information(schedule, curvature)
    if (firth > 0) ties <- firth * leverages(schedule, curvature, inverse)
    miss <- weight * (share - chance) + ties * (0.5 - chance)
    step <- drop(inverse %*% battle_score(schedule, miss))
    coefficients <- coefficients + step / max(1, abs(step) / 2)
    if (max(abs(step)) < 1e-7) {
      return(coefficients)
    }
  }
  if (firth > 0) coefficients
}

# Whether a chain of wins or ties leads from each system (a row) to each other.
# Where none does, nothing limits how much weaker the first may be.
win_chains <- function(schedule, share) {
  chains <- pair_sums(schedule, share) + t(pair_sums(schedule, 1 - share)) > 0
  diag(chains) <- TRUE
  while (!all(chains)) {
    longer <- chains %*% chains > 0
    if (identical(longer, chains)) break
    chains <- longer
  }
  chains
}

# The sandwich covariance of the strengths, with groups as units. Each of the
# `terms` has a `schedule`, its battles' `unit`s, their `part`s in its score and
# the `inverse` that turns the score into coefficients.
strength_covariance <- function(terms) {
  width <- nrow(terms[[1]]$inverse)
  n <- terms[[1]]$schedule$n_systems
  entries <- Map(function(term, offset) {
    z <- term$schedule$z
    list(
      part = c(term$part, -term$part, term$part * z),
      slice = offset + c(term$schedule$a, term$schedule$b, n + col(z)),
      unit = rep(term$unit, 2 + ncol(z))
    )
  }, terms, width * (seq_along(terms) - 1L))
  joined <- function(field) unlist(lapply(entries, `[[`, field), FALSE, FALSE)
  n_slices <- width * length(terms)
  unit <- joined("unit")
  scores <- matrix(
    core_slice_covariance(
      joined("part"), joined("slice"), n_slices, unit, max(unit)
    ),
    n_slices
  )
  bread <- do.call(cbind, lapply(terms, \(term) term$inverse[seq_len(n), ]))
  bread %*% tcrossprod(scores, bread)
}
