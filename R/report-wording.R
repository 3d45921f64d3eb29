# The audit's sentences for a reader who doesn't know R.

# R code stands in a last sentence that starts so. A quoted name starts none.
r_sentence <- '^((?:"(?:\\\\.|[^"\\\\])*+"|[^"])*?) ?In R, (.*)$'

# Audits of format version 1 have code within their sentences.
former_code <- c(
  ", or ties = \"abstain\"" = ", or leave them undecided",
  "pass it to vote_panel() as abstain" = "count it as no vote",
  "fit_vote()" = "the learned vote"
)

without_r <- function(text) {
  text <- sub(r_sentence, "\\1", text, perl = TRUE)
  for (code in names(former_code)) {
    text <- gsub(code, former_code[[code]], text, fixed = TRUE)
  }
  text
}

# What without_r() cuts from each text, or NA.
r_hints <- function(text) {
  hint <- sub(r_sentence, "\\2", text, perl = TRUE)
  replace(hint, hint == text, NA)
}

first_upper <- function(text) {
  paste0(toupper(substr(text, 1, 1)), substring(text, 2))
}
