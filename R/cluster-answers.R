#' Turn free-text answers into votes
#'
#' Voters who mean the same thing rarely write the same text.
#' `cluster_answers()` merges the answers to each item into clusters and gives
#' every member one text, so that [vote_panel()] counts them as one answer.
#'
#' @details
#' Texts are compared in lower case, without the blanks and dots at either end
#' (a decimal point, as in `.5`, stays). Quoted or bracketed text, such as
#' `'abc'` or `[1, 2]`, is compared as written. Equal numbers, such as `417` and
#' `417.0`, are one answer, but a code with leading zeros is not a number. Texts
#' that are then equal always share a cluster. Any other answer is compared,
#' item by item and in voter order, with the first member of each cluster so
#' far:
#'
#' * with `same`, it joins the first cluster for which `same()` is `TRUE`;
#' * with `embed`, it joins the nearest cluster, if the cosine
#'   \eqn{a \cdot b / (\|a\| \|b\|)}{a.b / (|a| |b|)} reaches `threshold`;
#' * otherwise it starts a cluster.
#'
#' Gold is placed last, by the same rule, so it never changes how the votes
#' cluster. Gold that joins no cluster stays an answer that no voter gave.
#'
#' Embeddings tend to merge different short facts, such as two dates or two
#' amounts, which makes the voters look more alike than they are. Use `same`
#' for such answers.
#'
#' @param data A long data frame with columns `item`, `voter`, `answer` and,
#'   optionally, `gold`.
#' @param same `NULL`, or a function of two strings, a cluster's first member
#'   and a new text, that returns `TRUE` if they mean the same and `FALSE` if
#'   not. It is never called twice with the same arguments, nor for texts that
#'   are already equal.
#' @param embed `NULL`, or a function of a character vector that returns a
#'   numeric matrix with one row a text, or a list with one vector a text. It
#'   is called at most once, with the distinct texts that need comparing. Give
#'   `same` or `embed`, not both.
#' @param threshold A number from -1 to 1: the least cosine at which `embed`
#'   merges two texts. A good value depends on the embedding model.
#' @param abstain A character vector of answers that mean no vote, compared like
#'   other texts. An empty answer is never a vote. Of the default values, one
#'   that is some item's gold is an answer.
#' @param exact `TRUE` to compare all texts as written, as the output of a
#'   program must be, or `FALSE` to do so only for quoted and bracketed ones. By
#'   default it is `TRUE`, with a message, if a fifth of the items, and at least
#'   20, have an answer in square or curly brackets.
#' @returns `data` as a tibble, with the same rows and columns. `answer` and
#'   `gold` hold the text of their cluster's first member, in its first spelling
#'   in the table, and abstentions are `NA`. A message counts the answers that
#'   became abstentions.
#' @examples
#' answers <- data.frame(
#'   item = "capital of France",
#'   voter = c("a", "b", "c", "d", "e"),
#'   answer = c("Paris", "paris.", "It is Paris", "Lyon", "I don't know"),
#'   gold = "PARIS"
#' )
#' cluster_answers(answers)
#'
#' # In practice `same` often asks a model
#' last_word <- function(text) tolower(sub(".* ", "", text))
#' cluster_answers(answers, same = function(a, b) last_word(a) == last_word(b))
#' @export
cluster_answers <- function(data, same = NULL, embed = NULL, threshold = 0.78,
                            abstain = c(
                              "unknown", "i don't know", "i dont know", "n/a",
                              "no answer"
                            ),
                            exact = NULL) {
  call <- current_env()
  if (!is.data.frame(data)) stop_argument(data, "a data frame", "data", call)
  check_unique_names(names(data), "Columns", call)
  columns <- default_role_columns(names(data), "gold", call)
  check_matchers(same, embed)
  check_number(threshold, min = -1, max = 1)
  if (!is.null(abstain) && !is.character(abstain)) {
    stop_argument(abstain, "a character vector", "abstain", call)
  }
  if (!is.null(exact)) check_flag(exact, "exact", call)

  texts <- stack_texts(set_names(as.list(data)[columns], names(columns)), call)
  texts$key <- text_key(texts$text, exact %||% is_program_output(texts))
  loose <- text_key(texts$text)
  listed <- text_key(clean_label(abstain, call))
  if (missing(abstain)) listed <- setdiff(listed, loose[texts$is_gold])
  texts$key <- drop_abstentions(texts, loose %in% setdiff(listed, NA))
  texts <- texts[!is.na(texts$key), ]
  first_key <- cluster_keys(texts, same, embed, threshold, call)
  merged <- texts$text[match(first_key, texts$key)]

  # A group_by() stays, for the functions that come next.
  if (!tibble::is_tibble(data)) data <- tibble::as_tibble(data)
  for (role in intersect(c("answer", "gold"), names(columns))) {
    at <- texts$is_gold == (role == "gold")
    data[[columns[[role]]]] <- replace(
      rep(NA_character_, nrow(data)), texts$row[at], merged[at]
    )
  }
  data
}

# A row for each answer, in voter order, and then a row for each gold.
stack_texts <- function(values, call) {
  for (role in names(values)) check_values(values[[role]], role, call)
  index_ids(values$item, "item", call)
  row <- order(index_ids(values$voter, "voter", call)$at)
  given <- c(as_label(values$answer[row]), as_label(values$gold[row]))
  text <- clean_label(given, call)
  text[is.na(text) & !is.na(given)] <- ""
  tibble(
    row = rep_len(row, length(text)),
    item = values$item[row],
    is_gold = seq_along(text) > length(values$item),
    text = text
  )
}

is_program_output <- function(texts) {
  listed <- !texts$is_gold & grepl("^[[{].*[]}]$", texts$text)
  n_items <- vctrs::vec_unique_count(texts$item[listed])
  found <- n_items >= max(20, vctrs::vec_unique_count(texts$item) / 5)
  if (found) {
    inform_voteworth(
      c(
        "The answers look like the output of programs, so case and dots count.",
        i = "To ignore them, use {.code exact = FALSE}."
      ),
      "exact_answers"
    )
  }
  found
}

# What is left of a label when case and the blanks and dots around it are gone.
text_key <- function(text, exact = FALSE) {
  distinct <- unique(text)
  key <- gsub("\u2019", "'", fold_case(distinct), fixed = TRUE)
  key <- sub("^(?!\\.\\d)[.\\h\\v]+", "", key, perl = TRUE)
  key <- sub("(?<![.\\h\\v])[.\\h\\v]++$", "", key, perl = TRUE)
  literal <- exact | grepl(literal_text, distinct, perl = TRUE)
  key[literal] <- distinct[literal]
  # Without leading zeros, a decimal comma, or more digits than a double has.
  numeric <- grepl("^[-+]?(0|[1-9][0-9,]*)?(\\.[0-9]+)?(e[-+]?[0-9]+)?$", key) &
    comma_role(key) %in% c("none", "thousands") &
    nchar(gsub("\\.0+$|\\D", "", key)) <= 15
  number <- parse_number(key[numeric])
  key[numeric][is.finite(number)] <- as_label(number[is.finite(number)])
  key[match(text, distinct)]
}

# An option's letter, as in "(A)", is no literal.
literal_text <- "(?s)^(?!\\(\\pL\\)$)(?:(['\"`]).*\\1|[[({].*[])}])$"

# The keys of `texts`, with NA for each that is empty or `listed`.
drop_abstentions <- function(texts, listed) {
  empty <- texts$key %in% ""
  dropped <- listed | (empty & !texts$is_gold)
  n_labels <- vctrs::vec_unique_count(texts$item[dropped & texts$is_gold])
  if (any(dropped)) {
    inform_voteworth(
      paste0(
        "{n_votes} answer{?s} became {?an abstention/abstentions}",
        if (n_labels > 0) ", and {count_of(n_labels, 'item')} lost the gold",
        ": {first_few(unique(texts$text[dropped]))}."
      ),
      "abstentions",
      env = env(n_votes = sum(dropped & !texts$is_gold))
    )
  }
  replace(texts$key, dropped | empty, NA)
}
