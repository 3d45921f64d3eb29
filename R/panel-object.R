# The panel object: what it holds, and the questions that others ask of it.
#
# items, voters  ids in the panel's order
# answers        the distinct answers, in the order that settles ties; for
#                scores their values, in any order and maybe repeated
# votes          codes into `answers`, in one of the layouts of panel-layout.R
# gold           a code or NA for each item; NULL without gold
# source, group  a name for each voter and for each item; NULL if undeclared
# open, scale, abstain, repeats
#                how the votes were encoded
# silent         voters that were given and left out, for giving no information
# item_data, by  a data frame of item columns, and those of a group_by()
# stratum        a number for each item, or NULL for one stratum
# design         how the labels were drawn; see panel-design.R
# raters         the reference raters' `voters`, `source` and `votes`
# constant       the same for voters of one score, whom predict() still needs
# orders         with `shown_first`, each verdict as it was given: `item` (a
#                position), `voter` (a name), `answer` and `first` (codes)

encoding_fields <- c("open", "scale", "abstain", "repeats")

# The rules by which a panel, or the panel of a fit, was encoded.
encoding_of <- function(x) unclass(x)[encoding_fields]

new_panel <- function(items, voters, answers, votes, gold, source, group,
                      encoding, silent) {
  structure(
    list2(
      format_version = format_version,
      items = items, voters = voters, answers = answers, votes = votes,
      gold = known_gold(gold), source = source, group = group,
      !!!encoding[encoding_fields], silent = silent,
      item_data = NULL, by = NULL, raters = NULL, constant = NULL,
      orders = NULL, stratum = NULL, design = NULL
    ),
    class = "voteworth_panel"
  )
}

known_gold <- function(gold) if (!all(is.na(gold))) gold

check_panel <- function(panel, call) {
  n_items <- length(panel[["items"]])
  fits <- function(field, is_type, n) {
    x <- panel[[field]]
    is.null(x) || (is_type(x) && NROW(x) == n)
  }
  check_fields(c(
    items = n_items > 0 && is.atomic(panel[["items"]]),
    voters = is.character(panel[["voters"]]) && !anyDuplicated(panel$voters),
    answers = is.atomic(panel[["answers"]]) && !anyNA(panel$answers),
    open = is_bool(panel[["open"]]),
    scale = is_string(panel[["scale"]], c("class", "score")),
    gold = fits("gold", is.integer, n_items),
    group = fits("group", is_complete_text, n_items),
    source = fits("source", is_complete_text, length(panel[["voters"]])),
    item_data = fits("item_data", is.data.frame, n_items),
    stratum = fits("stratum", is.integer, n_items),
    design = is.null(panel[["design"]]) || is.list(panel$design),
    by = all(panel[["by"]] %in% names(panel[["item_data"]]))
  ), call)
}

is_panel <- function(x) inherits(x, "voteworth_panel")

has_gold <- function(panel) !is.null(panel$gold)

has_sources <- function(panel) !is.null(panel$source)

labelled_items <- function(panel) which(!is.na(panel$gold))

is_partly_labelled <- function(panel) anyNA(panel$gold)

group_codes <- function(panel) {
  if (!is.null(panel$group)) match(panel$group, panel$group)
}

voter_sources <- function(panel) {
  panel$source %||% rep(NA_character_, length(panel$voters))
}

# Without declared sources, each voter is its own.
source_ids <- function(panel) {
  sources <- panel$source %||% panel$voters
  match(sources, unique(sources))
}

require_gold <- function(panel, purpose, call = caller_env()) {
  if (!has_gold(panel)) {
    stop_voteworth(
      c(
        "{purpose} needs gold, and this panel has none.",
        i = "Label about 100 random items and pass them as {.arg gold}."
      ),
      "no_gold",
      call = call
    )
  }
}

require_sources <- function(panel, purpose, call = caller_env()) {
  if (!has_sources(panel)) {
    stop_voteworth(
      c(
        "{purpose} needs sources, and this panel has none.",
        i = "Pass the model behind each voter as {.arg source}."
      ),
      "no_sources",
      call = call
    )
  }
}
