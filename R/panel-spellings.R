# Classes that are one thing written in two ways, and spellings that are two
# things. See panel-uses.R for `uses`.

# Each class goes by its commonest spelling among the votes.
choose_spellings <- function(labels, gold, uses, call) {
  spellings <- setdiff(c(labels, gold), NA)
  key <- fold_label(spellings)
  if (!anyDuplicated(key)) {
    return(spellings)
  }
  counts <- count_by_voter(
    uses, match(labels, spellings), length(spellings),
    exact = TRUE
  )
  if (differ_by_case(spellings, key, counts, gold, call)) {
    return(spellings)
  }
  at <- order(-colSums(counts), spellings, method = "radix")
  spellings[at][!duplicated(key[at])]
}

# Whether letter case tells two classes apart. It may where only one class has
# two spellings, and most voters use both. If that is the only letter among the
# classes, as "m" and "M" are, it does. If gold has both, the user must say.
differ_by_case <- function(spellings, key, counts, gold, call) {
  twins <- which(vctrs::vec_duplicate_detect(key))
  bare <- twins[fold_case(spellings[twins]) == key[twins]]
  use_both <- rowSums(counts[, bare, drop = FALSE] > 0) == 2
  if (length(bare) != 2 || any(key[twins] != key[bare[1]]) ||
    sum(use_both) <= nrow(counts) / 2) {
    return(FALSE)
  }
  only_letter <- identical(grep("^\\p{L}$", key, perl = TRUE), twins)
  if (only_letter && length(twins) == 2) {
    return(TRUE)
  }
  if (only_letter || all(spellings[bare] %in% gold)) {
    stop_spellings(
      "Most voters use both {first_few(spellings[bare])}, which may be one class
      or two.", call,
      "List the classes in {.arg classes}, with one spelling for each."
    )
  }
  FALSE
}

# Stops where two of a closed panel's `classes` seem to be one. `counts` is the
# matrix of voters by classes, `gold` each class's number of labels, and `voted`
# whether it has any vote, which `counts` from a sample may miss.
check_spellings <- function(classes, counts, gold, voted, voters, call) {
  check_gold_overlap(classes, counts, gold, voted, call)
  parties <- rbind(counts, gold)
  whose <- party_names(voters)
  # Those who repeat themselves show which classes they have.
  shows <- rowSums(parties) >= pmax(6, 2 * rowSums(parties > 0))
  parties <- parties[shows, , drop = FALSE]
  check_vocabularies(classes, parties, whose[shows], call)
  check_typos(classes, counts, gold, voted, call)
}

# "number", "letter" or "word".
label_form <- function(labels) {
  letter <- grepl("^\\p{L}$", labels, perl = TRUE)
  ifelse(is_number_text(labels), "number", ifelse(letter, "letter", "word"))
}

# A few labels may all be of a class that no voter gives. Not so labels of
# another form than the votes, or of several classes.
check_gold_overlap <- function(classes, counts, gold, voted, call) {
  own <- classes[gold > 0 & !is_undecided(classes)]
  if (length(own) == 0 || any(gold[voted] > 0)) {
    return(invisible())
  }
  given <- classes[voted]
  form <- label_form(own)
  are_classes <- any(
    max(rowSums(counts)) >= 2 * length(given),
    all(label_words(given) %in% c(verdict_words, 0:1)),
    sum(form == "letter") > 1
  )
  several <- length(own) > 1 & (sum(gold) >= 5 | all(form == "word"))
  if (are_classes && (several || !any(form %in% label_form(given)))) {
    stop_gold_mismatch(given, classes[gold > 0], call)
  }
}

# Weak voters can miss a few open questions, but hardly this many.
min_unmatched_gold <- 20

no_gold_hint <- "If that column is no gold, set {.code gold = NULL}, or
  {.code gold = FALSE} in {.fn read_votes}."

stop_gold_mismatch <- function(answers, gold, call) {
  stop_voteworth(
    c(
      "The gold shares no value with the answers, so every vote is wrong.",
      i = "Answers: {first_few(answers)}.",
      i = "Gold: {first_few(gold)}.",
      i = "Write both in the same way. If they do differ, list all classes in
      {.arg classes}.",
      i = no_gold_hint
    ),
    "gold_mismatch",
    call = call
  )
}

# Two common classes are one if everybody gives one of them and nobody both.
# `parties` are the counts of the voters and the gold, whom `whose` names.
check_vocabularies <- function(classes, parties, whose, call) {
  gives <- parties > 0
  share <- colSums(parties) / colSums(gives * rowSums(parties))
  common <- which(share >= 0.1 & colSums(gives) < nrow(gives))
  sides <- gives[, common, drop = FALSE]
  apart <- which(crossprod(sides) + crossprod(!sides) == 0, arr.ind = TRUE)
  for (row in which(apart[, 1] < apart[, 2])) {
    pair <- common[apart[row, ]]
    side <- gives[, pair[1]]
    if (sum(side) > sum(!side)) {
      side <- !side
      pair <- rev(pair)
    }
    used <- rbind(side, !side) %*% parties
    is_gold <- identical(whose[side], "the gold") ||
      identical(whose[!side], "the gold")
    if (are_one_class(classes, pair, used, share, is_gold)) {
      stop_spellings(
        "The classes seem to be written in two ways:
        {first_few(classes[used[1, ] > 0])} by {few_of(whose[side])}, and
        {first_few(classes[used[2, ] > 0])} by {few_of(whose[!side])}.", call
      )
    }
  }
}

few_of <- function(names) join_few(utils::head(names, 2), length(names))

# `used` has the counts of the two sides, of which each gives one of `pair`.
are_one_class <- function(classes, pair, used, share, is_gold) {
  n_used <- rowSums(used > 0)
  disjoint <- sum(n_used) == sum(colSums(used) > 0)
  # The votes of each side that the other side's class should have had.
  missed <- rowSums(used) * share[rev(pair)]
  form <- label_form(classes[pair])
  # A harsh voter and a lenient one keep to two ends of one scale.
  on_one_scale <- form[1] == form[2] && form[1] != "word" &&
    !(is_gold && n_used[1] == n_used[2])
  all(n_used > 1) && !on_one_scale && (disjoint || (
    all(missed >= 5) && sum(is_undecided(classes[pair])) != 1
  ))
}

# A class that voters and gold don't both have, and that reads like another.
check_typos <- function(classes, counts, gold, voted, call) {
  doubtful <- which(!(voted & gold > 0))
  if (length(doubtful) == 0 || !any(grepl("\\p{L}{2}", classes, perl = TRUE))) {
    return(invisible())
  }
  n <- colSums(counts)
  key <- fold_label(classes)
  stem <- label_stem(key)
  for (usual in which(colSums(counts > 1) > 0)) {
    odd <- doubtful[n[doubtful] <= n[usual] & key[doubtful] != key[usual]]
    rare <- odd[n[odd] <= n[usual] / 5]
    odd <- union(
      odd[stem[odd] == stem[usual]], rare[is_typo(key[rare], key[usual])]
    )
    if (length(odd) > 0) {
      stop_spellings(
        "{first_few(classes[odd])} seems to be another spelling of
        {first_few(classes[usual])}.", call
      )
    }
  }
}

# What "Choice (A)" shares with "A", "no error" with "no_error", and "failed"
# with "fail".
label_stem <- function(key) {
  lead <- "^(?:choice|option|(?:final )?answer|verdict)\\W*[ :]\\s*(?=\\S)"
  key <- undecorate(sub(lead, "", key, perl = TRUE))
  key <- gsub("(?<=\\p{L})[ _-]+(?=\\p{L})", "", key, perl = TRUE)
  sub("(?<=\\p{L}{4})(?:ed|ure)$", "", key, perl = TRUE)
}

# One letter more or fewer, or two of them swapped, inside or at the end of a
# word. A changed letter makes too many real words.
is_typo <- function(words, usual) {
  slips <- function(word) {
    at <- seq_len(nchar(word))[-1]
    part <- function(from, to = 100) substring(word, from, to)
    rest <- paste0(part(at + 1, at + 1), part(at, at), part(at + 2))
    paste0(part(1, at - 1), c(part(at + 1), rest))
  }
  form <- "^(\\p{L}{2,30}[ _-])?\\p{L}{3,30}$"
  at <- which(
    grepl(form, words, perl = TRUE) & grepl(form, usual, perl = TRUE) &
      pmax(nchar(words), nchar(usual)) > 3
  )
  close <- function(word) word %in% slips(usual) || usual %in% slips(word)
  replace(logical(length(words)), at, vapply(words[at], close, NA))
}

# Open answers compare as written. That wrongs a voter, or gold, who mostly
# writes otherwise what others write: "417.0" for "417".
check_habits <- function(answers, encoded, gold, uses, call) {
  votes <- uses$votes()
  whose <- party_names(uses$voters)
  labelled <- utils::head(which(gold > 0), max_judged_votes)
  given <- stats::na.omit(data.frame(
    answer = c(encoded$codes[votes$value], labelled),
    party = c(votes$voter, rep(length(whose), length(labelled))),
    n = c(votes$n, gold[labelled])
  ))
  n_parties <- tabulate(given$answer, length(answers))
  used <- order(-n_parties, nchar(answers))[seq_len(sum(n_parties > 0))]
  key <- fold_label(answers[used])
  usual <- used[match(key, key)][match(given$answer, used)]
  odd <- usual != given$answer
  n_odd <- count_codes(given$party[odd], given$n[odd], length(whose))
  n_all <- count_codes(given$party, given$n, length(whose))
  party <- which(n_odd >= pmax(10, n_all / 3))
  if (length(party) > 0) {
    at <- which(odd & given$party == party[1])[1]
    stop_spellings(
      "Open answers are compared as written, and many of {few_of(whose[party])}
      are written otherwise than the others': {first_few(shown[1])} for
      {first_few(shown[2])}.", call,
      "Write them alike, as {.fn cluster_answers} does for case and numbers. If
      they do differ, use {.code open = TRUE}.",
      env = env(shown = answers[c(given$answer[at], usual[at])])
    )
  }
}

stop_spellings <- function(problem, call, remedy = NULL, env = caller_env()) {
  remedy <- remedy %||% "Write each class in one way. If they do differ, list
    all classes in {.code vote_panel(classes = )}."
  stop_voteworth(c(problem, i = remedy), "spellings", call = call, env = env)
}

report_merges <- function(spellings, read_as) {
  changed <- which(spellings != read_as)
  changed <- changed[!duplicated(spellings[changed])]
  if (length(changed) == 0) {
    return(invisible())
  }
  shown <- utils::head(changed, 5)
  merges <- paste(
    encodeString(shorten(spellings[shown]), quote = "\""), "as",
    encodeString(shorten(read_as[shown]), quote = "\"")
  )
  inform_voteworth(
    c(
      "Merged spellings of one class, reading
      {join_few(merges, length(changed))}.",
      i = "If they differ in meaning, list them in {.arg classes}."
    ),
    "merged",
    merges = merges
  )
}
