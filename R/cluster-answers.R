#' Turn free-text answers into votes
#'
#' Voters who mean the same thing rarely write the same text.
#' `cluster_answers()` merges the answers to each item into clusters and gives
#' every member one text, so that [vote_panel()] counts them as one answer.
#'
#' @details
#' Texts are compared in lower case, without the blanks and dots at either end
#' (a decimal point, as in `.5`, stays). Texts that are then equal always share
#' a cluster. Any other answer is compared, item by item and in voter order,
#' with the first member of each cluster so far:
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
#'   other texts. An empty answer is never a vote.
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
                              "na", "none", "no answer"
                            )) {
  call <- current_env()
  if (!is.data.frame(data)) stop_argument(data, "a data frame", "data", call)
  check_unique_names(names(data), "Columns", call)
  columns <- default_role_columns(names(data), "gold", call)
  check_matchers(same, embed)
  check_number(threshold, min = -1, max = 1)
  if (!is.null(abstain) && !is.character(abstain)) {
    stop_argument(abstain, "a character vector", "abstain", call)
  }

  texts <- stack_texts(set_names(as.list(data)[columns], names(columns)), call)
  texts$key <- drop_abstentions(texts, text_key(clean_label(abstain, call)))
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
    text = text,
    key = text_key(text)
  )
}

# What is left of a label when case and the blanks and dots around it are gone.
# fold_label() goes further, as it may for classes: "1.10" is not always "1.1".
text_key <- function(text) {
  key <- gsub("\u2019", "'", fold_case(text), fixed = TRUE)
  key <- sub("^(?!\\.\\d)[.\\h\\v]+", "", key, perl = TRUE)
  sub("(?<![.\\h\\v])[.\\h\\v]++$", "", key, perl = TRUE)
}

# The keys of `texts`, with NA for each abstention and each empty gold.
drop_abstentions <- function(texts, abstain) {
  key <- texts$key
  is_empty <- key %in% ""
  is_listed <- !is.na(key) & !is_empty & key %in% abstain
  dropped <- (is_empty | is_listed) & !texts$is_gold
  if (any(dropped)) {
    inform_voteworth(
      paste(
        "{sum(dropped)} answer{?s} became {?an abstention/abstentions}:",
        "{first_few(unique(texts$text[dropped]))}."
      ),
      "abstentions"
    )
  }
  unreachable <- is_listed & texts$is_gold
  if (any(unreachable)) {
    warn_voteworth(
      c(
        "Voters who give the gold answer abstain on
         {first_few(unique(texts$item[unreachable]))}.",
        i = "If {first_few(unique(texts$text[unreachable]))} can be right,
             leave it out of {.arg abstain}."
      ),
      "gold_abstains"
    )
  }
  replace(key, dropped | is_empty, NA)
}
