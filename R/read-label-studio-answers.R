# The annotations and predictions of Label Studio as rows of votes.

# By id, as the other fields of a user are personal.
annotator_name <- function(annotation) {
  user <- dig(annotation, "completed_by")
  paste("user", dig_text(user, "id") %|% scalar_text(user) %|% "unknown")
}

model_name <- function(prediction) {
  dig_text(prediction, "model_version") %|% "unnamed model"
}

entry_rows <- function(found, name_voter, question) {
  entries <- found$entries
  is_set <- function(field) each_text(entries, field) %in% "true"
  answer <- vapply(entries, entry_answer, "", question)
  answer[is_set("was_cancelled") | is_set("skipped")] <- NA
  vctrs::data_frame(
    task = found$task,
    voter = vapply(entries, name_voter, ""),
    answer = answer,
    is_gold = is_set("ground_truth"),
    prompted = lengths(lapply(entries, dig, "parent_prediction")) > 0 |
      lengths(lapply(entries, dig, "prediction")) > 0
  )
}

entry_answer <- function(entry, question) {
  results <- dig_list(entry, "result")
  results <- results[each_text(results, "from_name") %in% question]
  parts <- unlist(lapply(results, function(result) {
    # Most types name their field, but not text areas and pairwise choices.
    fields <- c(dig_text(result, "type"), "choices", "text", "selected")
    value <- dig_list(result, "value")
    value <- dig(value[intersect(fold_case(fields), names(value))], 1)
    if (is_json_object(value)) {
      return(ranking_text(value, question))
    }
    # A taxonomy's choice is a path.
    vapply(as.list(value), function(part) {
      paste(each_text(as.list(part)), collapse = " > ")[!is.null(part)][1]
    }, "")
  }))
  paste(sort(as.character(parts), method = "radix"), collapse = ", ")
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
