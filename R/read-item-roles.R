# The columns that name an item, and those of its gold and its group.

# The id, and the parts without which a voter would have an item twice.
guess_item <- function(table, roles, call, ids = id_columns(table, roles)) {
  id <- settle_column(table, "item", ids, call)
  others <- free_columns(table, roles[names(roles) != "kept"])
  parts <- others[column_keys(table, others) %in% item_parts]
  if (length(id) == 0 || length(parts) == 0) {
    return(id)
  }
  cell <- row_ids(table, c(id, roles[["voter"]]))
  c(id, Filter(function(j) !is_constant(table$cells[[j]], cell), parts))
}

# Columns that tell the same rows apart are one reading, not two. In a long
# table, one that never repeats numbers the rows.
id_columns <- function(table, roles) {
  free <- free_columns(table, roles[c("voter", "answer", "voters", "gold")])
  found <- columns_for(table, "item", free)
  if (any(column_keys(table, found) == "item")) {
    return(found)
  }
  long <- length(roles[["voter"]]) > 0
  if (long && all(vapply(table$cells[found], anyDuplicated, 1) == 0)) {
    found <- union(found, columns_for(table, "weak_item", free))
  }
  first_rows <- lapply(table$cells[found], function(x) match(x, x))
  repeats <- vapply(first_rows, anyDuplicated, 1) > 0
  possible <- if (long) repeats else !repeats
  found <- found[!duplicated(first_rows) & (possible | !any(possible))]
  # An item's own id beats that of its prompt.
  own <- found[!column_keys(table, found) %in% c(shared_ids, shared_texts)]
  is_finer <- length(own) == 1 && all(
    vapply(table$cells[found], is_constant, NA, row_ids(table, own))
  )
  if (is_finer) own else found
}

# `votes` are the columns of answers. A reference text is no gold for verdicts
# or scores: it has more values than they have words, and none of theirs.
guess_gold <- function(table, roles, votes, call) {
  free <- free_columns(table, roles)
  key <- column_keys(table, free)
  words <- function(columns) {
    values <- unique(unlist(lapply(table$cells[columns], first_labels)))
    values[!is_number_text(values)]
  }
  could_be_gold <- function(j) {
    own <- words(j)
    length(own) <= max(2, length(words(votes))) || any(own %in% words(votes))
  }
  paired <- paste0(column_keys(table, roles$answer), "gold")
  for (names in list("gold", c(column_aliases$gold, paired))) {
    found <- free[key %in% names]
    if (length(names) > 1) found <- Filter(could_be_gold, found)
    if (length(found) > 0) break
  }
  if (length(found) == 0) found <- free[key %in% column_aliases$weak_gold]
  settle_column(table, "gold", found, call)
}

# A few texts that many items share are templates, not prompts.
min_shared_texts <- 20

# A column called so, or else an id that several items share. An item that was
# `guessed` has its id first.
guess_group <- function(table, roles, call, guessed = FALSE) {
  free <- free_columns(table, roles[names(roles) != "kept"])
  named <- columns_for(table, "group", free)
  if (length(named) > 0) {
    return(settle_column(table, "group", named, call))
  }
  ids <- roles$item[!column_keys(table, roles$item) %in% item_parts]
  if (guessed) ids <- utils::head(ids, 1)
  shared <- c(roles$item, free)
  shared <- shared[column_keys(table, shared) %in% c(shared_ids, shared_texts)]
  shared <- shared[order(match(column_keys(table, shared), shared_ids))]
  shared <- c(if (length(ids) == 1 && length(roles$item) > 1) ids, shared)
  if (length(roles$item) == 1) shared <- setdiff(shared, roles$item)
  item <- if (length(shared) > 0) row_ids(table, roles$item)
  Find(function(j) {
    is_id <- j %in% roles$item || column_keys(table, j) %in% shared_ids
    groups_items(table$cells[[j]], item, if (is_id) 2 else min_shared_texts)
  }, shared)
}

groups_items <- function(x, item, min_groups) {
  own <- x[!duplicated(item) & !is.na(x)]
  if (is_text(own)) own <- own[own != ""]
  n <- vctrs::vec_unique_count(own)
  n >= min_groups && n < length(own) && is_constant(x, item)
}

# A long table without gold, groups or sources says so by an empty column, where
# one of its item columns would otherwise be taken for them.
with_empty_roles <- function(votes) {
  lacking <- setdiff(c("gold", "source", "group"), names(votes))
  key <- name_key(names(votes))
  for (role in lacking) {
    names <- unlist(column_aliases[paste0(c("", "weak_"), role)])
    taken <- any(key %in% c(names, if (role == "gold") "answergold")) ||
      (role == "group" && length(guess_group(
        list(cells = as.list(votes)), list(item = match("item", key)), NULL
      )) > 0)
    if (taken) votes[[role]] <- NA_character_
  }
  votes
}
