# The tables that the analysis functions return.

# A tibble that autoplot() knows as `kind`. `...` are attributes for its plot.
new_result <- function(columns, kind, ...) {
  tibble::new_tibble(
    vctrs::df_list(!!!columns), ...,
    class = paste0("voteworth_", kind)
  )
}

# One note from its parts, NA if there are none.
join_notes <- function(...) {
  parts <- c(...)
  parts <- parts[!is.na(parts)]
  if (length(parts) == 0) NA_character_ else paste(parts, collapse = " ")
}

# `notes`, with `note` after those at which `where` holds. NULL adds nothing.
add_note <- function(notes, note, where = TRUE) {
  if (all(is.na(note))) {
    return(notes)
  }
  note <- rep_len(note, length(notes))
  at <- which(where & !is.na(note))
  joined <- ifelse(is.na(notes[at]), note[at], paste(notes[at], note[at]))
  replace(notes, at, joined)
}

# For each row, the name of the first of these conditions that holds, or NA.
first_reason <- function(...) {
  conditions <- list2(...)
  reason <- rep(NA_character_, max(lengths(conditions)))
  for (text in rev(names(conditions))) {
    reason[which(rep_len(conditions[[text]], length(reason)))] <- text
  }
  reason
}

# NA, and not NaN or infinity, where the denominator is not positive.
share <- function(top, bottom) {
  result <- top / bottom
  result[which(is.na(result) | bottom <= 0)] <- NA
  result
}

mean_defined <- function(x) share(sum(x, na.rm = TRUE), sum(!is.na(x)))

# Counts from a database may be past the range of an integer.
as_count <- function(x) {
  if (all(x <= .Machine$integer.max, na.rm = TRUE)) as.integer(x) else x
}
