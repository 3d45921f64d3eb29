# Makes inst/extdata/judges.csv and new.csv. Everything in them is simulated.
#
# Four systems answer the same prompts, and six judges pass or fail each answer.
# A judge sees an answer's quality through noise. Part of the noise is shared by
# all judges, and part by those of one family, so their errors are correlated.

set.seed(1)

skill <- c(atlas = 1.3, birch = 0.75, cedar = 0.6, dune = -0.1)
judges <- data.frame(
  name = c("owl", "owl_mini", "fox", "fox_mini", "elk", "wren"),
  family = c(1, 1, 2, 2, 3, 4),
  noise = c(0.55, 0.9, 0.65, 1, 0.8, 1.5),
  leniency = c(0, 0.3, -0.25, 0.1, 0.2, 0.6)
)

simulate_votes <- function(prompts) {
  items <- expand.grid(
    system = names(skill), prompt_id = sprintf("p%03d", prompts),
    stringsAsFactors = FALSE
  )[2:1]
  n <- nrow(items)
  ease <- rep(rnorm(length(prompts), sd = 0.7), each = length(skill))
  quality <- skill[items$system] + ease + rnorm(n)
  misleading <- rnorm(n, sd = 0.45)
  by_family <- matrix(rnorm(n * max(judges$family), sd = 0.5), n)
  verdict <- function(x) ifelse(x > 0, "pass", "fail")
  for (j in seq_len(nrow(judges))) {
    seen <- quality + misleading + by_family[, judges$family[j]] +
      rnorm(n, judges$leniency[j], judges$noise[j])
    items[[judges$name[j]]] <- verdict(seen)
  }
  items$human <- verdict(quality)
  items
}

save_votes <- function(votes, name) {
  path <- file.path("inst", "extdata", name)
  write.csv(votes, path, row.names = FALSE, quote = FALSE, na = "")
}

votes <- simulate_votes(1:300)
votes$human[-sample(nrow(votes), 240)] <- NA
save_votes(votes, "judges.csv")

later <- simulate_votes(301:310)
save_votes(later[names(later) != "human"], "new.csv")
