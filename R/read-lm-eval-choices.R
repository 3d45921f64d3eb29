# Multiple choice in lm-evaluation-harness, which logs neither the chosen
# option nor, reliably, the right one.

choice_metrics <- c("acc", "acc_norm", "acc_bytes")
other_option <- "(other)"

# NULL where there is only one continuation to score.
choice_answers <- function(lines, metric, config, path, call) {
  likelihoods <- lapply(lines, `[[`, "likelihoods")
  if (all(lengths(likelihoods) < 2)) {
    return(NULL)
  }
  line <- factor(rep(seq_along(lines), lengths(likelihoods)), seq_along(lines))
  likelihoods <- unname(split(parse_number(unlist(likelihoods)), line))
  delimiter <- dig_text(config, "target_delimiter") %|% " "
  options <- lapply(lines, function(line) {
    text <- as.character(line[["options"]])
    delimited <- isTRUE(all(startsWith(text, delimiter)))
    substring(text, 1 + delimited * nchar(delimiter))
  })
  choose <- function(metric) {
    if (metric != "acc") {
      likelihoods <- per_length(likelihoods, options, metric, path, call)
    }
    vapply(likelihoods, function(x) c(which.max(x), NA)[1] - 1, 1)
  }
  # Only a metric that the file logs can show which option is right.
  logged <- intersect(c(metric, choice_metrics), line_metrics(lines))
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
  line <- rep(seq_along(lines), lengths(options))
  same <- which(trimws(target)[line] == trimws(unlist(options)))
  same <- same[match(seq_along(lines), line[same])]
  from_target <- position_readings(target)[c("zero", "letter")]
  from_target$text <- sequence(lengths(options))[same] - 1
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
  number <- parse_number(replace(text, !grepl("^[0-9]+$", text), NA))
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
