# Answers that a harness writes when a call or its parsing failed.

failure_pattern <- paste0(
  "^[\\W_]*(?:(?:api|parse|parsing|judge|call|format|request)[\\W_]*",
  "(?:error|fail(?:ed|ure)?)|error|invalid(?:[\\W_]*(?:output|response))?|",
  "exception|time[\\W_]*out|unpars(?:e?able|ed)|failed[\\W_]*to[\\W_]*parse)",
  "[\\W_]*$"
)
# Of one voter's votes. Among open answers a rarer one may be meant.
min_failure_share <- 0.02

# The codes of the answers that read as failures. Such a word is a class if it
# is ever gold, or if the panel would have no two classes without it.
failure_markers <- function(panel) {
  if (is_score(panel) || is.numeric(panel$answers)) {
    return(integer())
  }
  worded <- grep(
    failure_pattern, as_label(panel$answers),
    ignore.case = TRUE, perl = TRUE
  )
  suspects <- setdiff(worded, panel$gold)
  if (length(suspects) == 0 || length(panel$answers) - length(suspects) < 2) {
    return(integer())
  }
  shares <- answer_shares(panel, suspects)
  suspects[apply(shares, 2, max) >= min_failure_share]
}

# A matrix of the voters by these answers: their share of the voter's votes.
answer_shares <- function(panel, codes) {
  votes <- list_votes(panel)
  n_voters <- length(panel$voters)
  cells <- (match(votes$answer, codes) - 1) * n_voters + votes$voter
  matrix(tabulate(cells, n_voters * length(codes)), n_voters) /
    pmax(tabulate(votes$voter, n_voters), 1)
}

warn_failure_markers <- function(panel) {
  markers <- as_label(panel$answers[failure_markers(panel)])
  if (length(markers) > 0) {
    warn_voteworth(
      c(
        "Some votes look like failed calls, and count as answers:
        {first_few(markers)}.",
        i = "If they mean no vote, pass them as {.arg abstain}. If they are
        classes, list all classes in {.arg classes}."
      ),
      "failure_marker",
      markers = markers
    )
  }
}
