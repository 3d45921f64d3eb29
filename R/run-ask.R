# Asking voters and recording what they say, for collect_votes() and
# run_cascade(). An answer is recorded, in memory and in the file, before the
# next is asked for.
#
# A job is an environment. Its `rows` are data frames of `at` (a position among
# the `items`), `voter`, `answer` and `cost`; a call that failed has no answer.
#
# An `ask` from ask_ellmer() has a `source`, a list of three functions:
# * check(voters, items, classes, call) stops if it can't serve the job.
# * fingerprint(voter, items) gives a hash of each request.
# * stream(voter, items, record) calls `record` as each reply arrives.

# Checks every argument, and takes up the answers of `votes` and `file`.
new_job <- function(items, voters, ask, file, votes, batch_size, call,
                    classes = NULL) {
  check_values(items, "items", call)
  items <- unname(items) %||% character()
  if (length(items) > 0) index_ids(items, "id", call)
  ids <- as_label(items)
  check_unique_names(ids, "Items", call)
  check_ask(ask, call)
  if (!identical(batch_size, Inf)) {
    check_number(batch_size, min = 1, whole = TRUE, call = call)
  }
  if (!is.null(file)) check_answer_file(file, call)
  source <- attr(ask, "source", exact = TRUE)
  if (!is.null(source)) source$check(voters, items, classes, call)
  job <- new_environment(list(
    items = items, ids = ids, voters = voters, ask = ask, source = source,
    file = file, batch_size = batch_size, call = call
  ))
  given <- if (!is.null(votes)) given_rows(job, check_votes(votes, call))
  job$rows <- list(reply_rows(), if (!is.null(file)) stored_rows(job))
  if (!is.null(given)) {
    stored <- job_rows(job)[c("at", "voter")]
    record_rows(job, given[!vctrs::vec_in(given[names(stored)], stored), ])
  }
  job
}

check_ask <- function(ask, call) {
  check_function(ask, call = call)
  arguments <- names(formals(ask))
  if (length(arguments) < 2 && !"..." %in% arguments) {
    stop_voteworth(
      "{.arg ask} must take two arguments, a voter and its items.", "argument",
      call = call
    )
  }
}

check_votes <- function(votes, call) {
  columns <- c("item", "voter", "answer")
  if (!is.data.frame(votes) || !all(columns %in% names(votes))) {
    expected <- "a data frame of `item`, `voter` and `answer`"
    stop_argument(votes, expected, "votes", call)
  }
  check_values(votes$answer, "votes$answer", call)
  votes
}

reply_rows <- function(at = integer(), voter = character(), answer = logical(),
                        cost = NULL) {
  blank <- is.na(answer) | is.infinite(answer) |
    !grepl("\\S", answer, useBytes = TRUE)
  vctrs::data_frame(
    at = at, voter = voter, answer = replace(unname(answer), blank, NA),
    cost = if (is.numeric(cost)) as.double(cost) else NA_real_
  )
}

# The answers in a long table that belong to the job.
own_rows <- function(job, votes) {
  rows <- reply_rows(
    match(as_label(votes$item), job$ids), as_label(votes$voter), votes$answer,
    votes[["cost"]]
  )
  rows$fingerprint <- votes[["fingerprint"]]
  rows[!is.na(rows$at) & !is.na(rows$answer) & rows$voter %in% job$voters, ]
}

# One row for each item and voter. A row that is only repeated counts once.
given_rows <- function(job, votes) {
  rows <- own_rows(job, votes)
  rows <- rows[vctrs::vec_unique_loc(rows[c("at", "voter", "answer")]), ]
  twice <- vctrs::vec_duplicate_detect(rows[c("at", "voter")])
  if (any(twice)) {
    stop_voteworth(
      c(
        "{.arg votes} has different answers from one voter on these items:
        {first_few(unique(job$ids[rows$at[twice]]))}.",
        i = "Keep one answer for each item and voter."
      ),
      "conflict",
      call = job$call
    )
  }
  rows
}

stored_rows <- function(job) {
  stored <- open_answer_file(job$file, job$call)
  if (is.null(stored)) {
    return(NULL)
  }
  rows <- own_rows(job, stored)
  now <- character(nrow(rows))
  for (voter in unique(rows$voter)) {
    own <- rows$voter == voter
    now[own] <- fingerprints(job, voter, rows$at[own])
  }
  stale <- nzchar(now) & nzchar(rows$fingerprint) & now != rows$fingerprint
  if (any(stale)) {
    stop_voteworth(
      c(
        "{.file {job$file}} holds answers to other requests: the prompt, the
        model or the classes have changed.",
        x = "Voters: {first_few(unique(rows$voter[stale]))}.",
        x = "Items: {first_few(unique(job$ids[rows$at[stale]]))}.",
        i = "Name a new {.arg file}, or give what changed a new id or name."
      ),
      "stale_file",
      call = job$call
    )
  }
  rows[vctrs::vec_unique_loc(rows[c("at", "voter")]), ]
}

fingerprints <- function(job, voter, at) {
  if (is.null(job$source)) {
    return(character(length(at)))
  }
  job$source$fingerprint(voter, job$items[at])
}

record_rows <- function(job, rows, fingerprint = "") {
  suspendInterrupts({
    job$rows[[length(job$rows) + 1]] <- rows
    if (!is.null(job$file) && !all(is.na(rows$answer))) {
      rows$item <- job$ids[rows$at]
      rows$fingerprint <- fingerprint
      rows <- rows[!is.na(rows$answer), ]
      if (is.object(rows$answer) || is.character(rows$answer)) {
        rows$answer <- iconv(as_label(rows$answer), "UTF-8", "UTF-8", "byte")
      }
      write_answers(job$file, rows, job$call)
    }
  })
}

# All rows, by voter and then by item, in whatever order they arrived.
job_rows <- function(job) {
  parts <- Filter(NROW, job$rows)
  column <- function(name) lapply(parts, `[[`, name)
  rows <- vctrs::data_frame(
    at = as.integer(unlist(column("at"))),
    voter = as.character(unlist(column("voter"))),
    answer = combine_columns(column("answer")) %||% logical(),
    cost = as.double(unlist(column("cost")))
  )
  job$rows <- list(rows)
  vctrs::vec_slice(rows, order(match(rows$voter, job$voters), rows$at))
}

# The long table.
job_votes <- function(job) {
  rows <- job_rows(job)
  tibble(
    item = job$items[rows$at], voter = rows$voter, answer = rows$answer,
    cost = if (!all(is.na(rows$cost))) rows$cost
  )
}

# Asks `voter` about those of the items `at` that it hasn't answered.
ask_voter <- function(job, voter, at) {
  known <- job_rows(job)
  at <- setdiff(at, known$at[known$voter == voter])
  if (length(at) == 0) {
    return(invisible())
  }
  fingerprint <- fingerprints(job, voter, at)
  report <- progress_reporter(paste("Asking", first_few(voter)))
  n_done <- 0
  failures <- list()
  # `which` are positions in `at`. `why` is a short text or a condition.
  record <- function(which, answer, cost = NULL, why = NULL) {
    rows <- reply_rows(at[which], voter, answer, cost)
    record_rows(job, rows, fingerprint[which])
    if (anyNA(rows$answer)) {
      failed <- list(at = rows$at[is.na(rows$answer)], why = why)
      failures[[length(failures) + 1]] <<- failed
    }
    n_done <<- n_done + length(which)
    report(n_done / length(at))
  }
  if (is.null(job$source)) {
    batches <- split(seq_along(at), (seq_along(at) - 1) %/% job$batch_size)
    for (batch in batches) {
      ask_batch(job, voter, job$items[at[batch]], \(...) record(batch, ...))
    }
  } else {
    job$source$stream(voter, job$items[at], record)
  }
  warn_failures(failures, voter, job$ids)
}

ask_batch <- function(job, voter, items, record) {
  # httr2, and so ellmer's parallel calls, catch an interrupt and return what
  # they have. This message is all that shows it.
  interrupted <- FALSE
  notice <- function(cnd) {
    said <- paste(conditionMessage(cnd), collapse = "")
    interrupted <<- interrupted || grepl("Terminating iteration", said)
  }
  reply <- tryCatch(
    list(withCallingHandlers(job$ask(voter, items), message = notice)),
    error = identity
  )
  # The whole call may have been wrapped in try().
  if (!is_condition(reply)) reply <- caught_error(reply[[1]]) %||% reply
  if (inherits(reply, "error")) {
    interrupted <- interrupted || inherits(reply, "voteworth_error_interrupt")
    record(rep(NA, length(items)), why = reply)
  } else {
    suspendInterrupts({
      reply <- read_reply(reply[[1]], items, voter, job)
      record(reply$answer, reply$cost)
    })
  }
  if (interrupted) signal("", "interrupt")
}

caught_error <- function(x) {
  if (inherits(x, "try-error")) x <- attr(x, "condition")
  if (inherits(x, "error")) x
}

# The `answer` and `cost` of each of `items`.
read_reply <- function(reply, items, voter, job) {
  refuse <- function(problem) {
    stop_voteworth(
      c("The reply for {first_few(voter)} can't be used.", problem), "reply",
      reply = reply, call = NULL
    )
  }
  answer <- reply_values(reply)
  place <- match_ids(names(reply), items)
  by_name <- !all(is.na(place)) || names_any_id(names(reply), job$items)
  if (is.null(answer) || (!by_name && length(answer) != length(items))) {
    refuse(c(x = "{.arg ask} must give one answer for each of the
      {count_of(length(items), 'item')}, and gave a {.cls {class(reply)[1]}} of
      length {length(reply)}."))
  }
  astray <- is.na(place) | duplicated(place)
  if (by_name && any(astray)) {
    refuse(c(
      x = "It is named by item, but has {count_of(sum(astray), 'name')} that
      {cli::qty(sum(astray))}{?is/are} repeated or not among the items asked.",
      i = "Mend the names. If the answers are in the items' order, remove the
      names with {.fn unname}.",
      i = "The reply is in {.code rlang::last_error()$reply}."
    ))
  }
  from <- if (by_name) match(seq_along(items), place) else seq_along(items)
  cost <- attr(reply, "cost", exact = TRUE)
  list(
    answer = answer[from],
    cost = if (length(cost) == length(answer)) cost[from]
  )
}

# A reply as a plain vector, or NULL if it is none.
reply_values <- function(reply) {
  is_vector <- function(x) is.atomic(x) && !is.raw(x) && !is.complex(x)
  # The text of an error may hold a key, and must not be stored as an answer.
  failed <- function(x) inherits(x, c("try-error", "condition"))
  if (is_bare_list(reply)) reply[vapply(reply, failed, NA)] <- NA
  is_answer <- function(x) is.null(x) || (is_vector(x) && length(x) == 1)
  if (is_bare_list(reply) && all(vapply(reply, is_answer, NA))) {
    reply <- combine_columns(lapply(reply, `%||%`, NA))
  }
  if (is.factor(reply)) {
    reply
  } else if (is_vector(reply)) {
    if (is.object(reply) && !is.numeric(reply)) as_label(reply) else c(reply)
  }
}

# The item that each name stands for. R names the number 100000 "1e+05".
match_ids <- function(names, items) {
  at <- match(names, as_label(items))
  if (is.numeric(items) && !is.object(items)) {
    at <- at %|% match(plain_number(names), items)
  }
  at
}

# Names that have nothing to do with the ids, such as those that sapply() takes
# from the prompts, say nothing of the order.
names_any_id <- function(names, items) {
  loosely <- function(x) fold_case(trimws(x[validUTF8(x)]))
  length(names) > 0 && (!all(is.na(match_ids(names, items))) ||
    any(loosely(names) %in% loosely(as_label(items))))
}

warn_failures <- function(failures, voter, ids) {
  at <- sort(unlist(lapply(failures, `[[`, "at")))
  if (length(at) == 0) {
    return(invisible())
  }
  why <- lapply(failures, `[[`, "why")
  counts <- table(unlist(Filter(is.character, why)))
  causes <- sprintf("%s (%s)", names(counts), format_count(c(counts)))
  warn_voteworth(
    c(
      "{first_few(voter)} gave no answer, and abstains, on
      {count_of(length(at), 'item')}: {first_few(ids[at])}.",
      i = if (length(causes) > 0) "Why: {join_few(causes)}."
    ),
    "ask",
    parent = Find(is_condition, why)
  )
}

# Runs `code`. Whatever stops it, the error holds the answers so far.
keeping_answers <- function(job, code) {
  stop_with_answers <- function(cnd) {
    interrupted <- inherits(cnd, "interrupt")
    votes <- job_votes(job)
    in_file <- !is.null(job$file) && !inherits(cnd, "voteworth_error_file")
    stop_voteworth(
      c(
        "{if (interrupted) 'Interrupted' else 'Stopped'} after
        {count_of(sum(!is.na(votes$answer)), 'answer')}.",
        i = if (in_file) {
          "They are in {.file {job$file}}. To go on, make the same call again."
        } else {
          "To go on, call again with {.code votes = rlang::last_error()$votes}."
        }
      ),
      if (interrupted) "interrupt" else "reply",
      votes = votes, reply = cnd$reply, parent = if (!interrupted) cnd,
      call = job$call
    )
  }
  tryCatch(code, error = stop_with_answers, interrupt = stop_with_answers)
}
