# One line of an lm-evaluation-harness samples file, cut down to what votes are
# made of.

# NULL for JSON that is no such line.
slim_line <- function(line) {
  responses <- dig_list(line, "filtered_resps")
  id <- dig_text(line, "doc_id")
  if (is.na(id) || length(responses) == 0) {
    return(NULL)
  }
  # Before version 0.4.7 a line doesn't list its metrics.
  metrics <- grep(other_fields, names(line), value = TRUE, invert = TRUE)
  listed <- intersect(metrics, unlist(line[["metrics"]]))
  if (length(listed) > 0) metrics <- listed
  slim <- list(
    id = id, doc = line[["doc"]], doc_hash = line[["doc_hash"]],
    target = line[["target"]], filter = line[["filter"]],
    grades = vapply(line[metrics], scalar_text, "")
  )
  if (!is_likelihood(responses[[1]])) {
    texts <- function(x) each_text(as.list(unlist(x)))
    slim$filtered <- texts(responses)
    raw <- texts(dig(line, "resps", 1))
    slim$repeats <- if (length(raw) > 1) raw
    return(slim)
  }
  # Mutual information adds each option again, without the question.
  kept <- seq_len(length(responses) %/% (1 + has_name(line, "acc_mutual_info")))
  slim$likelihoods <- each_text(responses[kept], 1)
  # NA where the file doesn't hold their text, as in the earliest layout.
  slim$options <- each_text(dig_list(line, "arguments"), 2)[kept]
  slim
}

other_fields <- "^(doc(_id)?|target|arguments|.*resps|filter|metrics|.*_hash)$"

is_likelihood <- function(response) {
  is.list(response) && length(response) == 2 &&
    dig_text(response, 2) %in% c("true", "false", "True", "False")
}

line_metrics <- function(lines) {
  names(lines[[1]]$grades)
}

# The scores under `metric`, or under every metric if the file lacks that one.
line_scores <- function(lines, metric) {
  if (!metric %in% line_metrics(lines)) {
    metric <- line_metrics(lines)
  }
  grades <- lapply(set_names(as.character(metric)), function(name) {
    vapply(lines, function(line) line$grades[name], "", USE.NAMES = FALSE)
  })
  logged_scores(grades, length(lines))
}
