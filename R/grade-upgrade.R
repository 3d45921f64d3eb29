# Brings a stored leaderboard, alone or in an audit, to today's layout.

# Up to version 2 it listed its close `neighbours`, and had no `se`.
leaderboard_to_version_3 <- function(means) {
  made <- attr(means, "leaderboard")
  if (is.null(made$neighbours) || made$columns != hash_columns(means)) {
    return(means)
  }
  vote <- means$estimator == "vote"
  unscaled <- sum(means$n_gold) == 0 && !attr(means, "is_share") &&
    any(means$estimate[vote] < 0, na.rm = TRUE)
  attr(means, "measure") <-
    if (attr(means, "is_share")) "Rate" else "Mean score"
  attr(means, "leaderboard") <- list(
    columns = made$columns,
    slices = vctrs::data_frame(
      n_unscored = 0L,
      close_to_next = seq_len(sum(vote)) %in% made$neighbours[, "a"],
      vote_scale = if (unscaled) "standard" else "gold",
      vote_remark = NA_character_
    )
  )
  means
}
