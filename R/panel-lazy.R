# What vote_panel() is told of a lazy table stays with the table, until a
# function that runs in the database reads it.

# The `columns` by role (FALSE for none), the encoding `rules`, `strata` and
# `labelled`.
told_of <- function(lazy) {
  attr(lazy, "voteworth_told") %||% list(rules = encoding_rules())
}

# The arguments are those of vote_panel(), and add to what was told before.
tell_lazy <- function(lazy, roles, rules, gold_from, strata, labelled, call) {
  in_database <- c(
    names(roles) %in% c(long_roles, "item_data"), is.null(gold_from),
    rules$repeats == "error", rules$scale == "class"
  )
  if (!all(in_database)) stop_needs_memory(call)
  told <- told_of(lazy)
  for (role in intersect(long_roles, names(roles))) {
    told$columns[[role]] <- role_column(lazy, roles, role, call)
  }
  given <- Filter(Negate(is.null), rules[c("abstain", "classes", "open")])
  told$rules[names(given)] <- given
  if (rules$scale_given) told$rules$scale_given <- TRUE
  if (!quo_is_null(strata)) {
    told$strata <- lazy_columns(lazy, list(strata = strata), "strata", call)
  }
  told$labelled <- labelled %||% told$labelled
  attr(lazy, "voteworth_told") <- told
  lazy
}

lazy_columns <- function(lazy, roles, arg, call) {
  header <- colnames(lazy)
  header[select_columns(as.list(set_names(header)), roles, arg, call)]
}

role_column <- function(lazy, roles, role, call) {
  column <- lazy_columns(lazy, roles, role, call)
  if (length(column) == 0 && role %in% c("gold", "source", "group")) {
    return(FALSE)
  }
  if (length(column) != 1) {
    stop_argument(column, "one column of the database table", role, call)
  }
  column
}
