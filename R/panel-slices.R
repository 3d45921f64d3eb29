# Item columns, and the slices of a panel that they define.

# The panel with those of `columns` that have one value an item, as all must
# that were `asked` for. Their rows belong to the items at `owner`. Those
# named in `grouping` come from a group_by(), and become the default slices.
with_item_data <- function(panel, columns, owner, asked, grouping, call) {
  first <- match(seq_along(panel$items), owner)
  item_data <- vctrs::vec_slice(columns, first)
  varies <- vapply(names(columns), function(name) {
    own <- vctrs::vec_slice(item_data[[name]], owner)
    !all(vctrs::vec_equal(columns[[name]], own, na_equal = TRUE))
  }, NA)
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

stop_item_column <- function(faulty, call) {
  stop_voteworth(
    c(
      "An item column has one value for each item, and {first_few(faulty)}
      has several.",
      i = "If these are different items, give them different ids, as in
      {.code item = paste(system, item)}."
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
  if (!is_complete_text(by)) stop_argument(by, "names of columns", "by", call)
  unknown <- setdiff(by, names(panel$item_data))
  if (length(unknown) > 0) {
    stop_voteworth(
      c(
        "{.arg by} names what is no item column: {first_few(unknown)}.",
        i = if (!is.null(panel$item_data)) {
          "The item columns are {first_few(names(panel$item_data))}."
        },
        i = "Keep item columns with {.arg item_data} in {.fn vote_panel}."
      ),
      "unknown_name",
      call = call
    )
  }
  columns <- panel$item_data[unique(by)]
  keys <- vctrs::vec_unique(columns)
  sorted <- exec(order, !!!unname(as.list(keys)), method = "radix")
  keys <- vctrs::vec_slice(keys, sorted)
  slice <- vctrs::vec_match(columns, keys)
  items <- unname(split(seq_along(slice), slice))
  list(keys = keys, slice = slice, items = items)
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
