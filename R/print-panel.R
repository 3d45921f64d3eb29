# How a panel is shown.

#' @export
print.voteworth_panel <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
format.voteworth_panel <- function(x, ...) {
  x <- as_panel(x, sliced = TRUE)
  n_cells <- as.double(length(x$items)) * length(x$voters)
  n_votes <- count_votes(x)
  fields <- c(
    Answers = answer_kind(x)$describe(x$answers),
    Voters = first_few(x$voters, 3),
    Votes = paste0(
      format_count(n_votes), ", with ",
      count_of(n_cells - n_votes, "abstention")
    ),
    Gold = count_or_none(length(labelled_items(x)), "item"),
    Labels = describe_design(x),
    Sources = count_or_none(length(unique(x$source)), "source"),
    Groups = if (!is.null(x$group)) count_of(length(unique(x$group)), "group"),
    Raters = if (!is.null(x$raters)) first_few(x$raters$voters, 3),
    Columns = if (!is.null(x$item_data)) few_names(names(x$item_data)),
    Slices = if (!is.null(x$by)) paste("by", first_few(x$by)),
    Silent = if (length(x$silent) > 0) first_few(x$silent, 3)
  )
  c(
    paste0("<voteworth panel> ", panel_size_text(x)),
    paste(format(paste0(names(fields), ":")), fields)
  )
}

# As many of the names as fit on a line.
few_names <- function(names, width = 55) {
  names <- shorten(names, 30)
  first_few(names, max(1, sum(cumsum(nchar(names) + 4) <= width)))
}

panel_size_text <- function(panel) {
  paste0(
    count_of(length(panel$items), "item"), ", ",
    count_of(length(panel$voters), "voter")
  )
}

count_or_none <- function(n, noun) if (n == 0) "none" else count_of(n, noun)
