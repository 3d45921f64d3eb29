# Multiple choice in lm-evaluation-harness, which logs neither the chosen
# option nor, reliably, the right one.

choice_metrics <- c("acc", "acc_norm", "acc_bytes")
other_option <- "(other)"

is_likelihood <- function(response) {
  is.list(response) && length(response) == 2 &&
    dig_text(response, 2) %in% c("true", "false", "True", "False")
}

# NULL where there is only one continuation to score.
choice_answers <- function(lines, metric, config, path, call) {
  likelihoods <- lapply(lines, option_likelihoods)
  n_options <- lengths(likelihoods)
  if (all(n_options < 2)) {
    return(NULL)
  }
  options <- Map(
    option_texts, lines, n_options,
    dig_text(config, "target_delimiter") %|% " "
  )
  choose <- function(metric) {
    if (metric != "acc") {
      likelihoods <- per_length(likelihoods, options, metric, path, call)
    }
    vapply(likelihoods, function(x) c(which.max(x), NA)[1] - 1, 1)
  }
  # Only a metric that the file logs can show which option is right.
  logged <- intersect(c(metric, choice_metrics), names(lines[[1]]))
  logged <- c(logged, "acc")[1]
  graded <- choose(logged)
  scores <- line_scores(lines, logged)
  score <- scores[[logged]] %||% rep(NA, length(lines))
  gold <- as.character(choice_gold(lines, options, graded, score))
  metric <- metric %||% logged
  vctrs::data_frame(
    line = seq_along(lines), repetition = 1, reduced = FALSE, metric = metric,
    answer = as.character(if (metric == logged) graded else choose(metric)),
    gold = gold, accepted = as.list(gold), scores = scores,
    correct = if (all(score %in% 0:1)) score == 1 else NA,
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
choice_gold <- function(lines, options, chosen, score) {
  # Partial credit means that no single option is the right one.
  if (!all(score %in% c(0, 1, NA))) {
    return(rep(NA, length(lines)))
  }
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
      isTRUE(all(gold >= 0 & gold < lengths(options))) &&
        all((gold == chosen) == score, na.rm = TRUE)
    }, readings))
    if (length(fitting) == 1) {
      return(fitting[[1]])
    }
    # Without grades, nothing speaks for a field of the document.
    if (all(is.na(score))) break
  }
  right_or_other <- ifelse(lengths(options) == 2, 1 - chosen, NA)
  ifelse(score == 1, chosen, right_or_other)
}

position_readings <- function(text) {
  number <- as_number(ifelse(grepl("^[0-9]+$", text), text, NA))
  list(
    zero = number, one = number - 1,
    letter = match(fold_case(trimws(text)), letters) - 1
  )
}

# One gold an item, by preference from a voter who was right. Leaving it unknown
# where every voter was wrong would drop the hardest items and raise every
# accuracy.
complete_gold <- function(rows) {
  known <- intersect(order(!rows$correct), which(!is.na(rows$gold)))
  gold <- rows$gold[known][match(rows$item, rows$item[known])]
  missed <- rows$item[!is.na(rows$metric) & rows$correct %in% FALSE]
  replace(gold, is.na(gold) & rows$item %in% missed, other_option)
}

# The scores under `metric`, or under every metric if the file lacks that one.
line_scores <- function(lines, metric) {
  fields <- names(lines[[1]])
  if (!metric %in% fields) {
    metric <- each_text(dig_list(lines, 1, "metrics"))
  }
  if (length(metric) == 0) {
    metric <- fields[!grepl("^(doc_id|target|filter|.*_hash)$", fields)]
  }
  grades <- lapply(set_names(metric), function(name) each_text(lines, name))
  logged_scores(grades, length(lines))
}
