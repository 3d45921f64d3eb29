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

check_same_items <- function(item, content, path, call, key = item) {
  differs <- varies_within(content, key)
  if (any(differs)) {
    stop_voteworth(c(
      "The logs give the same id to different items.",
      x = "Items: {first_few(unique(item[differs]))}.",
      x = "Files: {list_files(path[differs])}.",
      i = "Run every voter on the same data with fixed ids, or read these
           files one at a time."
    ), "items_differ", call = call)
  }
}

# The run behind each row, which is of an `item` and from one of the `logs`.
# A log has a `model`, `settings`, the id of its `launch` and a `rank` in time.
# Logs with equal settings add up to one run, unless they share an item.
name_runs <- function(logs, log, item) {
  model <- each_text(logs, "model")
  settings <- telling_settings(logs, model, log, item)
  kind <- vapply(settings, function(x) fingerprint(names(x), x), "")
  shown <- vapply(settings, function(x) {
    pairs <- paste0(sub(".*[.]", "", names(x)), "=", x)
    toString(unique(grep(shown_settings, pairs, value = TRUE)))
  }, "")
  name <- ifelse(nzchar(shown), paste0(model, " (", shown, ")"), model)
  items <- unname(split(item, factor(log, seq_along(logs))))
  overlap <- function(a, b) any(unlist(items[a]) %in% unlist(items[b]))
  oldest <- intersect(order(vapply(logs, `[[`, 1, "rank")), log)
  launch <- paste(name, kind, each_text(logs, "launch"))[oldest]
  launch <- paste(launch, number_apart(oldest, launch, overlap))
  sets <- split(oldest, match(launch, launch))
  run <- number_apart(sets, name[vapply(sets, min, 1)], function(a, b) {
    kind[a[1]] != kind[b[1]] || overlap(a, b)
  })
  run <- rep(run, lengths(sets))[match(seq_along(logs), unlist(sets))]
  number_names(name, run, "run")[log]
}

# Only these go into a name, as any other might be a secret.
shown_settings <- paste0(
  "^(temperature|top_[kp]|seed|(reasoning_)?effort|(max|reasoning)_tokens|",
  "num_fewshot|revision|dtype)=.{1,40}$"
)

# For each log, the settings that tell it from others of its model. Those under
# "task" differ from task to task anyway, so count only where items are shared.
telling_settings <- function(logs, model, log, item) {
  settings <- lapply(logs, `[[`, "settings")
  asked <- paste(model[log], item)
  for (key in unique(unlist(lapply(settings, names)))) {
    value <- paste(model, vapply(settings, `[`, "", key))
    tells <- varies_within(value, model)
    if (any(tells) && startsWith(key, "task.")) {
      tells <- value %in% value[log][varies_within(value[log], asked)]
    }
    settings[!tells] <- lapply(settings[!tells], \(x) x[names(x) != key])
  }
  settings
}

# Named text, without the settings that only say how calls are sent.
flat_settings <- function(model, task) {
  values <- unlist(sort_keys(list(model = model, task = task))) %||% character()
  values <- set_names(as.character(values), make.unique(names2(values)))
  sending <- "retries|timeout|connections|[.](batch|cache|device|api_key)"
  values[!grepl(sending, names(values))]
}

# Gives each of `x` the lowest number that no clashing earlier one of the same
# `name` has.
number_apart <- function(x, name, clash) {
  number <- integer(length(x))
  for (i in seq_along(x)) {
    earlier <- which(name[seq_len(i - 1)] == name[i])
    taken <- number[Filter(function(j) clash(x[[i]], x[[j]]), earlier)]
    number[i] <- setdiff(seq_len(length(taken) + 1), taken)[1]
  }
  number
}

# One of the `rows` for each `key`: the first in `preference`, their positions.
vote_once <- function(rows, key, preference) {
  first <- preference[!duplicated(key[preference])]
  if (length(first) < nrow(rows)) {
    inform_voteworth(
      "Passed over {count_of(nrow(rows) - length(first), 'record')} of what was
       logged more than once, as by a retry, a copy or scoring again.",
      "skipped"
    )
  }
  vctrs::vec_slice(rows, sort(first))
}

# Adds those of the `fields`, a list for each row, that have one value an item.
with_item_columns <- function(votes, fields) {
  id <- vctrs::vec_group_id(fields)
  fields <- fields[!duplicated(id)]
  reserved <- c("gold", "source", "group", "system", "score", names(votes))
  for (name in setdiff(unlist(lapply(fields, names)), "")) {
    value <- each_text(fields, name)[id]
    if (!all(is.na(value)) && !any(varies_within(value, votes$item))) {
      prefix <- if (fold_case(name) %in% reserved) "item_"
      votes[[paste0(prefix, name)]] <- spread_over(value, votes$item)
    }
  }
  with_empty_roles(votes)
}

warn_if_apart <- function(votes, remedy) {
  if (!anyDuplicated(votes$item) && any(votes$voter != votes$voter[1])) {
    problem <- "No two of {first_few(unique(votes$voter))} share an item."
    warn_voteworth(c(problem, i = remedy), "no_panel")
  }
}

list_files <- function(paths) first_few(unique(basename(paths)))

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
