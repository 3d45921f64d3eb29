# The panel object: what it holds, and the questions that others ask of it.
#
# items, voters  ids in the panel's order
# answers        the distinct answers, in the order that settles ties
# votes          codes into `answers`, in one of the layouts of panel-layout.R
# gold           a code or NA for each item; NULL without gold
# source, group  a name for each voter and for each item; NULL if undeclared
# open, abstain  how the answers were encoded
# silent         voters that were given but never voted

new_panel <- function(items, voters, answers, votes, gold, source, group, open,
                      abstain, silent) {
  structure(
    list(
      format_version = format_version,
      items = items, voters = voters, answers = answers, votes = votes,
      gold = if (!all(is.na(gold))) gold, source = source, group = group,
      open = open, abstain = abstain, silent = silent
    ),
    class = "voteworth_panel"
  )
}

is_panel <- function(x) inherits(x, "voteworth_panel")

as_panel <- function(panel, call = caller_env()) {
  if (!is_panel(panel)) {
    return(build_panel(panel, call = call))
  }
  check_format_version(panel, call)
  n_items <- length(panel[["items"]])
  fits <- function(field, is_type, n) {
    x <- panel[[field]]
    is.null(x) || (is_type(x) && length(x) == n)
  }
  intact <- c(
    items = n_items > 0 && is.atomic(panel[["items"]]),
    voters = is.character(panel[["voters"]]) && !anyDuplicated(panel$voters),
    answers = is.atomic(panel[["answers"]]) && !anyNA(panel$answers),
    open = is_bool(panel[["open"]]),
    gold = fits("gold", is.integer, n_items),
    group = fits("group", is_complete_text, n_items),
    source = fits("source", is_complete_text, length(panel[["voters"]]))
  )
  if (!all(intact)) {
    stop_damaged(
      paste("its field", first_few(names(intact)[!intact], 1), "was changed"),
      call
    )
  }
  panel
}

is_complete_text <- function(x) is.character(x) && !anyNA(x)

has_gold <- function(panel) !is.null(panel$gold)

has_sources <- function(panel) !is.null(panel$source)

labelled_items <- function(panel) which(!is.na(panel$gold))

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

require_closed <- function(panel, purpose, call = caller_env()) {
  if (panel$open) {
    stop_voteworth(
      c(
        "{purpose} needs a closed panel, and this one is open.",
        i = "If all items share their classes, use {.code open = FALSE}."
      ),
      "open_panel",
      call = call
    )
  }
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

#' @export
print.voteworth_panel <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
format.voteworth_panel <- function(x, ...) {
  x <- as_panel(x)
  n_cells <- as.double(length(x$items)) * length(x$voters)
  n_votes <- count_votes(x)
  answers <- if (x$open) {
    "open (answers compare only within an item)"
  } else {
    paste0(
      "closed, with ", count_of(length(x$answers), "class", "classes"), ": ",
      first_few(as_label(x$answers), 6)
    )
  }
  fields <- c(
    Answers = answers,
    Voters = first_few(x$voters, 3),
    Votes = paste0(
      format_count(n_votes), ", with ",
      count_of(n_cells - n_votes, "abstention")
    ),
    Gold = count_or_none(length(labelled_items(x)), "item"),
    Sources = count_or_none(length(unique(x$source)), "source"),
    Groups = if (!is.null(x$group)) count_of(length(unique(x$group)), "group"),
    Silent = if (length(x$silent) > 0) first_few(x$silent, 3)
  )
  c(
    paste0("<voteworth panel> ", panel_size_text(x)),
    paste(format(paste0(names(fields), ":")), fields)
  )
}

panel_size_text <- function(panel) {
  paste0(
    count_of(length(panel$items), "item"), ", ",
    count_of(length(panel$voters), "voter")
  )
}

count_or_none <- function(n, noun) if (n == 0) "none" else count_of(n, noun)

#' @rdname vote_panel
#' @param x A panel.
#' @param row.names,optional,... Not used.
#' @export
as.data.frame.voteworth_panel <- function(x, row.names = NULL, # nolint
                                          optional = FALSE, ...) {
  x <- as_panel(x)
  rows <- with_placeholders(list_votes(x), length(x$items), length(x$voters))
  columns <- list(
    item = x$items[rows$item],
    voter = x$voters[rows$voter],
    answer = x$answers[rows$answer],
    gold = if (has_gold(x)) x$answers[x$gold[rows$item]],
    source = x$source[rows$voter],
    group = x$group[rows$item]
  )
  vctrs::new_data_frame(Filter(Negate(is.null), columns))
}

# Adds the abstentions that keep every item, and the order of the voters.
with_placeholders <- function(rows, n_items, n_voters) {
  empty <- setdiff(seq_len(n_items), rows$item)
  absent <- if (is.unsorted(unique(rows$voter))) {
    setdiff(seq_len(n_voters), rows$voter[rows$item == 1])
  }
  rows <- vctrs::vec_rbind(
    rows,
    vctrs::vec_unique(vctrs::data_frame(
      item = c(empty, rep(1L, length(absent))),
      voter = c(rep(1L, length(empty)), absent)
    ))
  )
  vctrs::vec_slice(rows, order(rows$item, rows$voter))
}
