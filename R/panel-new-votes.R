# Reads new votes as the panel of a fit or cascade was read.

# A panel of the fit's voters, in its order. `absent` names those that the data
# lacks, and `off_scale` has the `item` and `voter` of each such score.
encode_for_fit <- function(data, fit, call = caller_env(), gold = FALSE) {
  unusable <- NULL
  encode <- function(values, gold, rules, uses, call) {
    encoded <- match_answers(fit, values, gold, call)
    if (any(encoded$unusable)) {
      given <- uses$votes(exact = TRUE)
      given <- given[!uses$voters[given$voter] %in% fit$unused, ]
      n <- count_codes(given$value, given$n, length(values))
      unusable <<- set_names(n, as_label(values))[encoded$unusable]
    }
    encoded
  }
  if (is_panel(data)) {
    panel <- with_constant_voters(as_panel(data, call, sliced = TRUE))
  } else {
    panel <- build_batch(data, fit, if (!fit$open) encode, gold, call)
  }
  panel[c(if (!gold) "gold", "raters", "orders")] <- list(NULL)
  if (is_panel(data) || fit$open) panel <- recode_panel(panel, encode, call)
  panel$scale <- fit$scale
  panel <- match_voters(panel, fit, call)
  panel$absent <- setdiff(fit$voters, c(panel$voters, panel$silent))
  panel <- drop_off_scale(keep_voters(panel, fit$voters), fit[["score_limits"]])
  report_unusable(unusable[unusable > 0], panel$off_scale, fit)
  panel
}

build_batch <- function(data, fit, encode, gold, call) {
  if (is_one_item(data)) data <- one_item_table(data, fit, call)
  check_new_votes(data, call)
  roles <- if (gold) list() else list(gold = quo(NULL))
  roles$voters <- voter_columns(data, fit, call)
  rules <- exec(encoding_rules, !!!encoding_of(fit), allow_silent = TRUE)
  rules$encode <- encode
  build_panel(data, roles, rules, call)
}

# The panel with its votes and gold as `encode` reads them.
recode_panel <- function(panel, encode, call) {
  gold <- index_values(panel$answers[panel$gold])
  uses <- list(voters = panel$voters, votes = function(exact) {
    votes <- list_votes(panel)
    vctrs::data_frame(value = votes$answer, voter = votes$voter, n = 1)
  })
  encoded <- encode(panel$answers, gold$values, NULL, uses, call)
  panel <- recode_answers(panel, encoded$codes, encoded$answers)
  panel["gold"] <- list(known_gold(encoded$gold[gold$at]))
  panel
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
        i = "If they are gone for good, refit without them, as the confidence is
        calibrated with them."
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

# As encode_answers(), and which `values` are `unusable`: no vote, though they
# were not declared so. What a value gives never depends on the others.
match_answers <- function(fit, values, gold, call) {
  UseMethod("match_answers", answer_kind(fit))
}

# Gold that is none of the classes gets a code after them, and is never hit.
match_answers.closed <- function(fit, values, gold, call) {
  known <- clean_label(fit$answers)
  labels <- voting_labels(values, fit, call)
  codes <- match_label(labels, known, fold = TRUE)
  gold <- voting_labels(gold, fit, call)
  more <- setdiff(gold[is.na(match_label(gold, known, fold = TRUE))], NA)
  list(
    answers = if (length(more) > 0) c(known, more) else fit$answers,
    open = FALSE, codes = codes, unusable = !is.na(labels) & is.na(codes),
    gold = match_label(gold, c(known, more), fold = TRUE)
  )
}

# The values are a panel's answers already, and include its gold.
match_answers.open <- function(fit, values, gold, call) {
  labels <- voting_labels(values, fit, call)
  at <- grep(failure_cue, labels, ignore.case = TRUE, perl = TRUE)
  failed <- at[grepl(failed_call(), label_words(labels[at]), perl = TRUE)]
  voting <- replace(!is.na(labels), failed, FALSE)
  list(
    answers = values[voting], open = TRUE, unusable = !voting & !is.na(labels),
    codes = replace(cumsum(voting), !voting, NA),
    gold = match(gold, values[voting])
  )
}

# How the text of a failed call starts, in label_words(). Voters that fail
# together would otherwise agree on it.
failed_call <- function() {
  status <- "(?:\\w+ )?(?:error|http)(?: code)? [45][0-9][0-9]"
  service <- paste0("(?:error |exception )?", service_failure)
  paste0("^", either(status, service), "(?: |$)")
}

match_answers.score <- function(fit, values, gold, call) {
  scores <- parse_number(values)
  doubtful <- which(!is.finite(scores))
  unusable <- logical(length(scores))
  unusable[doubtful] <- !is.na(voting_labels(values[doubtful], fit, call))
  scores[c(doubtful, which(scores %in% parse_number(fit$abstain)))] <- NA
  gold <- as_scores(gold, fit$abstain, "gold", call)
  # Numbers are distinct already, and may be millions.
  all <- c(scores, gold)
  index <- if (is.numeric(values)) {
    list(values = all, at = seq_along(all))
  } else {
    index_values(all)
  }
  voting <- !is.na(index$values)
  codes <- replace(cumsum(voting), !voting, NA)[index$at]
  list(
    answers = index$values[voting], open = FALSE, unusable = unusable,
    codes = codes[seq_along(scores)],
    gold = codes[length(scores) + seq_along(gold)]
  )
}

# NA for what the fit's panel took for no vote.
voting_labels <- function(values, fit, call) {
  if (length(values) == 0) {
    return(character())
  }
  labels <- replace(clean_label(values, call), is.na(values), NA)
  abstain <- clean_label(c(
    as_label(fit$abstain), as_label(cast_like(fit$abstain, values))
  ))
  replace(labels, !is.na(match_label(labels, abstain, fold = !fit$open)), NA)
}

# A matrix of the voters by the least and the greatest score that is taken from
# them; NULL for other answers. A rare but real extreme must stay within, and a
# code for a failure or a score out of 100 in place of 5 must not.
score_limits <- function(panel) UseMethod("score_limits", answer_kind(panel))

score_limits.default <- function(panel) NULL

score_limits.score <- function(panel) {
  votes <- list_votes(panel)
  voter <- vctrs::new_factor(votes$voter, as.character(seq_along(panel$voters)))
  limits <- vapply(split(panel$answers[votes$answer], voter), function(x) {
    if (length(x) == 0) {
      return(c(-1, 1) * .Machine$double.xmax)
    }
    whole <- all(x == trunc(x))
    reach <- max(2 * abs(range(x)), if (whole) 10 else 1)
    from_one <- whole && length(x) >= 100 && min(x) >= 1
    c(if (min(x) < 0) -reach else if (from_one) 0.5 else -0.5, reach)
  }, c(0, 0))
  t(unname(limits))
}

drop_off_scale <- function(panel, limits) {
  within <- function(x, least, most) x >= least & x <= most
  if (is.null(limits) ||
    all(within(panel$answers, max(limits[, 1]), min(limits[, 2])))) {
    return(panel)
  }
  votes <- list_votes(panel)
  score <- panel$answers[votes$answer]
  off <- !within(score, limits[votes$voter, 1], limits[votes$voter, 2])
  if (any(off)) {
    panel$off_scale <- vctrs::vec_slice(votes[c("item", "voter")], off)
    panel$votes <- store_votes(
      vctrs::vec_slice(votes, !off),
      length(panel$items), length(panel$voters), length(panel$answers)
    )
  }
  panel
}

unusable_reasons <- c(
  closed = "outside the fit's classes", open = "from a failed call",
  score = "with no number"
)

# `unusable` has the number of votes for each such answer, under its name.
report_unusable <- function(unusable, off_scale, fit) {
  found <- c(
    if (length(unusable) > 0) {
      paste0(
        count_of(sum(unusable), "answer"), " ",
        unusable_reasons[[answer_kind(fit)$name]],
        " (", first_few(names(sort(-unusable)), 3), ")"
      )
    },
    if (!is.null(off_scale)) {
      paste0(
        count_of(nrow(off_scale), "score"), " far off the scale of ",
        first_few(fit$voters[sort(unique(off_scale$voter))], 3)
      )
    }
  )
  if (length(found) > 0) {
    inform_voteworth(
      "Counted as no vote: {join_few(found)}.", "unusable_answer"
    )
  }
}
