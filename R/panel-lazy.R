# What vote_panel() is told of a lazy table stays with the table, until a
# function that runs in the database reads it.

# The `columns` by role (FALSE for none), the encoding `rules`, `strata` and
# `labelled`.
told_of <- function(lazy) {
  attr(lazy, "voteworth_told") %||% list(rules = encoding_rules())
}

# The arguments are those of vote_panel(), and add to what was told before.
tell_lazy <- function(lazy, roles, rules, gold_from, strata, labelled, call) {
  if (!all(names(roles) %in% c(long_roles, "item_data")) ||
    !is.null(gold_from) || rules$repeats != "error" || rules$scale != "class") {
    stop_needs_memory(call)
  }
  header <- set_names(as.list(colnames(lazy)), colnames(lazy))
  select <- function(arg, given) {
    names(header)[select_columns(header, given, arg, call)]
  }
  told <- told_of(lazy)
  for (role in intersect(long_roles, names(roles))) {
    column <- select(role, roles)
    if (length(column) > 1 || (length(column) == 0 && is_needed_role(role))) {
      stop_argument(column, "one column of the database table", role, call)
    }
    told$columns[[role]] <- if (length(column) == 1) column else FALSE
  }
  given <- Filter(Negate(is.null), rules[c("abstain", "classes", "open")])
  told$rules[names(given)] <- given
  if (rules$scale_given) told$rules$scale_given <- TRUE
  if (!quo_is_null(strata)) {
    told$strata <- select("strata", list(strata = strata))
  }
  told$labelled <- labelled %||% told$labelled
  attr(lazy, "voteworth_told") <- told
  lazy
}

is_needed_role <- function(role) role %in% c("item", "voter", "answer")
