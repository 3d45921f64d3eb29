# What programs write when a call or its parsing failed: words among answers,
# and codes among numbers. See panel-uses.R for `uses`.

either <- function(...) paste0("(?:", paste(c(...), collapse = "|"), ")")

# A label's words in lower case, with one blank between them.
label_words <- function(labels) {
  trimws(gsub("[^\\p{L}\\p{N}]+", " ", fold_case(labels), perl = TRUE))
}

# As label_words(), with the signs for an empty cell put into words. Beside "+",
# a dash is a class.
failure_words <- function(labels) {
  words <- label_words(labels)
  signs <- if (!"+" %in% labels) "|[-\u2013\u2014]+"
  words[grepl(paste0("^(#[A-Z/0]+[!?]", signs, ")$"), labels)] <- "null"
  replace(words, grepl("^\\?+$", labels), "n a")
}

# These patterns are for failure_words().
service_failure <- either(
  paste0(either(
    "api", "http", "server", "connection", "network", "request", "call",
    "judge", "parse", "parsing", "json(?: ?decode)?", "timeout"
  ), " ?(?:error|exception|fail(?:ed|ure)?)"),
  "rate ?limit(?:ed| ?error| exceeded)?", "too many requests",
  "(?:request |read )?timed out", "service unavailable", "bad gateway",
  "internal server error", "content filter(?:ed)?", "failed to parse",
  "unpars(?:e?able|ed)", "invalid (?:output|response|json|format)"
)
blank_words <- c("null", "nan", "undefined", "n a")
failure_word <- either(
  service_failure, blank_words, "error", "exception", "time ?out", "invalid",
  "format ?error", "no (?:response|output)"
)

# Every failure has one of these, which are quick to find among a million texts.
failure_cue <- either(
  "err|exception|fail|time|null|nan|undefined|invalid|pars|limit|too.many|http",
  "unavailable|gateway|filter|sorry|as.an.ai|no.?(?:resp|out)|n\\W+a\\W*$",
  "^#|^\\W+$"
)

# Answers that take no side, which some voters use and others never.
unsure_words <- c(
  "none", "other", "unsure", "uncertain", "unclear", "unknown", "abstain"
)
undecided_words <- c(
  "tie", "draw", "both", "neither", "equal", "same", "neutral", "maybe",
  "partial", "partially", "mixed", "borderline", unsure_words
)
verdict_words <- c(
  "yes", "no", "pass", "fail", "passed", "failed", "true", "false", "correct",
  "incorrect", "right", "wrong", "good", "bad", "safe", "unsafe", "valid",
  "invalid", "error", "no error", "relevant", "irrelevant", "positive",
  "negative", "accept", "reject", "win", "loss", "lose", undecided_words
)

is_undecided <- function(labels) {
  sub(" .*", "", label_words(labels)) %in% undecided_words
}

# Whether each is a usual verdict, a number, or a letter as in "model_a".
is_verdict <- function(labels) {
  words <- label_words(labels)
  words %in% verdict_words | grepl("^(\\w+ )?[a-z]$", words) |
    is_undecided(labels) | is_number_text(labels)
}

# For each label: "message" for the text of an error or a refusal, which is no
# class; "word" for one that could be a class too; or NA.
failure_form <- function(labels) {
  form <- rep(NA_character_, length(labels))
  at <- grep(failure_cue, labels, ignore.case = TRUE, perl = TRUE)
  labels <- labels[at]
  words <- failure_words(labels)
  has <- function(...) grepl(paste0(...), words, perl = TRUE)
  leads <- grepl("(?i)^\\W*(error|exception)\\W*:", labels, perl = TRUE)
  message <- has("^(?:\\w+ )?(?:error|http)(?: code)? [45]\\d\\d\\b") |
    has("^(?:i m sorry|i am sorry|sorry i|as an ai) (?:\\w+ ){3}") |
    (has(service_failure, "\\b") &
       (has("^(?:\\w+ ){3}") | grepl(": |\\d{3}", labels, perl = TRUE)))
  word <- has("^", failure_word, "$") | leads
  replace(form, at, c(NA, "word", "message")[1 + pmax(word, 2 * message)])
}

# Which of the votes' `labels` and of the `gold` mark failures, and whether the
# panel is `open` without them.
find_failures <- function(labels, gold, classes, rules, uses, call) {
  form <- failure_form(labels)
  suspect <- which(!is.na(form))
  named <- if (length(classes) > 0) classes else real_gold(gold)
  suspect <- suspect[is.na(match_label(labels[suspect], named, fold = TRUE))]
  if (length(classes) > 0) {
    return(list(votes = suspect, gold = integer(), open = FALSE))
  }
  prose <- if (!isTRUE(rules$open)) stray_prose(labels, gold, suspect, uses)
  others <- replace(labels, c(suspect, prose), NA)
  open <- rules$open %||% guess_open(others, NULL, NULL)
  blank <- if (!open) which(failure_words(gold) %in% blank_words)
  if (length(c(suspect, prose, blank)) == 0) {
    return(list(votes = integer(), gold = integer(), open = open))
  }
  others <- setdiff(c(others, replace(gold, blank, NA)), NA)
  if (open || !work_as_classes(others, uses)) {
    failed <- failures_among_open(labels, suspect, uses)
    return(list(votes = failed, gold = integer(), open = open))
  }
  words <- suspect[form[suspect] == "word"]
  real <- words[are_real_classes(labels, words, others, uses, call)]
  failed <- setdiff(c(suspect, prose), real)
  blank <- blank_gold(replace(labels, failed, NA), gold, blank, uses, call)
  list(votes = failed, gold = blank, open = FALSE)
}

# The answers to a handful of open questions are few too, but don't recur.
work_as_classes <- function(labels, uses) {
  votes <- uses$votes()
  most <- max(count_codes(votes$voter, votes$n, length(uses$voters)))
  most >= 2 * length(unique(fold_label(labels))) || all(is_verdict(labels))
}

# Which of the words such as "N/A" in `gold[blank]` only fill an empty cell. One
# that is a vote too is a class, unless gold has far more of it.
blank_gold <- function(labels, gold, blank, uses, call) {
  voted <- !is.na(match_label(gold[blank], labels, fold = TRUE))
  if (any(voted)) {
    both <- gold[blank[voted]]
    votes <- uses$votes()
    given <- !is.na(match_label(labels, both, fold = TRUE))[votes$value]
    in_gold <- sum(uses$gold()[blank[voted]]) / sum(uses$gold())
    if (in_gold > 0.2 + 2 * sum(votes$n[given]) / sum(votes$n)) {
      stop_doubtful(both, setdiff(labels, c(both, NA)), call)
    }
  }
  blank[!voted]
}

# Programs write "null" for a missing label too, so it vouches for no class.
real_gold <- function(gold) {
  gold[!failure_words(gold) %in% c("null", "nan", "undefined")]
}

# Whether each of the failure words at `words` is a class beside the `others`.
# One that has its counterpart is. One among usual verdicts, or that most voters
# never give, is not. Of any other, only the user can tell.
are_real_classes <- function(labels, words, others, uses, call) {
  if (length(words) == 0) {
    return(logical())
  }
  own <- failure_words(labels[words])
  real <- vapply(own, has_counterpart, NA, unique(label_words(others)))
  if (all(real) || all(is_verdict(others))) {
    return(real)
  }
  codes <- match(own, own)[match(seq_along(labels), words)]
  givers <- colSums(count_by_voter(uses, codes, length(own), exact = TRUE) > 0)
  doubtful <- labels[words][!real & givers > length(uses$voters) / 2]
  if (length(doubtful) > 0) stop_doubtful(doubtful, others, call)
  real
}

stop_doubtful <- function(markers, others, call) {
  stop_voteworth(
    c(
      "{first_few(markers)} may mark a failed call or a missing value, or be a
      class beside {first_few(others)}.",
      i = "In {.fn vote_panel}, pass it as {.arg abstain} if it means no vote,
      or list all classes in {.arg classes}."
    ),
    "failure_marker",
    markers = markers, call = call
  )
}

# As "error" has in "no_error", "invalid" in "valid", or either in a lone "ok".
has_counterpart <- function(word, others) {
  opposite <- c(invalid = "valid", error = "warning")[word]
  any(
    length(others) < 2 & word %in% c("error", "invalid"),
    length(others) == 1 & !is_verdict(others) & !grepl(" ", word),
    opposite %in% others,
    grepl(paste0(" ", word, " "), paste0(" ", others, " "), fixed = TRUE)
  )
}

# Any text can be an open answer, and a stray one is only a wrong vote. So plain
# words are failures only in an outage: a tenth of some voter's votes.
failures_among_open <- function(labels, suspect, uses) {
  if (length(suspect) == 0) {
    return(suspect)
  }
  codes <- replace(ifelse(is.na(labels), NA, 2), suspect, 1)
  counts <- count_by_voter(uses, codes, 2, exact = TRUE)
  if (any(counts[, 1] >= pmax(10, 0.1 * rowSums(counts)))) {
    return(suspect)
  }
  technical <- "^(?:api|http)|\\b[45]\\d\\d\\b|rate ?limit"
  suspect[grepl(technical, label_words(labels[suspect]), perl = TRUE)]
}

# Whatever their wording: many sentences, each given on about one item and never
# gold, among a few short classes that hold most of the votes.
stray_prose <- function(labels, gold, suspect, uses) {
  is_prose <- function(x) grepl("\\S\\s+\\S+\\s+\\S", x, perl = TRUE)
  prose <- setdiff(which(is_prose(labels)), suspect)
  short <- replace(labels, c(prose, suspect), NA)
  if (length(prose) <= 10 || any(is_prose(gold)) ||
    guess_open(c(short, gold), NULL, NULL)) {
    return(integer())
  }
  codes <- replace(ifelse(is.na(short), NA, 2), prose, 1)
  counts <- count_by_voter(uses, codes, 2, exact = TRUE)
  total <- colSums(counts)
  n_classes <- length(setdiff(fold_label(short), NA))
  is_tail <- total[1] <= min(total[2], length(prose) * nrow(counts)) &&
    max(counts[, 2]) >= 5 * n_classes
  prose[is_tail]
}

report_failures <- function(labels, failed, gold, uses) {
  if (length(failed) + length(gold) == 0) {
    return(invisible())
  }
  counts <- uses$votes(exact = TRUE)
  inform_voteworth(
    c(
      if (length(failed) > 0) {
        "Read {count_of(n_votes, 'answer')} as failed calls, which abstain:
        {first_few(unique(labels[failed]), 3)}."
      },
      if (length(gold) > 0) "Read the gold {first_few(gold, 3)} as no label.",
      i = "To take every value as given, use {.code abstain = NA}."
    ),
    "failure_marker",
    markers = unique(c(labels[failed], gold)),
    env = env(n_votes = sum(counts$n[counts$value %in% failed]))
  )
}

# `abstain = NA` says that only missing values abstain.
seeks_failures <- function(rules) {
  !rules$allow_silent && !(length(rules$abstain) == 1 && is.na(rules$abstain))
}

# What programs write for a failed call where a number is expected.
failure_codes <- c(-1, -2, -9, -99, -100, -999, -9999, 99, 999, 9999)

# The codes among one voter's distinct `scores` that lie off its scale: negative
# where no other score is, or nine times the size of any other.
off_scale_codes <- function(scores) {
  codes <- intersect(failure_codes, scores)
  # Beside -1, the code -2 is one more step of a scale.
  if (-1 %in% codes) codes <- setdiff(codes, -2)
  others <- setdiff(scores, c(codes, NA))
  if (length(codes) == 0 || length(others) < 2) {
    return(double())
  }
  negative <- codes < 0 & min(others) >= 0 &
    !(codes >= -2 & all(others %in% c(0, -codes)))
  far <- abs(codes) >= 99 & abs(codes) >= 9 * max(abs(others))
  codes[negative | far]
}

# `scores` is a list of the distinct scores of each voter or of the gold, whom
# `whose` names.
check_failure_codes <- function(scores, whose, call) {
  codes <- lapply(scores, off_scale_codes)
  # One voter may well miss the lowest steps of a scale that others show.
  if (any(vapply(scores, function(x) all(c(-2, -1, 1) %in% x), NA))) {
    small <- vapply(scores, function(x) max(x, 0, na.rm = TRUE) <= 5, NA)
    codes[small] <- lapply(codes[small], setdiff, c(-1, -2))
  }
  found <- lengths(codes) > 0
  if (!any(found)) {
    return(invisible())
  }
  first <- which(found)[1]
  stop_failure_codes(unlist(codes), scores[[first]], whose[first], call)
}

stop_failure_codes <- function(markers, scores, whose, call) {
  markers <- sort(unique(markers))
  usual <- range(setdiff(scores, markers), na.rm = TRUE)
  stop_voteworth(
    c(
      "{join_few(as_label(markers))} may mark a failed call or a missing label:
      the other numbers of {whose} run from {ends[1]} to {ends[2]}.",
      i = "If it means no vote or no label, use
      {.code vote_panel(abstain = {deparse(markers)})}.",
      i = "If it is meant, use {.code abstain = NA}."
    ),
    "failure_marker",
    markers = markers, call = call, env = env(ends = as_label(signif(usual, 3)))
  )
}
