# What vote_panel() checks, asked of a database table.

check_stored_votes <- function(table, call) {
  if (length(table$examples$answer) == 0) {
    stop_voteworth(
      "The database table has no votes: it has no rows, or only empty answers.",
      "no_votes",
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
  repeats <- repeated_keys(table, c("item", "voter"), "COUNT(*)")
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
  shown <- paste0(vapply(keys, key_sql, "", table = table), " AS key_", keys)
  found <- query(
    table,
    "SELECT %3$s, COUNT(*) OVER () AS total FROM rows_
    GROUP BY %1$s HAVING %2$s > 1 ORDER BY %1$s LIMIT 3",
    toString(keys), count, toString(shown)
  )
  parts <- lapply(keys, function(key) {
    values <- stored_values(table, key, found[[paste0("key_", key)]])
    paste(key, vapply(as_label(values), first_few, ""))
  })
  list(
    total = max(0, as.double(found$total)),
    shown = do.call(paste, c(parts, sep = " with "))
  )
}

# Open answers stay as they are stored, so the database compares and sorts them.
check_stored_open <- function(table, call) {
  kinds <- vapply(table$examples, function(x) {
    if (is_text(x)) "text" else if (is.logical(x)) "logicals" else "numbers"
  }, "")
  if ("gold" %in% table$roles && kinds[["gold"]] != kinds[["answer"]]) {
    stop_voteworth(
      c(
        "The database holds open answers as {kinds[['answer']]} and the gold as
        {kinds[['gold']]}, which it can't compare.",
        i = "Convert one with {.fn dplyr::mutate}."
      ),
      "gold_type",
      call = call
    )
  }
  if (kinds[["answer"]] == "text") check_stored_order(table, call)
}

# Only an engine without a dialect of its own can fail this.
check_stored_order <- function(table, call) {
  first <- query(
    table,
    "SELECT DISTINCT answer FROM rows_ WHERE answer IS NOT NULL
    ORDER BY answer LIMIT 100"
  )
  if (is.unsorted(order_values(first$answer))) {
    stop_voteworth(
      c(
        "The database doesn't compare text byte by byte, so it would match open
        answers and settle ties otherwise than R.",
        i = "Give the answers a binary collation."
      ),
      "collation",
      call = call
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
