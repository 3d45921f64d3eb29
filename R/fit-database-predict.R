# predict() of a fit on a lazy table.

# `encode` makes the fit's panel of a long data frame, and `promise` is from
# as_threshold().
database_predict <- function(fit, lazy, encode, ties, type, promise, level,
                             call = caller_env()) {
  predict_stored(
    fit, stored_batch(fit, lazy, list(fit), call), encode, promise, call,
    ties = ties, type = type, level = level
  )
}

predict_stored <- function(fit, table, encode, promise, call, ...) {
  UseMethod("predict_stored", answer_kind(fit))
}

predict_stored.score <- function(fit, table, encode, promise, call, level,
                                 ...) {
  add_score_votes(table, fit, encode, call) |>
    lazy_scores(fit, interval_width(fit, level), promise)
}

predict_stored.default <- function(fit, table, encode, promise, call, ties,
                                   type, ...) {
  sway <- if (binds(promise)) fit$reliance$sway
  table <- add_answer_votes(table, fit, encode, call) |>
    add_shares(fit$parameters, length(fit$answers), sway)
  if (type == "prob") {
    columns <- c(
      item = "item", answer = table$answer_sql, probability = "confidence"
    )
    return(lazy_result(table, columns, "shares_ WHERE confidence IS NOT NULL"))
  }
  lack <- lack_sql(sway)
  add_leaders(table, "shares_", "item") |>
    lazy_vote(table$answer_sql, ties, promise_sql(promise, fit$reliance, lack))
}
