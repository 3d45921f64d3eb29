# A panel from a long or a wide data frame.

panel_from_table <- function(data, roles, rules, call) {
  check_unique_names(names(data), "Columns", call)
  # As dplyr::group_vars() gives them, without a need for dplyr.
  grouping <- setdiff(names(attr(data, "groups")), ".rows")
  given <- as.list(data)
  data <- plain_columns(data)
  asked <- names(data)[select_columns(data, roles, "item_data", call)]
  kept <- union(asked, grouping)
  long <- if (is.null(roles[["voters"]]) || quo_is_null(roles[["voters"]])) {
    read_long_table(data, roles, call)
  } else {
    read_wide_table(data, roles, kept, call)
  }
  check_value_labels(given[long$compared], call)
  spare <- setdiff(names(Filter(is_plain, data)), c("", long$taken))
  kept <- union(kept, spare[!fold_case(spare) %in% long_roles])
  long$item_data <- check_item_data(data[kept], nrow(data), call)
  long[c("asked", "grouping")] <- list(asked, grouping)
  if (is.null(long$cells)) {
    return(panel_from_long(long, rules, call))
  }
  panel_from_grid(long, long$cells, rules, call)
}

is_plain <- function(x) {
  is.atomic(x) && !is.raw(x) && !is.complex(x) && is.null(dim(x))
}

# The positions of the columns that a tidyselect argument names.
select_columns <- function(data, roles, arg, call) {
  if (is.null(roles[[arg]])) {
    return(integer())
  }
  try_fetch(
    tidyselect::eval_select(roles[[arg]], data, error_call = call),
    error = function(cnd) {
      stop_voteworth(
        "Can't select the {.arg {arg}} from {.arg data}.", "columns",
        parent = cnd, call = call
      )
    }
  )
}

read_long_table <- function(data, roles, call) {
  columns <- lapply(set_names(long_roles), find_role, data, roles, call)
  lacking <- Filter(function(role) is.null(columns[[role]]), long_roles[1:3])
  if (length(lacking) > 0) {
    stop_voteworth(
      c(
        "{.arg data} has no column for {.field {lacking}}.",
        i = "Its columns are {first_few(names(data), 8)}.",
        i = "Name the columns of a long table, as in {.code voter = judge}, or
        the voters of a wide one, as in {.code voters = c(a, b, c)}."
      ),
      "columns",
      call = call
    )
  }
  values <- Map(role_values, columns, long_roles, list(data), list(call))
  items <- index_ids(values$item, "item", call)
  voters <- index_ids(values$voter, "voter", call)
  names <- as_label(voters$ids)
  source <- if (is.null(names(values$source))) {
    names_of_owners(values$source, voters$at, names, "source", "voter", call)
  } else {
    grid_frame(NULL, 0, names, values$source, call)$source
  }
  list(
    items = items$ids, voters = names, source = source,
    item = items$at, voter = voters$at, answer = values$answer,
    owner = items$at, gold = values$gold, group = values$group,
    compared = column_names(columns[c("answer", "gold")]),
    taken = column_names(columns),
    unused = as.list(data)[setdiff(names(data), column_names(columns[1:4]))],
    shown_first = if (!is.null(roles[["shown_first"]])) {
      column <- find_role("shown_first", data, roles, call)
      role_values(column, "shown_first", data, call)
    }
  )
}

long_roles <- c("item", "voter", "answer", "gold", "source", "group")

read_wide_table <- function(data, roles, item_columns, call) {
  refuse_roles(roles, c("voter", "answer", "shown_first"), "a wide table", call)
  item_roles <- set_names(c("item", "gold", "group"))
  columns <- lapply(item_roles, find_role, data, roles, call)
  values <- Map(role_values, columns, item_roles, list(data), list(call))
  taken <- c(column_names(columns), item_columns)
  chosen <- select_columns(data, roles, "voters", call)
  chosen <- chosen[!names(data)[chosen] %in% taken]
  if (length(chosen) == 0) {
    stop_voteworth(
      "{.arg voters} selects no column of answers.", "columns",
      call = call
    )
  }
  check_limits(items = nrow(data), voters = length(chosen), call = call)
  for (column in chosen) check_values(data[[column]], names(data)[column], call)
  row_names <- if (is.character(attr(data, "row.names"))) rownames(data)
  long <- grid_frame(
    values$item %||% row_names, nrow(data), names(chosen),
    eval_tidy(roles[["source"]]), call
  )
  long[c("gold", "group")] <- values[c("gold", "group")]
  long$compared <- c(names(data)[chosen], column_names(columns["gold"]))
  long$taken <- c(taken, names(data)[chosen])
  long$cells <- combine_columns(as.list(data)[chosen])
  long
}

column_names <- function(columns) {
  vapply(Filter(is_symbol, columns), as_string, "", USE.NAMES = FALSE)
}

# A role's column as a symbol, the values given for it, or NULL. By default it
# is the column of the role's name, in any letter case.
find_role <- function(role, data, roles, call) {
  given <- roles[[role]]
  if (is.null(given)) {
    column <- default_column(role, names(data), call)
    return(if (!is.null(column)) sym(column))
  }
  # A bare name is a column's, unless only a variable has it.
  is_column <- quo_is_symbol(given) &&
    (as_name(given) %in% names(data) ||
      !exists(as_name(given), quo_get_env(given)))
  value <- if (is_column) as_name(given) else eval_tidy(given, data)
  if (!is_string(value) || is_named(value)) {
    return(value)
  }
  if (!value %in% names(data)) {
    stop_voteworth(
      c(
        "{.arg {role}} must name a column, and {first_few(value)} is none.",
        i = "The columns are {first_few(names(data), 8)}."
      ),
      "columns",
      call = call
    )
  }
  sym(value)
}

role_values <- function(column, role, data, call) {
  if (is_symbol(column)) {
    return(unname(check_values(data[[as_string(column)]], role, call)))
  }
  check_values(column, role, call)
  if (is.null(column) || (role == "source" && is_named(column))) {
    return(column)
  }
  if (is_named(column)) {
    stop_voteworth(
      c(
        "With a data frame, {.arg {role}} is a column and not a named vector.",
        i = "Join its values to {.arg data} first."
      ),
      "argument",
      call = call
    )
  }
  align_values(column, seq_len(nrow(data)), role, "row", call)
}
