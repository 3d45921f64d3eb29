# The one path from any reader to the long table, and what the readers of
# evaluation logs share on the way there.

# Blank text becomes NA, and a column that nothing is known of is left out.
new_long_table <- function(item, voter, answer, gold = NULL, source = NULL,
                           group = NULL) {
  optional <- lapply(
    list(gold = gold, source = source, group = group), clean_text
  )
  optional <- Filter(function(x) !all(is.na(x)), optional)
  votes <- tibble::tibble(
    item = unname(item), voter = unname(voter), answer = clean_text(answer),
    !!!optional
  )
  if (has_name(votes, "source")) {
    votes$source <- spread_over(votes$source, votes$voter) %|% votes$voter
  }
  votes
}

# Text that looks the same becomes the same: accents as macOS stores them, and
# no-break spaces and minus signs as web pages have them. Blank text is NA.
clean_text <- function(x) {
  values <- unique(as.character(x))
  text <- gsub("\u00a0", " ", utf8::utf8_normalize(values), fixed = TRUE)
  text <- gsub("\u2212", "-", text, fixed = TRUE)
  clean_label(text)[match(x, values)]
}

# Fills the gaps in `x` from other rows of the same `key`.
spread_over <- function(x, key) {
  known <- !is.na(x)
  x[!known] <- x[known][match(key[!known], key[known])]
  x
}

# For each element, how many times its key has come up so far.
occurrence <- function(...) {
  key <- vctrs::vec_group_id(vctrs::data_frame(..., .name_repair = "minimal"))
  rank <- integer(length(key))
  rank[order(key)] <- sequence(tabulate(key, attr(key, "n")))
  rank
}

# Which elements have a `key` that goes with more than one `value`.
varies_within <- function(value, key) {
  known <- !is.na(value)
  pairs <- vctrs::vec_unique(
    vctrs::data_frame(key = key[known], value = value[known])
  )
  key %in% pairs$key[duplicated(pairs$key)]
}

# "m (epoch 2)" for each name that comes with more than one number.
number_names <- function(name, number, word) {
  several <- varies_within(number, name)
  name[several] <- paste0(name, " (", word, " ", number, ")")[several]
  name
}

# Ids are row numbers as often as not, so an id names one item only where the
# content agrees. Tasks that reuse ids put their name in front.
name_items <- function(rows, call) {
  item <- rows$id
  if (any(varies_within(rows$content, item))) {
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
      c("No two voters have an item in common.", i = remedy), "no_panel"
    )
  }
}

# A harness may accept "It is Paris." for "Paris". Accuracy from the long table
# would then differ from the log's.
warn_if_grades_differ <- function(votes, correct) {
  if (!has_name(votes, "gold")) {
    return(invisible())
  }
  differs <- which((tolower(votes$answer) == tolower(votes$gold)) != correct)
  if (length(differs) > 0) {
    warn_voteworth(c(
      "Comparing answer and gold gives another grade than the log's for
       {format_count(length(differs))} of {format_count(nrow(votes))} votes.",
      i = "Item {first_few(votes$item[differs[1]])} has the answer
           {first_few(votes$answer[differs[1]])} and the gold
           {first_few(votes$gold[differs[1]])}.",
      i = "Merge equal answers with {.fn cluster_answers} before you rely on
           accuracy."
    ), "grades_differ")
  }
}

# `abstentions` says what a missing answer stands for in this format.
inform_read <- function(votes, abstentions, notes = NULL, env = caller_env()) {
  counts <- list(
    n_votes = sum(!is.na(votes$answer)),
    n_missing = sum(is.na(votes$answer)),
    n_items = vctrs::vec_unique_count(votes$item),
    voter_names = unique(votes$voter)
  )
  inform_voteworth(c(
    "Read {count_of(n_votes, 'vote')} on {count_of(n_items, 'item')} by
     {first_few(voter_names)}.",
    i = if (counts$n_missing > 0 && !is.null(abstentions)) {
      paste0("{count_of(n_missing, 'abstention')}: ", abstentions, ".")
    },
    notes
  ), "read", env = new_environment(counts, env))
}
