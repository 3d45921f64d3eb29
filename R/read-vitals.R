# What vitals::vitals_bind() returns: a row a task, item and epoch, with the
# answer and the target inside the list column `metadata`.

is_vitals_bind <- function(data) {
  is.data.frame(data) &&
    all(c("task", "id", "score", "metadata") %in% names(data)) &&
    is.list(data$metadata) &&
    nrow(data) > 0 &&
    is.data.frame(data$metadata[[1]])
}

# Each task is a source, and each of its epochs a voter.
vitals_long_table <- function(data, call) {
  answer <- nested_text(data$metadata, "result")
  if (all(is.na(answer))) {
    stop_voteworth(c(
      "The {.field metadata} of these vitals tasks holds no {.field result}.",
      i = "To let the scores vote, name the columns:
           {.code item = id, voter = task, answer = score}."
    ), "no_votes", call = call)
  }
  task <- as.character(data$task)
  item <- as_label(data$id)
  gold <- nested_text(data$metadata, "target")
  content <- vapply(data$metadata, function(sample) {
    fingerprint(as.list(sample)[intersect(c("input", "target"), names(sample))])
  }, "")
  check_same_items(item, content, task, call)
  # A task that ran once has no epoch.
  epoch <- as.numeric(data[["epoch"]] %||% rep(1, nrow(data))) %|% 1
  model_votes(vctrs::data_frame(
    item = item, answer = answer, gold = gold,
    voter = number_names(task, epoch, "epoch"), source = task, path = task,
    scores = logged_scores(list(score = as.character(data$score)), nrow(data))
  ))
}

nested_text <- function(samples, column) {
  vapply(samples, function(sample) {
    value <- unlist(dig(sample, column, 1) %||% dig(sample, column))
    if (length(value) == 0 || all(is.na(value))) {
      return(NA_character_)
    }
    paste(value, collapse = ", ")
  }, "")
}
