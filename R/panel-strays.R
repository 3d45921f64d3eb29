# Values that pose as answers, whatever their wording: votes that gold never
# bears out, and gold that nobody votes for. Only the user can tell them from a
# class, so the call stops. `counts` is the matrix of voters by classes, and
# `gold` each class's number of labels.

# Fewer votes or labels than this are a slip or a rare class.
min_strays <- 5

# Whether each class, with `n` votes, is a usual verdict here. Numbers are not
# where words prevail, nor is 429 beside ratings, nor Python's "None".
is_usual <- function(classes, n) {
  words <- label_words(classes)
  number <- parse_number(classes)
  is_number <- !is.na(number)
  is_status <- number %in% 400:599
  is_status <- is_status & all(abs(number[is_number & !is_status]) <= 10)
  on_scale <- is_number & !is_status
  graded <- sub("^(not|very|highly|mostly|somewhat|slightly) ", "", words)
  is_word <- !is_number & is_verdict(graded) & words != "none" &
    (words %in% verdict_words | !grepl("error|exception", words))
  is_word | (on_scale & sum(n[on_scale]) >= sum(n[!is_number]) / 2)
}

# An answer that is never gold and no usual verdict is in doubt where usual
# verdicts hold most votes, or where gold should have had it ten times.
check_stray_votes <- function(classes, counts, gold, voters, call) {
  n <- colSums(counts)
  usual <- is_usual(classes, n)
  sides <- usual & n > 0 & !is_undecided(classes)
  among_verdicts <- sum(sides) > 1 && sum(n[usual]) >= sum(n) / 2
  missed <- sum(gold > 0) > 1 & sum(gold) * n / sum(n) >= 10
  stray <- n > 0 & gold == 0 &
    ((!usual & (among_verdicts | missed)) | is_odd_code(classes, counts, gold))
  own <- rowSums(counts[, stray, drop = FALSE])
  # The answers to a handful of open questions are few too, but don't recur.
  recur <- max(rowSums(counts)) >= 3 * sum(!stray) + sum(stray)
  if (recur && sum(own) >= min_strays && any(own > rowSums(counts) / 100)) {
    stop_strays(
      "{few_of(givers)} gave {first_few(markers)}, which is never gold and may
      mark a failed call or a refusal beside {first_few(others)}.",
      classes[stray], "no vote", call,
      env = env(
        markers = classes[stray], others = classes[!stray],
        givers = party_names(voters)[which(own > 0)]
      )
    )
  }
}

# Beside 0 and 1, -1 may be the low end of a scale. It is in doubt where there
# is gold, or where most voters never give it.
is_odd_code <- function(classes, counts, gold) {
  number <- parse_number(classes)
  regular <- counts[rowSums(counts) >= 10, , drop = FALSE]
  number %in% -1 & setequal(number[!is.na(number)], -1:1) &
    (sum(gold) > 0 | colSums(regular > 0) < nrow(regular) / 2)
}

# Gold that no voter gives is in doubt past a tenth of the labels. Voters may
# well shun a verdict such as "tie", or one step of their scale.
check_stray_gold <- function(classes, gold, voted, call) {
  if (all(voted)) {
    return(invisible())
  }
  form <- label_form(classes)
  limit <- rep(0.1, length(classes))
  is_step <- form != "word" & form %in% form[voted]
  limit[is_step] <- if (sum(voted) > 1 && sum(gold) >= 20) 0.5 else 1
  limit[form == "word" & is_verdict(classes) &
          !label_words(classes) %in% unsure_words] <- 1
  stray <- !voted & gold >= min_strays & gold > limit * sum(gold)
  if (any(stray)) stop_stray_gold(classes, gold, stray, call)
}

# Among open answers, some voter gives almost any word now and then.
check_open_gold <- function(answers, encoded, gold, rules, uses, call) {
  common <- gold >= min_strays & gold > 0.1 * sum(gold)
  if (!any(common) || !seeks_failures(rules)) {
    return(invisible())
  }
  votes <- uses$votes()
  n <- count_codes(encoded$codes[votes$value], votes$n, length(answers))
  stray <- common & n / sum(n) < gold / sum(gold) / 50
  if (any(stray)) {
    stop_stray_gold(answers, gold, stray, call, "use {.code abstain = NA}.")
  }
}

stop_stray_gold <- function(answers, gold, stray, call, ...) {
  stop_strays(
    "{first_few(markers)} is {sum(gold[stray])} of the {sum(gold)} labels, but
    voters don't give it. It may stand for a label that is missing.",
    answers[stray], "no label", call, ...,
    env = env(markers = answers[stray])
  )
}

stop_strays <- function(problem, markers, meaning, call,
                        otherwise = "list all classes in {.arg classes}.",
                        env) {
  stop_voteworth(
    c(
      problem,
      i = paste0(
        "If it means ", meaning, ", use {.code vote_panel({setting})}."
      ),
      i = paste("If it is a real answer,", otherwise)
    ),
    "failure_marker",
    markers = markers, call = call,
    env = env(env, setting = argument_text("abstain", markers))
  )
}
