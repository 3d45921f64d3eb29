# Reads new votes as the panel of a fit or cascade was read.

# A panel of the fit's voters, in its order.
encode_for_fit <- function(panel, fit, call = caller_env()) {
  keep_voters(encode_votes(panel, fit, call), fit$voters)
}

# A panel whose answers have the fit's codes, with the voters that it came with.
encode_votes <- function(data, fit, call, gold = FALSE) {
  if (is_panel(data)) {
    panel <- with_constant_voters(as_panel(data, call, sliced = TRUE))
  } else {
    if (is_one_item(data)) data <- one_item_table(data, fit, call)
    check_new_votes(data, call)
    roles <- if (gold) list() else list(gold = quo(NULL))
    roles$voters <- voter_columns(data, fit, call)
    rules <- exec(encoding_rules, !!!encoding_of(fit), allow_silent = TRUE)
    panel <- build_panel(data, roles, rules, call)
  }
  panel[c(if (!gold) "gold", "raters", "orders")] <- list(NULL)
  panel <- match_voters(panel, fit, call)
  panel$scale <- fit$scale
  if (is_score(fit)) {
    return(match_scores(panel, fit, call))
  }
  match_answers(panel, fit)
}

# build_panel() would name its own argument.
check_new_votes <- function(data, call) {
  if (inherits(data, "tbl_lazy")) stop_needs_memory(call)
  if (!is.data.frame(data) && !is.matrix(data)) {
    expected <- "a panel, a table of votes, or a vector named by voter"
    stop_argument(data, expected, "panel", call)
  }
  if (any(dim(data) == 0)) {
    stop_voteworth("{.arg panel} has no votes.", "no_votes", call = call)
  }
}

is_one_item <- function(data) {
  (is.atomic(data) || is_bare_list(data)) && length(dim(data)) < 2 &&
    is_named(data)
}

# The long table of a vector or list that is named by voter.
one_item_table <- function(data, fit, call) {
  answers <- lapply(as.list(data), function(x) {
    check_values(x, "panel", call)
    if (length(x) == 0) NA else x
  })
  is_id <- names(data) == "item" & !"item" %in% fit$voters
  tibble(
    item = if (any(is_id)) answers[is_id][[1]][1] else 1L,
    voter = rep(names(data), lengths(answers) * !is_id),
    answer = combine_columns(answers[!is_id])
  )
}

# The selection of a wide table's voters, or NULL for anything else.
voter_columns <- function(data, fit, call) {
  if (!is.data.frame(data)) {
    return(NULL)
  }
  named <- names(data)
  find <- function(...) {
    unlist(lapply(c(...), default_column, names(data), call))
  }
  if (length(find("item", "voter", "answer")) == 3 || is_vitals_bind(data)) {
    return(NULL)
  }
  if (fit$repeats == "voters") named <- match_first_repeats(named, fit)
  own <- named %in% fit$voters
  if (!any(own)) {
    stop_voteworth(
      c(
        "{.arg panel} needs the columns {.field item}, {.field voter} and
        {.field answer}, or a column for each voter.",
        i = "Its columns are {first_few(names(data), 8)}.",
        i = "The fit's voters are {first_few(fit$voters)}."
      ),
      "columns",
      call = call
    )
  }
  others <- setdiff(named[!own], c(fit$unused, find("item", "gold", "group")))
  if (length(others) > 0 && !all(fit$voters %in% named)) {
    warn_voteworth(
      "The table has no column for {first_few(setdiff(fit$voters, named))}.
      These name no voter of the fit, and were left out: {first_few(others)}.",
      "unknown_voter"
    )
  }
  quo(!!which(own))
}

# `decide(votes)`, also for a batch without items, which has no panel.
decide_batch <- function(data, fit, decide) {
  is_table <- is.data.frame(data) || is.matrix(data)
  is_vector <- !is.null(data) && (is.atomic(data) || is_bare_list(data))
  if (!(is_table || is_vector) || NROW(data) > 0) {
    return(decide(data))
  }
  column <- function(role) {
    if (is.data.frame(data)) {
      found <- match_column(names(data), role, fold_case)
      if (length(found) == 1) data[[found]]
    }
  }
  blank <- tibble(
    item = 1L, voter = fit$voters[1],
    answer = vctrs::vec_init(column("answer") %||% character())
  )
  result <- suppressMessages(decide(blank))[0, ]
  result$item <- column("item") %||% integer()
  result
}

match_voters <- function(panel, fit, call) {
  if (fit$repeats == "voters") {
    panel$voters <- match_first_repeats(panel$voters, fit)
    panel$silent <- match_first_repeats(panel$silent, fit)
  }
  if (!any(c(panel$voters, panel$silent) %in% fit$voters)) {
    stop_voteworth(
      c(
        "The panel has none of the fit's voters.",
        i = "The fit has {first_few(fit$voters)}.",
        i = "The panel has {first_few(panel$voters)}."
      ),
      "unknown_name",
      call = call
    )
  }
  unknown <- setdiff(panel$voters, c(fit$voters, fit$unused))
  if (length(unknown) > 0) {
    warn_voteworth(
      "Left out the votes of {count_of(length(unknown), 'voter')} that the fit
      never saw: {first_few(unknown)}.",
      "unknown_voter"
    )
  }
  absent <- setdiff(fit$regular, panel$voters)
  if (isTRUE(fit$calibrated) && length(absent) > 0) {
    inform_voteworth(
      c(
        "No vote from {count_of(length(absent), 'voter')} that the fit relies
        on: {first_few(absent)}.",
        i = "The confidence is off. If they are gone for good, refit."
      ),
      "absent_voter"
    )
  }
  panel
}

# The first vote of "a" is that of "a.1" only in a batch where it has a second.
match_first_repeats <- function(voters, fit) {
  other <- ifelse(
    endsWith(voters, ".1"), sub("\\.1$", "", voters), paste0(voters, ".1")
  )
  known <- c(fit$voters, fit$unused)
  renamed <- !voters %in% known & other %in% setdiff(known, voters)
  replace(voters, renamed, other[renamed])
}

# A closed fit's classes keep their codes, and unseen answers follow them.
match_answers <- function(panel, fit) {
  like <- fit$answers %||% panel$answers
  labels <- clean_label(cast_like(panel$answers, like))
  abstain <- clean_label(cast_like(fit$abstain, like))
  voting <- is.na(match_label(labels, abstain, fold = !fit$open))
  if (fit$open) {
    codes <- replace(cumsum(voting), !voting, NA)
    return(recode_answers(panel, codes, panel$answers[voting]))
  }
  known <- clean_label(fit$answers)
  unseen <- labels[voting & is.na(match_label(labels, known, fold = TRUE))]
  unseen <- unseen[!duplicated(fold_label(unseen))]
  answers <- fit$answers
  if (length(unseen) > 0) {
    answers <- append_answers(answers, unseen)
  }
  codes <- match_label(labels, c(known, unseen), fold = TRUE)
  panel <- recode_answers(panel, codes, answers)
  if (length(unseen) > 0) warn_unseen(panel, length(known))
  panel
}

append_answers <- function(answers, unseen) {
  labels <- c(as_label(answers), unseen)
  if (!is.factor(answers)) {
    return(cast_like(labels, answers))
  }
  factor(labels, union(levels(answers), unseen), ordered = is.ordered(answers))
}

warn_unseen <- function(panel, n_known) {
  given <- sort(unique(list_votes(panel)$answer))
  unseen <- as_label(panel$answers[given[given > n_known]])
  if (length(unseen) > 0) {
    warn_voteworth(
      c(
        "The fit never saw these answers: {first_few(unseen)}.",
        i = "They count as votes for classes of their own."
      ),
      "unseen_answer"
    )
  }
}
