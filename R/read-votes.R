#' Read votes from a table or a JSON file
#'
#' Reads a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file, long (a row a vote)
#' or wide (a row an item and a column a voter). Text files may be gzipped. A
#' message says which columns were taken. Where a file can be read in two ways,
#' the error names both and the argument that decides.
#'
#' @section Column names:
#' Names match in any letter case, and with or without blanks and underscores.
#'
#' | role | usual names |
#' | --- | --- |
#' | item | `r list_aliases("item")` |
#' | voter | `r list_aliases("voter")` |
#' | answer | `r list_aliases("answer")` |
#' | gold | `r list_aliases("gold")` |
#' | source | `r list_aliases("source")` |
#' | group | `r list_aliases("group")` |
#'
#' A table is wide if it has columns of votes and no column that names the
#' voter. Those of `system`, `model`, `criterion` and `turn` that tell the rows
#' of one id apart become a part of the item, as in `"p1/atlas"`. In a wide
#' table so does a text column of any other name, such as `release`, and
#' `annotator` is an item column. Without an id,
#' rows are numbered. An id that several items share, such as `prompt_id`, is
#' their group. Other columns with one value an item are kept as item columns;
#' one with a role's name gets the prefix `item_`. Where a column may or may not
#' hold votes, you are asked for `voters`. [vote_panel()] finds the columns of a
#' data frame in the same way. In a wide table of battles, `winner` is gold or,
#' with no other votes, the one voter.
#'
#' A second table needs a column of items (for `source`, of voters), named as in
#' the votes or in the usual way, and a column of values. Its gold adds to the
#' file's own, and replaces it where they differ. Gold that you name twice must
#' agree, unless the later comes from [review_items()].
#'
#' @section Nested JSON:
#' A path names a field inside a record, wherever a column's name can stand.
#'
#' | a record holds | arguments |
#' | --- | --- |
#' | `"out": {"verdict": "A"}` | `answer = "out.verdict"` |
#' | `"votes": {"gpt": "A", "llama": "B"}` | `answer = "votes"` |
#' | `"votes": {"gpt": {"label": "A"}}` | `answer = "votes.*.label"` |
#' | `"v": [{"by": "gpt", "is": "A"}]` | `voter = "v.by", answer = "v.is"` |
#' | `"judge": ["gpt", "prompt-2"]` | `voter = "judge"`, or `"judge.1"` |
#' | `"text": "{\"score\": 4}"` | `answer = "text.score"` |
#' | `"labels": ["A", "B", "A"]` | `answer = "labels"` |
#'
#' In the last, positions stand in for voters, with a warning. In a document
#' whose keys are ids, as in `{"gpt": {"q1": "A"}}`, each level of keys is a
#' column, and the message says which was taken for the voters.
#'
#' @section Values:
#' Everything is read as text, without the blanks around it, so the ids `007`
#' and `7` differ and `T` and `None` are answers. Empty rows and a title above
#' the header are passed over. Scores keep all their digits, and a decimal
#' comma, for `vote_panel(scale = "score")` to read.
#'
#' A cell of a workbook gives its value and not its display: the number 7 shown
#' as `007` is `7`, a date is `2024-01-31`, and an error such as `#N/A` is
#' empty.
#'
#' Last rows of a wide table with names such as `Total` or `Accuracy` are left
#' out. Counts of votes, with a column a class, are refused.
#'
#' @section Limits:
#' A file may unpack to 1 GB, JSON may nest 126 levels deep, and a table may
#' have 100,000 columns and 200 million cells, empty ones included.
#'
#' @param path The path of a file, as a string.
#' @param item,voter The names or positions of one or more columns. The values
#'   of several are joined, as in `"q1/d2"`. `NULL` looks for the usual names.
#'   `item = FALSE` numbers the rows of a wide table.
#' @param answer The name or position of one column. `NULL` looks for the usual
#'   names.
#' @param voters The names or positions of the voters' columns in a wide table.
#' @param gold,source,group Each a column's name or position; or a second table,
#'   as a data frame or the path of a file, with a row an item (for `source`, a
#'   row a voter); or `FALSE` for none. `NULL` looks for the usual names.
#'   `source` and `group` may be several columns. `gold` may be several files,
#'   such as filled-in sheets from [sample_items()].
#' @param na All values that mean no vote, or no gold, source or group, as a
#'   character vector such as `c("NA", "-")`. An empty cell always does.
#' @param sheet The sheet of an xlsx file, as a string or a position. Needed
#'   only if several sheets hold a table.
#' @param delim The separator, as one character. `NULL` chooses among comma,
#'   semicolon, tab and `|`.
#' @param skip The number of rows above the header. `NULL` finds the header.
#' @param encoding The encoding of a text file, as a string that [iconv()]
#'   knows.
#' @param item_data Columns that describe the items, and have no other role:
#'   strings, positions or a tidyselect expression, which may rename them.
#' @param header `FALSE` if the first row holds votes, and `TRUE` if it names
#'   the columns. `NULL` stops where it looks like the rows below it.
#' @param quote The character around fields that hold the separator, or `""` if
#'   quotes are plain text.
#' @param transpose `TRUE` for a table with a row a voter, named in its first
#'   column, and a column an item. `NULL` stops where a table looks like one.
#' @returns The long table, which [vote_panel()] and every analysis take: a
#'   tibble with the character columns `item`, `voter` and `answer` (`NA` for an
#'   abstention) and, where known, `gold`, `source`, `group` and the item
#'   columns. A wide table that is mostly empty doesn't get a row for each empty
#'   cell, but every item and voter keeps at least one.
#' @family readers
#' @examplesIf rlang::is_installed("readr")
#' files <- system.file("extdata", package = "voteworth")
#' read_votes(file.path(files, "judges.csv"))
#'
#' read_votes(
#'   file.path(files, "crowd-labels.csv"),
#'   gold = file.path(files, "crowd-truth.csv")
#' )
#' @export
read_votes <- function(path, item = NULL, voter = NULL, answer = NULL,
                       voters = NULL, gold = NULL, source = NULL, group = NULL,
                       na = "NA", sheet = NULL, delim = NULL, skip = NULL,
                       encoding = "UTF-8", item_data = NULL, header = NULL,
                       quote = "\"", transpose = NULL) {
  call <- current_env()
  check_file(path)
  item_data <- enquo(item_data)
  given <- Filter(Negate(is.null), list(
    item = item, voter = voter, answer = answer, voters = voters,
    gold = gold, source = source, group = group,
    kept = named_columns(item_data)
  ))
  check_given_columns(given, call)
  if (!is.character(na)) stop_argument(na, "a character vector", "na", call)
  if (!is.null(transpose)) check_flag(transpose)
  format <- table_format(sheet, delim, skip, encoding, header, quote, call)
  format$given <- lapply(Filter(is.character, given), function(x) {
    x[!grepl(file_like, x) | !file.exists(x)]
  })
  format$by_position <- any(vapply(given, is.numeric, NA))
  format$numbered <- isFALSE(item)

  table <- read_table_file(path, format, call)
  collect_garbage(file.size(path), full = TRUE)
  if (length(table$cells) == 0) check_has_rows(NULL, path, call)
  if (isTRUE(transpose)) table <- transpose_table(table, call)
  table$oriented <- !is.null(transpose)
  given$kept <- given$kept %||% selected_columns(item_data, table, call)
  second <- list()
  for (role in intersect(names(given), c("gold", "source", "group"))) {
    parts <- if (is.data.frame(given[[role]])) given[role] else given[[role]]
    is_table <- vapply(parts, is_second_table, NA, table)
    second[[role]] <- parts[is_table]
    # New labels add to the file's own.
    given[[role]] <- if (!all(is_table)) {
      parts[!is_table]
    } else if (role != "gold" || isFALSE(parts)) {
      FALSE
    }
  }
  roles <- assign_columns(table, given, call)
  votes <- table_votes(table, roles, given, second, na, encoding, call)
  collect_garbage(file.size(path))
  warn_if_case_differs(votes$item, "items")
  warn_if_case_differs(votes$voter, "voters")
  inform_columns(votes, table, roles, given)
  votes
}

inform_columns <- function(votes, table, roles, given) {
  # In a wide table an empty cell is as likely an item the voter never saw.
  abstentions <- if (is.null(roles$voters)) "answers empty or in {.arg na}"
  kept <- setdiff(names(votes), long_roles)
  unused <- names(table$cells)[free_columns(table, roles)]
  unused <- setdiff(unused, c("", table$places, kept, sub("^item_", "", kept)))
  level <- match("voter", table$key_levels)
  notes <- c(role_notes(table, roles, given, "FALSE"), table$notes)
  inform_read(votes, abstentions, c(
    set_names(sprintf("{notes[%d]}", seq_along(notes)), "i"),
    i = if (!is.na(level) && is.null(given[["voter"]])) {
      "Took the keys at level {level} for the voters. If they are the items,
       set {.code item = {level}} and name the {.arg voter}, as in
       {.code voter = {3 - level}}."
    },
    i = if (length(kept) > 0) "Kept {first_few(kept, 10)} beside the votes.",
    i = if (length(unused) > 0) "Not used: {first_few(unused, 10)}."
  ))
}
