# How cluster_answers() joins texts that are not equal. A matcher is a function
# of `firsts`, the first members of an item's clusters, and a `new` text, all as
# positions in a vector of texts. It gives the cluster that `new` joins, or NA.

check_matchers <- function(same, embed, call = caller_env()) {
  if (!is.null(same)) check_function(same, call = call)
  if (!is.null(embed)) check_function(embed, call = call)
  if (!is.null(same) && !is.null(embed)) {
    stop_voteworth(
      "Give {.arg same} or {.arg embed}, not both.", "argument",
      call = call
    )
  }
}

# For each row of `texts`, the key of its cluster's first member.
cluster_keys <- function(texts, same, embed, threshold, call) {
  if (is.null(same) && is.null(embed)) {
    return(texts$key)
  }
  id <- vctrs::vec_group_id(texts[c("item", "key")])
  distinct <- texts[!duplicated(id), ]
  items <- vctrs::vec_group_loc(distinct$item)$loc
  has_vote <- !distinct$is_gold[vapply(items, `[`, integer(1), 1)]
  items <- items[has_vote & lengths(items) > 1]
  if (length(items) == 0) {
    return(texts$key)
  }

  compared <- unique(distinct$text[unlist(items)])
  position <- match(distinct$text, compared)
  matcher <- if (is.null(embed)) {
    same_matcher(same, compared, call)
  } else {
    embed_matcher(embed, compared, threshold, call)
  }
  first <- seq_len(nrow(distinct))
  cli::cli_progress_bar("Clustering answers", total = length(items))
  for (at in items) {
    first[at] <- at[cluster_item(position[at], distinct$is_gold[at], matcher)]
    cli::cli_progress_update()
  }
  distinct$key[first[id]]
}

# For each of an item's distinct texts, which of them is first in its cluster.
cluster_item <- function(position, is_gold, matcher) {
  first <- seq_along(position)
  firsts <- 1L
  for (new in first[-1]) {
    joined <- matcher(position[firsts], position[new])
    if (!is.na(joined)) {
      first[new] <- firsts[joined]
    } else if (!is_gold[new]) {
      firsts <- c(firsts, new)
    }
  }
  first
}

# A verdict is kept with the text that came later, which is mostly the rarer.
# One environment or hash table for all pairs slows down as it fills.
same_matcher <- function(same, texts, call) {
  asked <- verdicts <- vector("list", length(texts))
  is_same <- function(first, new) {
    later <- max(first, new)
    known <- verdicts[[later]][asked[[later]] == first - new]
    if (length(known) > 0) {
      return(known)
    }
    verdict <- ask_same(same, texts[c(first, new)], call)
    asked[[later]] <<- c(asked[[later]], first - new)
    verdicts[[later]] <<- c(verdicts[[later]], verdict)
    verdict
  }
  function(firsts, new) Position(function(first) is_same(first, new), firsts)
}

ask_same <- function(same, pair, call) {
  verdict <- try_fetch(same(pair[1], pair[2]), error = function(cnd) {
    stop_voteworth(
      "{.arg same} failed on {first_few(pair)}.", "same",
      parent = cnd, call = call
    )
  })
  if (!is_bool(verdict)) {
    stop_voteworth(
      "{.arg same} must return TRUE or FALSE, but for {first_few(pair)} it
       returned {describe_value(verdict)}.",
      "same",
      call = call
    )
  }
  verdict
}

embed_matcher <- function(embed, texts, threshold, call) {
  vectors <- try_fetch(embed(texts), error = function(cnd) {
    stop_voteworth("{.arg embed} failed.", "embed", parent = cnd, call = call)
  })
  unit <- unit_vectors(embedding_matrix(vectors, texts, call), texts, call)
  # Rounding must not keep parallel vectors below a threshold of 1.
  least <- threshold - 1e-12
  function(firsts, new) {
    cosine <- unit[firsts, , drop = FALSE] %*% unit[new, ]
    if (max(cosine) >= least) which.max(cosine) else NA
  }
}

embedding_matrix <- function(returned, texts, call) {
  vectors <- returned
  if (is.data.frame(vectors)) {
    vectors <- as.matrix(vectors)
  } else if (is.list(vectors) && length(unique(lengths(vectors))) == 1) {
    vectors <- do.call(rbind, lapply(vectors, unlist))
  }
  is_matrix <- is.matrix(vectors) && is.numeric(vectors)
  if (!is_matrix || nrow(vectors) != length(texts)) {
    stop_voteworth(
      c(
        "{.arg embed} must return a numeric matrix with one row a text, or a
         list with one vector a text, all of one length.",
        x = if (is_matrix) {
          "For {length(texts)} texts it returned {nrow(vectors)} vector{?s}."
        } else {
          "It returned {describe_value(returned)}."
        }
      ),
      "embed",
      call = call
    )
  }
  vectors
}

unit_vectors <- function(vectors, texts, call) {
  norm <- sqrt(rowSums(vectors^2))
  unusable <- !is.finite(norm) | norm == 0
  if (any(unusable)) {
    stop_voteworth(
      "{.arg embed} returned a zero, missing or infinite vector, which has no
       cosine, for {first_few(texts[unusable])}.",
      "embed",
      call = call
    )
  }
  vectors / norm
}
