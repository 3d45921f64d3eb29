# Item columns, and the slices of a panel that they define.

# The panel with those of `columns` that have one value an item, as all must
# that were `asked` for. Their rows belong to the items at `owner`. Those
# named in `grouping` come from a group_by(), and become the default slices.
with_item_data <- function(panel, columns, owner, asked, grouping, call) {
  first <- match(seq_along(panel$items), owner)
  # Most columns that vary do so in the first rows, and need no more work.
  start <- utils::head(seq_along(owner), 1000)
  varies <- !vapply(columns, function(x) {
    is_constant(slice_labels(x[start]), owner[start]) &&
      (is_constant(x, owner) || is_constant(slice_labels(x), owner))
  }, NA)
  item_data <- vctrs::vec_slice(columns, first)
  for (name in names(columns)[!varies]) {
    item_data[[name]] <- slice_labels(item_data[[name]], name)
  }
  faulty <- intersect(asked, names(columns)[varies])
  if (length(faulty) > 0) stop_item_column(faulty, call)
  by <- setdiff(grouping, names(columns)[varies])
  if (vctrs::vec_unique_count(item_data[by]) == length(first)) by <- NULL
  warn_pooled(setdiff(grouping, by), "It doesn't divide the items into sets.")
  kept <- setdiff(names(columns)[!varies], setdiff(grouping, c(by, asked)))
  if (length(kept) > 0) panel$item_data <- item_data[kept]
  if (length(by) > 0) panel$by <- by
  panel
}

# More values than this, or longer ones, are ids or texts and stay as they are.
max_slice_values <- 1000
max_slice_bytes <- 100

# An item column with one spelling, the commonest, for each of its slices. With
# a `name` it says what was merged. Versions such as 1.1 and 1.10 stay apart.
slice_labels <- function(x, name = NULL) {
  index <- if (is_text(x)) index_values(as_label(x))
  values <- index$values
  is_slicing <- length(values) %in% seq_len(max_slice_values) &&
    all(validUTF8(values)) &&
    all(nchar(values, "bytes") <= max_slice_bytes, na.rm = TRUE)
  if (!is_slicing) {
    return(x)
  }
  labels <- clean_label(values)
  key <- ifelse(is_number_text(labels), labels, fold_label(labels))
  if (any(grepl("(^|_)id$", fold_case(name)))) key <- labels
  by_count <- order(-tabulate(index$at), labels, method = "radix")
  usual <- labels[by_count][match(key, key[by_count])]
  merged <- which(usual != values & key %in% key[duplicated(key)])
  if (length(merged) > 0 && !is.null(name)) {
    inform_voteworth(
      "In {first_few(name)}, took {first_few(values[merged])} as
      {first_few(unique(usual[merged]))}.",
      "merged"
    )
  }
  if (!is.factor(x)) {
    return(usual[index$at])
  }
  at <- match(as_label(levels(x)), values)
  levels(x) <- ifelse(is.na(at), levels(x), usual[at])
  x
}

stop_item_column <- function(faulty, call) {
  stop_voteworth(
    c(
      "An item column has one value for each item, and {first_few(faulty)}
      has several.",
      i = "If these are different items, add {first_few(faulty)} to the
      columns in {.arg item}."
    ),
    "conflict",
    call = call
  )
}

warn_pooled <- function(by, reason) {
  if (length(by) > 0) {
    warn_voteworth(
      c("Pooled all items, and ignored the grouping by {first_few(by)}.",
        i = reason
      ),
      "pooled"
    )
  }
}

# The slices by these item columns, by default those of a group_by(): their
# `keys`, a sorted tibble with a row for each, each item's `slice`, and each
# slice's `items`. Without columns there is one slice.
panel_slices <- function(panel, by, call = caller_env()) {
  by <- by %||% panel$by
  if (length(by) == 0) {
    items <- seq_along(panel$items)
    return(list(
      keys = tibble(.rows = 1), slice = rep(1L, length(items)),
      items = list(items)
    ))
  }
  columns <- item_columns(panel, by, "by", call)
  columns[] <- lapply(columns, slice_labels)
  keys <- vctrs::vec_unique(columns)
  sortable <- lapply(keys, function(x) if (is.character(x)) as_label(x) else x)
  sorted <- exec(order, !!!unname(sortable), method = "radix")
  keys <- vctrs::vec_slice(keys, sorted)
  slice <- vctrs::vec_match(columns, keys)
  items <- unname(split(seq_along(slice), slice))
  list(keys = keys, slice = slice, items = items)
}

# The item columns that the argument `arg` names, in any letter case, under the
# names that were asked for.
item_columns <- function(panel, names, arg, call) {
  if (!is_complete_text(names)) {
    stop_argument(names, "names of columns", arg, call)
  }
  names <- unique(unname(names))
  header <- as.character(names(panel$item_data))
  at <- lapply(names, match_column, header = header)
  if (any(lengths(at) != 1)) {
    stop_voteworth(
      c(
        "{.arg {arg}} names what is no item column:
        {first_few(names[lengths(at) != 1])}.",
        i = if (!is.null(panel$item_data)) {
          "The item columns are {first_few(names(panel$item_data))}."
        },
        i = "An item column has one value for each item. For a matrix, give it
        to {.fn vote_panel} as {.arg item_data}."
      ),
      "unknown_name",
      call = call
    )
  }
  set_names(panel$item_data[unlist(at)], names)
}

# The table `rows`, with the columns of each row's `slice` in front.
with_slice_keys <- function(rows, slices, slice, call = caller_env()) {
  taken <- intersect(names(slices$keys), names(rows))
  if (length(taken) > 0) {
    stop_voteworth(
      c(
        "The result has its own column {first_few(taken)}.",
        i = "Rename that item column."
      ),
      "duplicate_names",
      call = call
    )
  }
  vctrs::vec_cbind(vctrs::vec_slice(slices$keys, slice), rows)
}

# The tables that `analyse(panel)` gives on each slice, as one.
over_slices <- function(panel, by, analyse, call = caller_env()) {
  slices <- panel_slices(panel, by, call)
  panel["by"] <- list(NULL)
  tables <- lapply(slices$items, function(at) {
    analyse(if (length(slices$items) == 1) panel else take_items(panel, at))
  })
  with_slice_keys(
    vctrs::vec_rbind(!!!tables), slices,
    rep(seq_along(tables), vctrs::list_sizes(tables)), call
  )
}

# A name for each row of `keys`, whose columns are joined.
key_names <- function(keys) {
  exec(paste, !!!unname(lapply(as.list(keys), as_label)), sep = ", ")
}
