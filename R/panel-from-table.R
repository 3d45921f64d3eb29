# A panel from a long or a wide data frame. Its columns get their roles as those
# of a file do, in read-roles.R.

panel_from_table <- function(data, roles, rules, call) {
  check_unique_names(names(data), "Columns", call)
  # As dplyr::group_vars() gives them, without a need for dplyr.
  grouping <- setdiff(names(attr(data, "groups")), ".rows")
  labelled <- as.list(data)
  data <- plain_columns(data)
  asked <- names(data)[select_columns(data, roles, "item_data", call)]
  kept <- union(asked, grouping)
  told <- told_roles(data, roles, kept, call)
  table <- list(
    cells = told$cells, row = seq_len(nrow(data)),
    separate = has_name(told$given, "voters") && rules$repeats == "error",
    repeated = rules$repeats != "error", raters = eval_tidy(roles[["raters"]])
  )
  at <- assign_columns(table, told$given, call)
  values <- role_values(table, at, call)
  values$source <- told$source %||% values$source
  long <- if (is.null(at$voters)) {
    read_long_table(table, at, values, call)
  } else {
    refuse_roles(roles, "shown_first", "a wide table", call)
    read_wide_table(data, table$cells[at$voters], values, call)
  }
  compared <- names(table$cells)[unlist(at[c("voters", "answer", "gold")])]
  check_value_labels(labelled[intersect(compared, names(data))], call)
  spare <- spare_columns(table, at, told$given)
  columns <- c(data[kept], set_names(table$cells[spare], names(spare)))
  columns <- columns[unique(names(columns))]
  columns <- tibble::new_tibble(columns, nrow = nrow(data))
  long$item_data <- check_item_data(columns, nrow(data), call)
  long[c("asked", "grouping")] <- list(asked, grouping)
  if (!rules$allow_silent) inform_guessed(table, at, told$given)
  if (is.null(long$cells)) {
    return(panel_from_long(long, rules, call))
  }
  panel_from_grid(long, long$cells, rules, call)
}

# The positions of the columns that a tidyselect argument names. Failing that,
# strings match as in a file's header.
select_columns <- function(data, roles, arg, call) {
  if (is.null(roles[[arg]])) {
    return(integer())
  }
  try_fetch(
    tidyselect::eval_select(roles[[arg]], data, error_call = call),
    error = function(cnd) {
      named <- named_columns(roles[[arg]])
      named <- named[is.character(named)]
      at <- lapply(named, match_column, header = names(data))
      if (length(at) > 0 && all(lengths(at) == 1)) {
        return(set_names(unlist(at), names(data)[unlist(at)]))
      }
      stop_voteworth(
        "Can't select the {.arg {arg}} from {.arg data}.", "columns",
        parent = cnd, call = call
      )
    }
  )
}

# What the user said, for assign_columns(): the `cells`, with a column for
# values that were given in place of one, and the columns `given` by role. A
# `source` for each voter is no column.
told_roles <- function(data, roles, kept, call) {
  wide <- !is.null(roles[["voters"]]) && !quo_is_null(roles[["voters"]])
  if (wide) refuse_roles(roles, c("voter", "answer"), "a wide table", call)
  cells <- Filter(is_plain_vector, as.list(data))
  given <- list()
  source <- NULL
  for (role in intersect(c(long_roles, "shown_first"), names(roles))) {
    value <- eval_role(roles[[role]], role, data, call)
    given[[role]] <- FALSE
    if (role == "source" && is_by_voter(value, wide, nrow(data))) {
      source <- value
    } else if (is.list(value)) {
      given[[role]] <- unlist(value)
    } else if (!is.null(value)) {
      given[[role]] <- paste0(".", role)
      cells[[given[[role]]]] <- row_values(value, role, nrow(data), call)
    }
  }
  given <- with_vote_columns(given, data, if (wide) roles, kept, call)
  given$kept <- intersect(kept, names(cells))
  list(cells = cells, given = Filter(length, given), source = source)
}

# The long table's own names need no guess. With the `roles` of a wide table,
# the voters are those selected that have no other role.
with_vote_columns <- function(given, data, roles, kept, call) {
  open <- set_names(setdiff(long_roles, names(given)))
  own <- Filter(length, lapply(open, default_column, names(data), call))
  if (is.null(roles)) {
    votes <- own[names(own) %in% c("voter", "answer")]
    is_long <- all(c("voter", "answer") %in% names(c(given, votes)))
    return(c(given, if (is_long) votes))
  }
  chosen <- names(data)[select_columns(data, roles, "voters", call)]
  taken <- c(given, own[c("item", "gold", "group")], kept)
  voters <- setdiff(chosen, unlist(taken))
  if (length(voters) == 0) {
    stop_voteworth(
      "{.arg voters} selects no column of answers.", "columns",
      call = call
    )
  }
  Map(check_values, data[voters], voters, list(call))
  c(given, list(voters = voters))
}

is_by_voter <- function(value, wide, n_rows) {
  !is.list(value) && (wide || is_named(value) || length(value) != n_rows)
}

is_plain_vector <- function(x) {
  is.atomic(x) && !is.raw(x) && !is.complex(x) && length(dim(x)) < 2
}

# A list of the names of a role's columns, the values given for it, or NULL.
eval_role <- function(given, role, data, call) {
  value <- if (names_columns(given, data)) {
    vapply(bare_names(given), as_string, "")
  } else {
    eval_tidy(given, data)
  }
  if (is.null(value) || isFALSE(value)) {
    return(NULL)
  }
  are_names <- is.character(value) && !is_named(value) &&
    (length(value) == 1 || (role %in% c("item", "voter", "group") &&
      all(value %in% names(data))))
  if (!are_names) {
    return(check_values(plain_values(value), role, call))
  }
  columns <- list(cells = as.list(data))
  at <- vapply(value, find_column, 1L, columns, role, call)
  Map(check_values, data[at], role, list(call))
  as.list(names(data)[at])
}

bare_names <- function(given) {
  expr <- quo_get_expr(given)
  if (is_call(expr, "c")) unname(call_args(expr)) else list(expr)
}

# A bare name is a column's, unless only a variable has it.
names_columns <- function(given, data) {
  is_column <- function(x) {
    is_symbol(x) && (as_string(x) %in% names(data) ||
      !exists(as_string(x), quo_get_env(given)))
  }
  all(vapply(bare_names(given), is_column, NA))
}

row_values <- function(values, role, n_rows, call) {
  if (is_named(values)) {
    stop_voteworth(
      c(
        "With a data frame, {.arg {role}} is a column and not a named vector.",
        i = "Join its values to {.arg data} first."
      ),
      "argument",
      call = call
    )
  }
  align_values(values, seq_len(n_rows), role, "row", call)
}

# Each role's column. Several are joined, as they are in a file.
role_values <- function(table, at, call) {
  at <- at[intersect(names(at), c(long_roles, "shown_first"))]
  Map(function(columns, role) {
    if (length(columns) == 1) {
      return(unname(table$cells[[columns]]))
    }
    if (!role %in% c("item", "voter", "group", "source")) {
      stop_argument(names(table$cells)[columns], "one column", role, call)
    }
    id <- joined_cells(table, columns)
    if (role %in% c("item", "voter")) check_ids(id, role, columns, table, call)
    id
  }, at, names(at))
}

read_long_table <- function(table, at, values, call) {
  items <- index_ids(values$item %||% table$row, "item", call)
  voters <- index_ids(values$voter, "voter", call)
  names <- as_label(voters$ids)
  source <- if (!is.null(at$source)) {
    names_of_owners(values$source, voters$at, names, "source", "voter", call)
  } else {
    grid_frame(NULL, 0, names, values$source, call)$source
  }
  list(
    items = items$ids, voters = names, source = source,
    item = items$at, voter = voters$at, answer = values$answer,
    owner = items$at, gold = values$gold, group = values$group,
    unused = table$cells[free_columns(table, at[long_roles[1:4]])],
    shown_first = values$shown_first
  )
}

read_wide_table <- function(data, voters, values, call) {
  check_limits(items = nrow(data), voters = length(voters), call = call)
  row_names <- if (is.character(attr(data, "row.names"))) rownames(data)
  long <- grid_frame(
    values$item %||% row_names, nrow(data), names(voters), values$source, call
  )
  long[c("gold", "group")] <- list(values$gold, values$group)
  long$cells <- combine_columns(voters)
  long
}

# Says what was taken, unless each role was given or has its own name.
inform_guessed <- function(table, at, given) {
  guessed <- at[setdiff(names(at), names(given))]
  is_own <- function(i, role) identical(column_keys(table, i), role)
  if (all(unlist(Map(is_own, guessed, names(guessed))))) {
    return(invisible())
  }
  notes <- c(
    if (has_name(guessed, "voters")) {
      paste0("Voters: ", first_few(names(table$cells)[at$voters], 10), ".")
    },
    role_notes(table, guessed, given, "NULL")
  )
  inform_voteworth("{paste(notes, collapse = ' ')}", "columns", notes = notes)
}
