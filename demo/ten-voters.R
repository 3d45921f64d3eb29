# The bundled panel's results, as vignette("voteworth") explains them.
library(voteworth)
set.seed(1)

say <- function(...) cat(sprintf(...), "\n", sep = "")
percent <- function(x) sprintf("%.1f%%", 100 * x)

labelled <- ten_voters[!is.na(ten_voters$gold), ]
worth <- effective_votes(labelled, "agreement")
say(
  "%.2f effective votes from %d voters, by agreement on %d items with gold",
  worth$estimate, worth$n_voters, worth$n_items
)
whole <- effective_votes(ten_voters, "agreement")
say("%.2f on all %d items", whole$estimate, whole$n_items)

pairs <- shared_errors(labelled)
say(
  "Shared-error rate: %s within a source, %s across sources",
  percent(mean(pairs$rate[pairs$same_source])),
  percent(mean(pairs$rate[!pairs$same_source]))
)

half <- compare_votes(
  ten_voters, c("majority", "shared_error", "hindsight_voter"),
  split = "alternate", ties = "first"
)
say(
  "Accuracy on %d held-out items: %s majority, %s weighted (%d items more)",
  half$n_items[1], percent(half$accuracy[1]), percent(half$accuracy[2]),
  round(half$gain[2] * half$n_items[2])
)
say("The best voter in hindsight: %s", percent(half$accuracy[3]))
say(
  "Overconfidence: %.1f points for the majority, %.1f weighted\n",
  100 * half$overconfidence[1], 100 * half$overconfidence[2]
)

set.seed(1)
print(audit_panel(ten_voters))
