# A panel from a matrix of items by voters.

panel_from_matrix <- function(data, roles, rules, call) {
  refuse_roles(
    roles, c("voters", "item", "voter", "answer", "shown_first"), "a matrix",
    call
  )
  check_limits(items = nrow(data), voters = ncol(data), call = call)
  check_values(data[0], "data", call)
  given <- lapply(roles, eval_tidy)
  voters <- colnames(data) %||% paste0("V", seq_len(ncol(data)))
  index_ids(voters, "voter name", call)
  check_unique_names(voters, "Voters", call)
  long <- grid_frame(rownames(data), nrow(data), voters, given$source, call)
  by_row <- function(arg) {
    ids <- rownames(data) %||% seq_len(nrow(data))
    values <- plain_values(given[[arg]])
    # Names can't be matched to rows that have none.
    if (is.null(rownames(data)) && length(values) == nrow(data)) {
      values <- unname(values)
    }
    align_values(values, ids, arg, "item", call)
  }
  long[c("gold", "group")] <- list(by_row("gold"), by_row("group"))
  long$item_data <- check_item_data(given$item_data, nrow(data), call)
  long$asked <- names(long$item_data)

  distinct <- if (length(long$items) == nrow(data)) {
    run_core(core_distinct_cells, data)
  }
  n_given <- length(distinct) + length(rules$classes) +
    length(unique(long$gold))
  if (length(distinct) == 0 || n_given > max_byte_answer) {
    return(panel_from_grid(long, data, rules, call))
  }
  panel_from_cells(data, distinct, long, rules, call)
}

# The short way for few distinct values: straight to a byte for each cell.
panel_from_cells <- function(data, distinct, long, rules, call) {
  values <- data[distinct]
  encoded <- encode_with_gold(
    values, long, rules, grid_rows(data, values), call
  )
  bytes <- as.raw(replace(encoded$codes, is.na(encoded$codes), 0L))
  stored <- run_core(core_encode_cells, data, distinct, bytes)
  finish_grid(long, encoded, stored["cells"], stored$n_votes, rules, call)
}
