# Tables that people open in a spreadsheet, which would run a cell that starts
# as a formula does. An apostrophe in front keeps it text.

formula_start <- "^(?![-+]?[0-9.,]*(?:[eE][-+]?[0-9]+)?$)'*[ \t\r\n]*[-+=@]"

guard_text <- function(text) {
  risky <- grepl(formula_start, text, perl = TRUE, useBytes = TRUE)
  replace(text, risky, paste0("'", text[risky]))
}

# Undoes guard_text().
unguard_text <- function(text) {
  guarded <- grepl(formula_start, text, perl = TRUE, useBytes = TRUE) &
    startsWith(text, "'")
  replace(text, guarded, substring(text[guarded], 2))
}

guard_table <- function(table) {
  table[] <- lapply(table, function(column) {
    if (is.factor(column)) levels(column) <- guard_text(levels(column))
    if (is.character(column)) guard_text(column) else column
  })
  set_names(table, guard_text(names(table)))
}
