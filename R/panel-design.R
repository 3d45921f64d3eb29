# How a panel's labels were drawn. It is settled once, where the panel is made,
# and a part of the panel keeps the design of the whole.
#
# labelled    "at_random", "by_votes", "by_gold", or "unknown" if the votes show
#             that labels were chosen and the user didn't say how
# strata      the item columns within whose values they were drawn
# told        those two as the user gave them, NULL where they didn't
# gap         NULL, or what keeps the labels from standing for any items
# solved_only TRUE if only items on which some voter is right have gold
# sizes       for each stratum its `name`, its `n_items` and its `n_labels`
# labels      NULL if all labels weigh the same. Otherwise a row for each: its
#             `item` (an id), `unit`, `stratum`, `cell`, `weight` and `member`
# covariance  of the cells' shares of the items
#
# A cell is a stratum or, with "by_gold", a true class in a stratum. A label's
# weight is its cell's share of the items over its share of the labels. `member`
# has a column for each cell of the label's stratum, and says how far the item
# counted towards that cell's share.

label_ways <- c("at_random", "by_votes", "by_gold")

# `strata` and `labelled` are as the user gave them, or NULL to find out.
settle_design <- function(panel, strata = NULL, labelled = NULL,
                          call = caller_env()) {
  labelled <- labelled %||% column_labelled(panel$item_data)
  partly <- has_gold(panel) && is_partly_labelled(panel)
  columns <- if (partly) candidate_columns(panel)
  class <- if (partly && identical(labelled, "by_gold")) labelled_classes(panel)
  found <- if (is.null(strata)) find_strata(panel, columns, class, call)
  design <- list(
    labelled = labelled %||% "at_random", strata = strata %||% found,
    told = list(strata = strata, labelled = labelled)
  )
  stratum <- column_strata(panel, design$strata, call)
  name <- stratum_names(panel, design$strata, stratum)
  if (partly && is.null(labelled)) {
    design <- with_doubts(design, panel, stratum, columns)
  }
  if (partly && identical(labelled, "by_votes")) {
    finer <- vote_strata(panel, stratum)
    name <- name[stratum[match(seq_len(max(finer)), finer)]]
    stratum <- finer
  }
  design$sizes <- vctrs::data_frame(
    name = name, n_items = tabulate(stratum),
    n_labels = tabulate(stratum[labelled_items(panel)], max(stratum))
  )
  if (partly) design <- with_weights(design, panel, stratum, class, call)
  panel[c("stratum", "design")] <- list(if (max(stratum) > 1) stratum, design)
  report_design(panel, found)
  panel
}

# What a table's own column `labelled` says, as read_votes() writes it.
column_labelled <- function(columns) {
  said <- unique(as.character(columns[["labelled"]]))
  if (is_string(said, label_ways)) said
}

# Labels drawn by class are uneven over any column that the classes differ in.
# That makes no stratum where the classes' weights already even it out.
find_strata <- function(panel, columns, class, call) {
  found <- uneven_strata(panel, columns, class)
  if (is.null(class) || length(found) == 0) {
    return(found)
  }
  whole <- rep(1L, length(class))
  weight <- with_weights(list(), panel, whole, class, call)$labels$weight
  is_evened <- function(column) {
    due <- tabulate(column) / length(column)
    seen <- sum_by(weight, column[!is.na(class)], length(due)) / sum(weight)
    misfit <- effective_count(weight) * sum((seen - due)^2 / due)
    !has_quotas(column, class) &&
      misfit < stats::qchisq(0.95, length(due) - 1)
  }
  evened <- !is.null(weight) && all(vapply(columns[found], is_evened, NA))
  if (evened) character() else found
}

# What speaks against labels that nobody said were random.
with_doubts <- function(design, panel, stratum, columns) {
  slicings <- Filter(\(column) max(column) <= 50, columns)
  chosen <- chosen_by(panel, stratum, utils::head(slicings, 5))
  if (!is.null(chosen)) {
    design$labelled <- "unknown"
    design$gap <- c(code = "chosen", chosen)
  }
  design$solved_only <- panel$open && is_solved_only(panel)
  design
}

column_strata <- function(panel, columns, call) {
  if (length(columns) == 0) {
    return(rep(1L, length(panel$items)))
  }
  stratum <- panel_slices(panel, columns, call)$slice
  if (max(stratum) > max_strata) {
    stop_voteworth(
      c(
        "There are {format_count(max(stratum))} strata in {first_few(columns)},
        and the limit is {format_count(max_strata)}.",
        i = "Give {.arg strata} columns with fewer values, such as the system."
      ),
      "too_large",
      call = call
    )
  }
  stratum
}

stratum_names <- function(panel, columns, stratum) {
  if (length(columns) == 0) {
    return(NA_character_)
  }
  first <- match(seq_len(max(stratum)), stratum)
  key_names(vctrs::vec_slice(panel$item_data[columns], first))
}

# `class` is NULL unless the labels were drawn by it.
with_weights <- function(design, panel, stratum, class, call) {
  items <- labelled_items(panel)
  member <- matrix(1, length(stratum))
  if (!is.null(class)) {
    signs <- class_signs(panel, call)
    solved <- if (!lacks_class(panel, class)) {
      stratified_membership(signs, class, stratum)
    }
    if (is.null(solved)) {
      code <- if (lacks_class(panel, class)) "no_class" else "weak_voters"
      design$gap <- list(code = code, sure = TRUE)
    }
    member <- solved %||% member
  }
  width <- ncol(member)
  n_cells <- max(stratum) * width
  if (n_cells == 1) {
    return(design)
  }
  cells <- (stratum - 1L) * width + col(member)
  cell <- cells[cbind(items, if (width > 1) class[items] else 1L)]
  n <- matrix(tabulate(cell, n_cells), width)
  size <- matrix(sum_by(member, cells, n_cells), width)
  size <- vapply(seq_len(ncol(n)), function(i) {
    total <- sum(size[, i])
    total * bounded_shares(size[, i] / total, n[, i] / total)
  }, numeric(width))
  weight <- (size / n)[cell]
  unit <- group_codes(panel) %||% seq_along(stratum)
  design$labels <- vctrs::data_frame(
    item = panel$items[items], unit = pair_ids(unit[items], 0L),
    stratum = stratum[items], cell = cell, weight = weight / mean(weight),
    member = member[items, , drop = FALSE]
  )
  design$covariance <- matrix(
    core_slice_covariance(
      as.vector(member) / length(stratum), as.integer(cells), n_cells,
      rep(unit, width), max(unit)
    ),
    n_cells
  )
  design
}

# As class_membership(), in each stratum that has labels.
stratified_membership <- function(signs, class, stratum) {
  n_classes <- max(class, na.rm = TRUE)
  member <- matrix(1 / n_classes, length(class), n_classes)
  for (at in split(seq_along(class), stratum)) {
    if (all(is.na(class[at]))) next
    own <- class_membership(signs[at, , drop = FALSE], class[at], n_classes)
    if (is.null(own)) {
      return(NULL)
    }
    member[at, ] <- own
  }
  member
}

# `found` names the strata that the user didn't.
report_design <- function(panel, found) {
  gap <- label_gap(panel)
  if (!is.null(gap)) {
    inform_voteworth(
      c(
        "{gap_note(gap)}",
        i = "Until then, figures from gold for the whole panel are {.code NA}."
      ),
      paste0("labels_", gap$code)
    )
  } else if (length(found) > 0) {
    inform_voteworth(
      "The labels are uneven over {first_few(found)}, and are weighted to stand
      for all items.",
      "strata"
    )
  }
}
