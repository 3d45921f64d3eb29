# Columns from SPSS, Stata and SAS, as the haven package reads them.

# A plain data frame, whatever the class of `data` and its labelled columns.
plain_columns <- function(data) {
  structure(
    lapply(as.list(data), plain_values),
    class = "data.frame", row.names = .row_names_info(data, 0L)
  )
}

# A labelled vector's values, with NA for those that it declares missing.
plain_values <- function(x) {
  if (!inherits(x, "haven_labelled")) {
    return(x)
  }
  values <- as.vector(unclass(x))
  range <- attr(x, "na_range") %||% c(NA, NA)
  declared <- values %in% attr(x, "na_values") |
    (values >= range[1] & values <= range[2])
  set_names(replace(values, which(declared), NA), names(unclass(x)))
}

# Values can't be compared across columns that give them different meanings.
check_value_labels <- function(columns, call) {
  labels <- unlist(unname(lapply(columns, attr, "labels", exact = TRUE)))
  if (length(labels) == 0 || is.null(names(labels))) {
    return(invisible())
  }
  meanings <- vctrs::vec_unique(
    vctrs::data_frame(value = unname(labels), name = fold_label(names(labels)))
  )
  recoded <- unique(meanings$name[duplicated(meanings$name)])
  if (length(recoded) > 0) {
    stop_voteworth(
      c(
        "The columns have different codes for {first_few(recoded)}.",
        i = "Convert them with {.fn haven::as_factor}, to match them by label."
      ),
      "value_labels",
      call = call
    )
  }
}
