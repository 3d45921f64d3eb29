# How the readers of evaluation logs name items and voters across files.

# "m (epoch 2)" for each name that comes with more than one number.
number_names <- function(name, number, word) {
  several <- varies_within(number, name)
  name[several] <- paste0(name, " (", word, " ", number, ")")[several]
  name
}

# Ids are row numbers as often as not, so an id names one item only where the
# same was `asked`. Tasks that reuse ids put their name in front.
name_items <- function(rows, call, asked = rows$content) {
  item <- rows$id
  if (any(varies_within(asked, item) & varies_within(paste(rows$task), item))) {
    item <- ifelse(is.na(rows$task), item, paste0(rows$task, "/", item))
  }
  check_same_items(item, rows$content, rows$path, call)
  item
}

check_same_items <- function(item, content, path, call) {
  differs <- varies_within(content, item)
  if (any(differs)) {
    stop_voteworth(c(
      "The logs give the same id to different items.",
      x = "Items: {first_few(unique(item[differs]))}.",
      x = "Files: {first_few(unique(basename(path[differs])))}.",
      i = "Run every voter on the same data with fixed ids, or read these
           files one at a time."
    ), "items_differ", call = call)
  }
}

# Gives each log the lowest run number that no clashing earlier log of the same
# `name` has, so that logs of different items add up to one voter.
number_runs <- function(logs, name, clash) {
  run <- integer(length(logs))
  for (i in seq_along(logs)) {
    earlier <- which(name[seq_len(i - 1)] == name[i])
    taken <- run[Filter(function(j) clash(logs[[i]], logs[[j]]), earlier)]
    run[i] <- setdiff(seq_len(length(taken) + 1), taken)[1]
  }
  run
}

# The model of each row, numbered where several logs have it answer one item.
name_model_runs <- function(model, item, path) {
  log <- vctrs::vec_group_id(path)
  run <- number_runs(
    split(item, log), model[!duplicated(log)], function(a, b) any(a %in% b)
  )
  number_names(model, run[log], "run")
}

warn_if_apart <- function(votes, remedy) {
  if (!anyDuplicated(votes$item) && any(votes$voter != votes$voter[1])) {
    warn_voteworth(
      c(
        "No two of {first_few(unique(votes$voter))} have an item in common.",
        i = remedy
      ),
      "no_panel"
    )
  }
}

list_files <- function(paths) {
  first_few(unique(basename(paths)))
}

# Leaves out the logs that lack `what`, and stops if all do.
keep_logs <- function(logs, kept, what, call, hint = NULL) {
  paths <- each_text(logs, "path")
  if (!any(kept)) {
    stop_file(paths[1], c(x = "It has no {what}.", i = hint), "no_votes", call)
  }
  if (!all(kept)) {
    warn_voteworth(
      "Left out logs with no {what}: {list_files(paths[!kept])}.", "skipped"
    )
  }
  logs[kept]
}
