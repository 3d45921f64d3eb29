# Multiple choice in lm-evaluation-harness, which logs neither the chosen
# option nor, reliably, the right one.

other_option <- "(other)"

is_likelihood <- function(response) {
  is.list(response) && length(response) == 2 &&
    tolower(dig_text(response, 2)) %in% c("true", "false")
}

choice_answers <- function(lines, metric, config, path, call) {
  likelihoods <- lapply(lines, option_likelihoods)
  n_options <- lengths(likelihoods)
  if (all(n_options < 2)) {
    stop_file(path, c(
      x = "It scores one continuation a document, so no model chose an answer."
    ), "no_votes", call)
  }
  options <- Map(
    option_texts, lines, n_options,
    dig_text(config, "target_delimiter") %|% " "
  )
  if (metric != "acc") {
    likelihoods <- per_length(likelihoods, options, metric, path, call)
  }
  chosen <- vapply(likelihoods, function(x) c(which.max(x), NA)[1] - 1, 1)
  correct <- logged_correct(lines, metric)
  gold <- choice_gold(lines, options, chosen, correct)
  if (all(is.na(correct))) {
    warn_voteworth(
      "{first_few(basename(path))} gives no gold, as it doesn't log {metric} as
       right or wrong. See {.arg metric}.",
      "no_gold"
    )
  }
  vctrs::data_frame(
    answer = as.character(chosen),
    gold = as.character(gold),
    correct = correct,
    options = vapply(options, function(x) {
      if (anyNA(x)) NA_character_ else fingerprint(x)
    }, "")
  )
}

option_likelihoods <- function(line) {
  likelihoods <- as_number(each_text(line[["filtered_resps"]], 1))
  # Mutual information adds each option again, without the question.
  if (has_name(line, "acc_mutual_info")) {
    likelihoods <- likelihoods[seq_len(length(likelihoods) %/% 2)]
  }
  likelihoods
}

# NA where the file doesn't hold them, as in the earliest layout.
option_texts <- function(line, n_options, delimiter) {
  text <- each_text(dig_list(line, "arguments"), 2)[seq_len(n_options)]
  if (isTRUE(all(startsWith(text, delimiter)))) {
    text <- substring(text, nchar(delimiter) + 1)
  }
  text
}

per_length <- function(likelihoods, options, metric, path, call) {
  if (anyNA(unlist(options))) {
    stop_file(path, c(
      x = "It doesn't hold the text of each option, which {metric} needs.",
      i = "Use {.code metric = \"acc\"}."
    ), "format", call)
  }
  unit <- if (metric == "acc_bytes") "bytes" else "chars"
  Map(function(x, text) x / nchar(text, unit), likelihoods, options)
}

# The target may be a position, a letter, an option's text or none of these.
# A reading counts if it gives the logged grade on every line.
choice_gold <- function(lines, options, chosen, correct) {
  fields <- c("gold", "label", "answer", "correct", "answerKey")
  target <- each_text(lines, "target")
  by_text <- mapply(
    function(x, text) match(trimws(x), trimws(text), incomparables = NA) - 1,
    target, options,
    USE.NAMES = FALSE
  )
  from_target <- position_readings(target)[c("zero", "letter")]
  from_target$text <- by_text
  from_doc <- unlist(lapply(fields, function(field) {
    position_readings(each_text(lines, "doc", field))
  }), recursive = FALSE)
  for (readings in list(from_target, from_doc)) {
    fitting <- unique(Filter(function(gold) {
      in_range <- gold >= 0 & gold < lengths(options)
      isTRUE(all(in_range & ((gold == chosen) == correct | is.na(chosen))))
    }, readings))
    if (length(fitting) == 1) {
      return(fitting[[1]])
    }
  }
  right_or_other <- ifelse(lengths(options) == 2, 1 - chosen, NA)
  ifelse(correct, chosen, right_or_other)
}

position_readings <- function(text) {
  number <- as_number(ifelse(grepl("^[0-9]+$", text), text, NA))
  list(
    zero = number, one = number - 1,
    letter = match(tolower(trimws(text)), letters) - 1
  )
}

# One gold an item, from all files. Leaving it unknown where every voter was
# wrong would drop the hardest items and raise every accuracy.
complete_gold <- function(rows, item) {
  known <- !is.na(rows$gold)
  gold <- rows$gold[known][match(item, item[known])]
  gold[is.na(gold) & item %in% item[rows$correct %in% FALSE]] <- other_option
  gold
}
