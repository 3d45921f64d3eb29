# Figures as the audit's sentences give them.

as_percent <- function(x, digits = 1) sprintf("%.*f%%", digits, 100 * x)

# Adding zero keeps a rounded negative from printing as "-0.0".
as_points <- function(x) sprintf("%+.1f", round(100 * x, 1) + 0)

# For a difference whose direction the sentence gives.
as_margin <- function(x) sprintf("%.1f", round(100 * x, 1) + 0)

as_decimal <- function(x) sprintf("%.2f", round(x, 2) + 0)

# " (lower to upper)", or as much of it as is known.
interval_text <- function(lower, upper, format) {
  ifelse(
    is.na(lower), "",
    paste0(
      " (", format(lower),
      ifelse(is.na(upper), " or more", paste(" to", format(upper))), ")"
    )
  )
}

figure_text <- function(estimate, lower, upper, format, unit = "") {
  paste0(format(estimate), unit, interval_text(lower, upper, format))
}

# For a row with `estimate`, `lower` and `upper`.
estimate_text <- function(row, format, unit = "") {
  figure_text(row$estimate, row$lower, row$upper, format, unit)
}

gain_text <- function(row, format = as_points) {
  figure_text(row$gain, row$gain_lower, row$gain_upper, format, " points")
}

sentences <- function(...) paste(c(...), collapse = " ")

# Undoes the line breaks of sentences that the source wraps.
unwrap <- function(text) unname(gsub("\n *", " ", text))
