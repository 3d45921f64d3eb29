# What vitals::vitals_bind() returns: a row a task, item and epoch, with the
# answer and the target inside the list column `metadata`.

is_vitals_bind <- function(data) {
  is.data.frame(data) &&
    all(c("task", "id", "score", "metadata") %in% names(data)) &&
    is.list(data$metadata) &&
    nrow(data) > 0 &&
    is.data.frame(data$metadata[[1]])
}

# Each task is a source, and each of its epochs a voter. It votes with its
# results or, in a panel `of_scores` where those are text, with its scores.
vitals_long_table <- function(data, of_scores, call) {
  answer <- nested_text(data$metadata, "result")
  task <- as.character(data$task)
  item <- as_label(data$id)
  content <- vapply(data$metadata, function(sample) {
    fingerprint(as.list(sample)[intersect(c("input", "target"), names(sample))])
  }, "")
  check_same_items(item, content, task, call)
  # A task that ran once has no epoch.
  epoch <- as.numeric(data[["epoch"]] %||% rep(1, nrow(data))) %|% 1
  voter <- number_names(task, epoch, "epoch")
  fields <- lapply(data$metadata, function(sample) {
    sample <- Filter(function(x) is.atomic(x) && length(x) == 1, sample)
    lapply(sample[!grepl("^(target|scorer|result)", names(sample))], as.vector)
  })
  if (of_scores && !any(is_number_text(answer))) {
    if (any(varies_within(answer, item))) {
      stop_voteworth(c(
        "The tasks' results differ, so their scores rate different outputs.",
        i = "For a panel of judges, score the same results with each."
      ), "no_panel", call = call)
    }
    # One unreadable grade leaves all of them as text.
    score <- grade_number(data$score)
    if (is.numeric(data$score) || any(is.na(score) & !is.na(data$score))) {
      score <- data$score
    }
    votes <- tibble::tibble(item, voter, answer = score, source = task)
    return(with_item_columns(votes, Map(c, fields, result = answer)))
  }
  if (all(is.na(answer))) {
    stop_voteworth(c(
      "The {.field metadata} of these vitals tasks holds no {.field result}.",
      i = "To let the scores vote, name the columns:
           {.code item = id, voter = task, answer = score}."
    ), "no_votes", call = call)
  }
  model_votes(vctrs::data_frame(
    item = item, voter = voter, answer = answer, fields = fields,
    gold = nested_text(data$metadata, "target"), source = task, path = task,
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
