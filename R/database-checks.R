# What vote_panel() checks, asked of a database table.

# What one call may ask of a database: numbers of a rule and spellings to recode
# in a query, and slices to count in turn.
query_limits <- c(parameters = 1e5, spellings = 1e4, slices = 1e3)

check_query_size <- function(size, what, remedy, call) {
  if (size > query_limits[[what]]) {
    stop_voteworth(
      c(
        "In a database the limit is {format_count(query_limits[[what]])} {what},
        and this needs more.",
        i = "{remedy}, or {.fn dplyr::collect} the votes."
      ),
      "query_size",
      call = call
    )
  }
}

# `examples` has one value of each column, or none where it is empty.
check_stored_types <- function(examples, call) {
  if (length(examples$answer) == 0) {
    stop_voteworth(
      "The database table has no votes: it has no rows, or only empty answers.",
      "no_votes",
      call = call
    )
  }
  kinds <- vapply(examples, function(x) {
    if (is_text(x)) "text" else if (is.logical(x)) "logicals" else "numbers"
  }, "")
  if (length(examples$gold) > 0 && kinds[["gold"]] != kinds[["answer"]]) {
    stop_voteworth(
      c(
        "The database holds the answers as {kinds[['answer']]} and the gold as
        {kinds[['gold']]}, which it can't compare.",
        i = "Convert one with {.fn dplyr::mutate}."
      ),
      "gold_type",
      call = call
    )
  }
}

check_stored_ids <- function(table, call) {
  n_missing <- query_count(
    table, "SELECT item FROM rows_ WHERE voter IS NULL OR NOT (%s)",
    is_filled_sql("item", table$dialect)
  )
  if (n_missing > 0) {
    stop_voteworth(
      c(
        "Every row needs its item and voter, and one is missing in
        {count_of(n_missing, 'row')}.",
        i = "Remove them with {.fn dplyr::filter}."
      ),
      "missing_id",
      call = call
    )
  }
}

# MariaDB's windows take texts that start alike for one, without a warning.
check_stored_lengths <- function(table, call) {
  n <- table$dialect$sort_length
  for (role in names(Filter(is_text, if (!is.null(n)) table$examples))) {
    n_alike <- query_count(
      table,
      "SELECT 1 FROM rows_ WHERE CHAR_LENGTH(%1$s) >= %2$d
      GROUP BY MD5(LEFT(%1$s, %2$d)) HAVING COUNT(DISTINCT MD5(%1$s)) > 1",
      role, n
    )
    if (n_alike > 0) {
      stop_voteworth(
        c(
          "The database sorts text by its first {n} characters, and some values
          of {.field {role}} differ only after those.",
          i = "Run {.code SET max_sort_length = n} on the connection, with
          {.code n} over four times the length of the longest."
        ),
        "long_text",
        call = call
      )
    }
  }
}

check_stored_repeats <- function(table, call) {
  repeats <- repeated_keys(table, "item, voter", "COUNT(*)")
  if (repeats$total > 0) {
    stop_voteworth(
      c(
        "A voter has several rows for one item:
        {join_few(repeats$shown, repeats$total)}.",
        i = "A database's rows have no order to choose by. Keep one in the
        query, or {.fn dplyr::collect} the votes in order and use
        {.arg repeats}."
      ),
      "repeats",
      call = call
    )
  }
}

check_stored_gold <- function(table, call) {
  clashes <- repeated_keys(table, "item", "COUNT(DISTINCT gold)")
  if (clashes$total > 0) {
    stop_voteworth(
      c(
        "Each item can have one gold, and these have several:
        {join_few(clashes$shown, clashes$total)}.",
        i = "Correct the gold, or give different items different ids."
      ),
      "conflict",
      call = call
    )
  }
}

# The `total` of `keys` whose `count` is above 1, and a few of them, `shown`.
repeated_keys <- function(table, keys, count) {
  found <- query(
    table,
    "SELECT %1$s, COUNT(*) OVER () AS total FROM rows_
    GROUP BY %1$s HAVING %2$s > 1 ORDER BY %1$s LIMIT 3",
    keys, count
  )
  parts <- lapply(setdiff(names(found), "total"), function(key) {
    paste(key, vapply(as_label(found[[key]]), first_few, ""))
  })
  list(
    total = max(0, as.double(found$total)),
    shown = do.call(paste, c(parts, sep = " with "))
  )
}

warn_stored_order <- function(answers) {
  if (is.unsorted(order_values(answers))) {
    warn_voteworth(
      c(
        "The database doesn't sort the answers as the C locale does, so it may
        settle ties otherwise than R.",
        i = "Give the answers a binary collation."
      ),
      "collation"
    )
  }
}

warn_stored_overlap <- function(table, answers, gold) {
  n_shared <- query_count(
    table,
    "SELECT golds_.gold FROM (SELECT DISTINCT gold FROM rows_) AS golds_
    JOIN (SELECT DISTINCT answer FROM rows_) AS answers_
      ON golds_.gold = answers_.answer"
  )
  if (n_shared == 0) {
    check_overlap(
      c(as_label(answers), as_label(gold)), seq_along(answers),
      length(answers) + seq_along(gold)
    )
  }
}

# Spellings that vote_panel() would merge, or read as abstentions.
warn_stored_spellings <- function(answers, open, call) {
  labels <- clean_label(answers, call)
  if (!open) labels <- fold_label(labels)
  suspect <- is.na(labels) | vctrs::vec_duplicate_detect(labels)
  if (any(suspect)) {
    warn_voteworth(
      c(
        "A database's answers are taken as stored, so each of these is an answer
        of its own: {first_few(answers[suspect])}.",
        i = "If that is not meant, clean them with {.fn dplyr::mutate}."
      ),
      "spellings"
    )
  }
}

note_no_interval <- function(rows) {
  at <- which(!is.na(rows$estimate))
  rows$note[at] <- vapply(
    rows$note[at], join_notes, "", "No interval from a database.",
    USE.NAMES = FALSE
  )
  rows
}
