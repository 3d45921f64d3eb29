# The entrance of every function that takes a panel.

# A function that is not `sliced` pools the slices of a group_by(), and says so.
# A table keeps the columns that `by` names as its item columns.
as_panel <- function(panel, call = caller_env(), sliced = FALSE, by = NULL) {
  if (is_panel(panel)) {
    panel <- upgrade(panel, call)
    check_panel(panel, call)
  } else {
    kept <- if (is.data.frame(panel) && is.character(by)) {
      intersect(by, names(panel))
    }
    roles <- if (length(kept) > 0) list(item_data = quo(!!kept))
    panel <- build_panel(panel, as.list(roles), call = call)
    panel <- settle_design(panel, call = call)
  }
  if (!sliced) {
    warn_pooled(panel$by, "Filter the votes to one slice, or ungroup them.")
    panel["by"] <- list(NULL)
  } else if (is.character(by) && length(by) > 0) {
    warn_pooled(setdiff(panel$by, by), "Name it in `by` too, or ungroup.")
  }
  panel
}

# `allow_silent` keeps what a batch of new votes may lack from being a fault.
encoding_rules <- function(abstain = NULL, classes = NULL, open = NULL,
                           repeats = "error", scale = "class",
                           allow_silent = FALSE) {
  list(
    abstain = abstain, classes = classes, open = open, repeats = repeats,
    scale = scale, allow_silent = allow_silent
  )
}

# `roles` holds, as quosures, the column arguments that the user gave.
build_panel <- function(data, roles = list(), rules = encoding_rules(), call) {
  if (inherits(data, "tbl_lazy")) stop_needs_memory(call)
  if (!is.data.frame(data) && !is.matrix(data)) {
    stop_argument(data, "a data frame or matrix of votes", "data", call)
  }
  if (any(dim(data) == 0)) {
    stop_voteworth(
      "{.arg data} has no {if (nrow(data) == 0) 'rows' else 'columns'}.",
      "no_votes",
      call = call
    )
  }
  if (is.matrix(data)) {
    return(panel_from_matrix(data, roles, rules, call))
  }
  panel_from_table(logged_votes(data, roles, rules, call), roles, rules, call)
}

# A harness gives both a verdict and a number, and the kind of panel chooses.
logged_votes <- function(data, roles, rules, call) {
  UseMethod("logged_votes", answer_kind(rules))
}

logged_votes.default <- function(data, roles, rules, call) {
  is_bound <- length(roles) == 0 && is_vitals_bind(data)
  if (is_bound) vitals_long_table(data, FALSE, call) else data
}

logged_votes.score <- function(data, roles, rules, call) {
  if (length(roles) == 0 && is_vitals_bind(data)) {
    data <- vitals_long_table(data, TRUE, call)
  }
  if (has_name(roles, "answer")) {
    return(data)
  }
  scores_as_answers(data, rules$abstain, call)
}

stop_needs_memory <- function(call) {
  stop_voteworth(
    c(
      "This needs the votes in memory, and they are in a database.",
      i = "{.fn dplyr::collect} them, or a random sample of the items.",
      i = "{.code ?`voteworth-databases`} lists what runs in the database."
    ),
    "database",
    call = call
  )
}
