# R encodes the distinct answers of a lazy table as it would in memory, and the
# database applies the result to every row.

# Classes become their codes, and so do open answers of a type that the database
# would not sort as R does. Other open answers, which may be millions, stay.
needs_codes <- function(table, open) {
  example <- table$examples$answer
  !open || is.factor(example) || is.logical(example)
}

# What encode_answers() gives for a table with these stored_voters(), and:
# whether it `has_gold` and `is_coded`, which voters are `active`, and the `sql`
# for the answer and the gold.
encode_stored <- function(table, voters, rules, call) {
  votes <- query_rows(
    table, call,
    "SELECT %s AS voter_key, %s AS answer_key, COUNT(*) AS n FROM rows_
    WHERE answer IS NOT NULL GROUP BY voter, answer",
    key_sql(table, "voter"), key_sql(table, "answer")
  )
  gold <- if ("gold" %in% table$roles) {
    query_rows(
      table, call,
      "SELECT %s AS gold_key, COUNT(DISTINCT item) AS n FROM rows_
      WHERE gold IS NOT NULL GROUP BY gold",
      key_sql(table, "gold")
    )
  }
  keys <- sort_text(unique(votes$answer_key))
  counts <- vctrs::data_frame(
    value = match(votes$answer_key, keys),
    voter = match_stored(votes$voter_key, voters$voter_keys),
    n = as.double(votes$n)
  )
  encoded <- encode_answers(
    stored_values(table, "answer", keys),
    if (!is.null(gold)) stored_values(table, "gold", gold$gold_key), rules,
    stored_uses(table, voters, keys, counts, as.double(gold$n), call), call
  )
  voting <- counts$voter[!is.na(encoded$codes[counts$value])]
  encoded$active <- seq_along(voters$voters) %in% voting
  encoded$has_gold <- !all(is.na(encoded$gold))
  encoded$is_coded <- needs_codes(table, encoded$open)
  if (!encoded$is_coded) check_stored_open(table, call)
  encoded$sql <- c(
    answer = encoded_sql(table, "answer", encoded, keys, encoded$codes, call),
    gold = if (encoded$has_gold) {
      encoded_sql(table, "gold", encoded, gold$gold_key, encoded$gold, call)
    }
  )
  encoded
}

# See panel-uses.R. `counts` are those of the values that have these `keys`.
stored_uses <- function(table, voters, keys, counts, n_gold, call) {
  sampled <- function() {
    n_items <- query_count(table, "SELECT DISTINCT item FROM rows_")
    long <- list(items = seq_len(n_items), answer = seq_len(sum(counts$n)))
    answer_uses(long, NULL, function(items) {
      votes <- stored_votes(table, voters$voter_keys, at_places(items), call)
      vctrs::data_frame(votes[1:2], value = match_stored(votes$key, keys))
    })
  }
  list(
    voters = voters$voters,
    votes = function(exact = FALSE) {
      is_large <- nrow(counts) > max_judged_votes
      if (is_large && !exact) sampled()$votes() else counts
    },
    gold = function() n_gold,
    pairs = function() sampled()$pairs()
  )
}

# The `item`, the `voter` as a position and the answer's `key` for the votes
# `where` a condition holds. An item is its `place` among the sorted ids, and
# has `n_golds` rows with gold.
stored_votes <- function(table, voter_keys, where, call) {
  found <- query_rows(
    table, call,
    "SELECT place, %s AS voter_key, %s AS answer_key FROM (
      SELECT voter, answer, DENSE_RANK() OVER (ORDER BY %s) AS place,
        %s AS n_golds
      FROM rows_
    ) AS placed_ WHERE answer IS NOT NULL AND %s",
    key_sql(table, "voter"), key_sql(table, "answer"), item_order_sql(table),
    if ("gold" %in% table$roles) "COUNT(gold) OVER (PARTITION BY item)" else 0,
    where
  )
  vctrs::data_frame(
    item = as.integer(found$place),
    voter = match_stored(found$voter_key, voter_keys), key = found$answer_key
  )
}

# NULL stands for all items.
at_places <- function(items) {
  if (is.null(items)) {
    return("1 = 1")
  }
  sprintf("place IN (%s)", toString(as_label(items)))
}

# As order_values().
item_order_sql <- function(table) {
  if (!is.character(table$examples$item)) {
    return("item")
  }
  sprintf(table$dialect$bytes, sprintf(table$dialect$text, "item"))
}

# The `role` as SQL, where the values with these `keys` have these `codes` among
# the `encoded` answers. Any other class is no vote, and any other open answer
# is taken as stored.
encoded_sql <- function(table, role, encoded, keys, codes, call) {
  needed <- !duplicated(keys) & !is.na(keys)
  if (encoded$is_coded) {
    needed <- needed & !is.na(codes)
    to <- codes[needed]
    # A bare NULL would have no type.
    otherwise <- "NULLIF(1, 1)"
  } else {
    answers <- encoded$answers[codes]
    changes <- is_text(answers) & as_label(answers) != keys
    needed <- needed & (is.na(codes) | changes)
    to <- rep("NULL", sum(needed))
    voting <- !is.na(codes[needed])
    to[voting] <- quote_text(as_label(answers[needed][voting]), table$con)
    # Fractions may be stored with 4 bytes in one column and 8 in another.
    fractional <- is.double(answers) && has_fractions(encoded$answers)
    otherwise <- if (fractional) sprintf(table$dialect$double, role) else role
  }
  check_query_size(sum(needed), "spellings", "Clean the answers", call)
  from <- quote_text(as.character(keys[needed]), table$con)
  sql <- recode_sql(key_sql(table, role), from, to, otherwise)
  is_open_text <- !encoded$is_coded && is_text(table$examples[[role]])
  if (is_open_text) sprintf(table$dialect$bytes, paste0("(", sql, ")")) else sql
}

# The table with its answers and gold as encode_stored() read them.
recode_rows <- function(table, encoded) {
  table$roles <- setdiff(table$roles, if (!encoded$has_gold) "gold")
  columns <- replace(set_names(table$roles), names(encoded$sql), encoded$sql)
  if (encoded$is_coded) table$examples[names(encoded$sql)] <- list(1L)
  with_rows(
    table, "SELECT %s FROM (%s) AS stored_",
    toString(paste(columns, "AS", names(columns))), table$rows
  )
}

# The way back from the column `answer` to the `encoded` answers.
answer_sql <- function(encoded, con) {
  if (!encoded$is_coded) {
    return("answer")
  }
  lookup_sql("answer", quote_values(encoded$answers, con))
}
