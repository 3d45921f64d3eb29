# Audits that earlier releases stored.

# Version 2 kept each message as one text, which is taken apart here once.
#' @export
to_version_3.voteworth_audit <- function(x) { # nolint: object_name_linter.
  x$fit_vote <- upgrade(x$fit_vote)
  if (!is.null(x[["estimate_mean"]])) {
    x$estimate_mean <- leaderboard_to_version_3(x$estimate_mean)
  }
  added <- list(
    scale = "class", label_fault = NA_character_, labels_differ = NA_character_,
    label_gap = NA_character_, design = NA_character_, tied_share = NA_real_,
    signal = if ("no_signal" %in% x$findings$code) "none" else NA_character_
  )
  lacking <- setdiff(names(added), names(x$panel))
  x$panel[lacking] <- added[lacking]
  x$findings[c("brief", "plain", "hint")] <- former_wording(x$findings$message)
  advice <- x$recommendation
  advice$code <- NA_character_
  advice$n_more <- NA_integer_
  advice[c("plain", "hint")] <- former_wording(advice$message)[-1]
  x$recommendation <- advice
  x
}

# Version 1 had code within its sentences.
former_code <- c(
  ", or ties = \"abstain\"" = ", or leave them undecided",
  "pass it to vote_panel() as abstain" = "count it as no vote",
  "fit_vote()" = "the learned vote"
)

former_wording <- function(message) {
  # Within a quoted name, nothing ends or starts a sentence.
  text <- '(?:"(?:\\\\.|[^"\\\\])*+"|[^"])*?'
  part <- function(pattern, part, x) {
    sub(sprintf(pattern, text), part, x, perl = TRUE)
  }
  plain <- part("^(%s) ?In R, .*$", "\\1", message)
  hint <- part("^%s ?In R, (.*)$", "\\1", message)
  for (code in names(former_code)) {
    plain <- gsub(code, former_code[[code]], plain, fixed = TRUE)
  }
  list(
    brief = part("^(%s\\.) .*$", "\\1", plain), plain = plain,
    hint = replace(hint, hint == message, NA)
  )
}
