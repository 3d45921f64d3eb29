# Which generated answers lm-evaluation-harness counts as right.

# For each line the answers that count as right. A target is an answer, a list
# of answers, or a position among options. The reading that gives most of the
# logged grades is taken, and of equally good ones the first.
accepted_answers <- function(lines, answer, correct, config, ignored) {
  target <- lapply(lines, function(line) {
    each_text(as.list(unlist(line[["target"]])))
  })
  readings <- list(lapply(target, \(x) printed_list(x) %||% x), target)
  if (all(grepl("^[0-9]+$", target))) {
    options <- lapply(lines, option_lists, dig(config, "doc_to_choice"))
    by_option <- lapply(names(options[[1]]), function(name) {
      Map(\(x, at) c(x[[name]], NA)[as.numeric(at) + 1], options, target)
    })
    stated <- !is.null(dig(config, "doc_to_choice"))
    readings <- append(by_option, list(target), stated * length(by_option))
  }
  answer <- clean_label(drop_ignored(answer, ignored))
  readings <- lapply(unique(readings), function(reading) {
    text <- clean_label(drop_ignored(as.character(unlist(reading)), ignored))
    line <- factor(rep(seq_along(lines), lengths(reading)), seq_along(lines))
    unname(split(text[!is.na(text)], line[!is.na(text)]))
  })
  agreed <- vapply(readings, function(reading) {
    sum(mapply(`%in%`, answer, reading) == correct, na.rm = TRUE)
  }, 1)
  readings[[which.max(agreed)]]
}

# The entries of a list as Python prints it, or NULL for other text.
printed_list <- function(text) {
  entry <- "'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|-?[0-9.]++"
  whole <- sprintf("^\\[(?:(?:%s)(?:, ?|(?=\\])))++\\]$", entry)
  if (length(text) != 1 || !grepl(whole, text, perl = TRUE)) {
    return(NULL)
  }
  entries <- regmatches(text, gregexpr(entry, text, perl = TRUE))[[1]]
  gsub("^['\"]|['\"]$|\\\\(['\"\\\\])", "\\1", entries, perl = TRUE)
}

# The lists that may be a line's options: first what the task's `template`
# spells out or names, then every array in the document.
option_lists <- function(line, template) {
  doc <- dig_list(line, "doc")
  text <- scalar_text(template)
  words <- strsplit(text, "\\W+")[[1]]
  stated <- list(
    listed = if (is.list(template)) template,
    printed = printed_list(trimws(gsub("[{}]", "", text))),
    named = unlist(doc[intersect(words, names(doc))])
  )
  nested <- unlist(Filter(is_json_object, doc), recursive = FALSE)
  lists <- c(stated, Filter(is_json_array, c(doc, nested)))
  lapply(Filter(length, lists), each_text)
}

exact_match_options <- function(config, target) {
  metrics <- dig_list(config, "metric_list")
  options <- dig(metrics[each_text(metrics, "metric") %in% "exact_match"], 1)
  if (is.null(options) && all(grepl("#### ", target, fixed = TRUE))) {
    return(list(regexes_to_ignore = list(",", "\\$", "(?s).*#### ", "\\.$")))
  }
  options
}

drop_ignored <- function(text, options) {
  patterns <- c(
    each_text(dig_list(options, "regexes_to_ignore")),
    if (isTRUE(dig(options, "ignore_punctuation"))) "[[:punct:]]",
    if (isTRUE(dig(options, "ignore_numbers"))) "[0-9]"
  )
  for (pattern in setdiff(patterns, NA)) {
    # A pattern that only Python knows shows in the check against the grades.
    text <- tryCatch(
      gsub(pattern, "", text, perl = TRUE),
      warning = function(cnd) text
    )
  }
  if (isTRUE(dig(options, "ignore_case"))) fold_case(text) else text
}
