# Parts of a panel, each with all that belongs to it.

# The panel with the items at the distinct positions `at`, in that order.
take_items <- function(panel, at) {
  at <- as.integer(at)
  if (identical(at, seq_along(panel$items))) {
    return(panel)
  }
  for (part in c("raters", "constant")) {
    if (!is.null(panel[[part]])) {
      panel[[part]]$votes <- item_votes(aside_panel(panel, part), at)
    }
  }
  if (!is.null(panel$orders)) {
    panel$orders$item <- match(panel$orders$item, at)
    panel$orders <- vctrs::vec_slice(panel$orders, !is.na(panel$orders$item))
  }
  panel$votes <- item_votes(panel, at)
  for (field in c("items", "gold", "group", "item_data", "stratum")) {
    if (!is.null(panel[[field]])) {
      panel[[field]] <- vctrs::vec_slice(panel[[field]], at)
    }
  }
  panel["gold"] <- list(known_gold(panel$gold))
  panel
}

# The panel with the voters in `panel[[part]]` in place of its own.
aside_panel <- function(panel, part) {
  panel[c("voters", "source", "votes")] <- panel[[part]]
  panel[c("raters", "constant")] <- list(NULL)
  panel
}

# The panel with these voters moved into `panel[[part]]`.
set_aside <- function(panel, voters, part) {
  aside <- unclass(keep_voters(panel, voters))[c("voters", "source", "votes")]
  panel <- keep_voters(panel, setdiff(panel$voters, voters))
  panel[[part]] <- aside
  panel
}

# The panel with its constant voters back among the others.
with_constant_voters <- function(panel) {
  if (is.null(panel$constant)) {
    return(panel)
  }
  rows <- list_votes(aside_panel(panel, "constant"))
  rows$voter <- rows$voter + length(panel$voters)
  rows <- vctrs::vec_rbind(list_votes(panel), rows)
  panel$voters <- c(panel$voters, panel$constant$voters)
  panel[c("source", "constant")] <-
    list(c(panel$source, panel$constant$source), NULL)
  panel$votes <- store_votes(
    rows, length(panel$items), length(panel$voters), length(panel$answers)
  )
  panel
}

# The panel with these voters alone, in this order. One that the panel lacks
# abstains on every item.
keep_voters <- function(panel, voters) {
  if (identical(voters, panel$voters)) {
    return(panel)
  }
  at <- match(voters, panel$voters)
  panel$votes <- take_voters(panel, at)
  if (has_sources(panel)) {
    panel$source <- ifelse(is.na(at), voters, panel$source[at])
  }
  panel$voters <- voters
  panel
}

# The votes of the voters at positions `at`, none for NA.
take_voters <- function(panel, at) {
  store_votes(
    list_votes(panel, at),
    length(panel$items), length(at), length(panel$answers)
  )
}

# The panel with answer i as answer `codes[i]` of `answers`; NA drops the vote.
recode_answers <- function(panel, codes, answers) {
  n_known <- length(panel$answers)
  same_layout <- (n_known > max_byte_answer) ==
    (length(answers) > max_byte_answer)
  if (!same_layout || !identical(codes, seq_len(n_known))) {
    rows <- list_votes(panel)
    rows$answer <- codes[rows$answer]
    panel$votes <- store_votes(
      vctrs::vec_slice(rows, !is.na(rows$answer)),
      length(panel$items), length(panel$voters), length(answers)
    )
    panel["gold"] <- list(if (has_gold(panel)) codes[panel$gold])
  }
  panel$answers <- answers
  panel
}
