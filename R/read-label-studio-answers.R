# The annotations and predictions of Label Studio as rows of votes.

# A row for each entry, or for each of a task's images or texts that it answers.
entry_rows <- function(entries, question) {
  results <- lapply(entries$entry, function(entry) {
    results <- dig_list(entry, "result")
    results <- results[each_text(results, "from_name") %in% question]
    if (length(results) > 0) unname(results) else list(NULL)
  })
  position <- rep(seq_along(results), lengths(results))
  results <- unlist(results, recursive = FALSE)
  rows <- entries[position, ]
  field <- function(...) each_text(rows$entry, ...)
  answer <- vapply(results, result_answer, "", question)
  answer[grep("true", paste(field("was_cancelled"), field("skipped")))] <- NA
  # By id, as the other fields of a user are personal.
  user <- field("completed_by", "id") %|% field("completed_by") %|% "unknown"
  model <- field("model_version") %|% "unnamed model"
  vctrs::data_frame(
    rows[c("task", "place", "by_model")],
    position = paste("at", position), part = each_text(results, "item_index"),
    voter = ifelse(rows$by_model, model, paste("user", user)),
    answer = clean_label(answer), id = field("id"),
    updated = field("updated_at"), is_gold = field("ground_truth") %in% "true",
    prompted = !is.na(field("parent_prediction")) |
      lengths(lapply(rows$entry, dig, "prediction")) > 0
  )
}

result_answer <- function(result, question) {
  # Most types name their field, but not text areas and pairwise choices.
  fields <- c(dig_text(result, "type"), "choices", "text", "selected")
  value <- dig_list(result, "value")
  value <- dig(value[intersect(fold_case(fields), names(value))], 1)
  if (is_json_object(value)) {
    return(ranking_text(value, question))
  }
  # A taxonomy's choice is a path.
  parts <- vapply(Filter(length, as.list(value)), function(part) {
    paste(each_text(as.list(part)), collapse = " > ")
  }, "")
  paste(sort(parts, method = "radix"), collapse = ", ")
}

# A ranker logs a list for each bucket, and under "_" what was put in none.
# Without buckets, its one list has the name of the question.
ranking_text <- function(buckets, question) {
  text <- vapply(buckets, \(x) paste(each_text(x), collapse = " > "), "")
  if (identical(names(text), question)) {
    return(text)
  }
  name <- sort(setdiff(names(text)[nzchar(text)], "_"), method = "radix")
  paste(sprintf("%s: %s", name, text[name]), collapse = "; ")
}
