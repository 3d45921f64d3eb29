skip_if_not_installed("readr")

first_file <- function() {
  utils::read.csv(example_file("judges.csv"), na.strings = "")[1:160, ]
}
judges <- c("owl", "owl_mini", "fox", "fox_mini", "elk", "wren")

csv_of <- function(data) {
  path <- tempfile(fileext = ".csv")
  utils::write.csv(data, path, row.names = FALSE)
  path
}

# The panels of one table, as a data frame and through a file.
both_panels <- function(data, ...) {
  quiet(list(vote_panel(data, ...), vote_panel(read_votes(csv_of(data), ...))))
}

as_long <- function(wide) {
  data.frame(
    wide[rep(seq_len(nrow(wide)), each = 6), setdiff(names(wide), judges)],
    judge = judges, verdict = c(t(wide[judges])), row.names = NULL
  )
}

test_that("a newcomer's table needs no arguments, wide or long", {
  wide <- first_file()
  wide$completion <- paste("Answer", seq_len(nrow(wide)), "in full.")
  for (panel in c(both_panels(wide), both_panels(as_long(wide)))) {
    expect_identical(panel$items, paste0(wide$prompt_id, "/", wide$system))
    expect_identical(panel$voters, judges)
    expect_identical(panel$answers[panel$gold], wide$human)
    expect_identical(panel$group, wide$prompt_id)
    expect_identical(
      as.list(panel$item_data),
      as.list(wide[c("prompt_id", "system", "completion")])
    )
  }
  withr::local_options(cli.width = 1000)
  expect_message(vote_panel(wide), "gold = \"human\".*`group = NULL`")
  expect_message(votes <- read_votes(csv_of(wide)), "`group = FALSE`")
  expect_silent(vote_panel(votes))
  expect_identical(quiet(shared_errors(wide)), shared_errors(votes))
})

test_that("the judged model and its response are no voter and no vote", {
  wide <- first_file()[c(1:3, 5, 9)]
  names(wide) <- c("question_id", "model", "gpt4", "claude", "human")
  wide$response <- paste("Text", seq_len(nrow(wide)))
  wide$gpt4_confidence <- seq_len(nrow(wide)) / 200
  for (panel in both_panels(wide)) {
    expect_identical(panel$voters, c("gpt4", "claude"))
    expect_length(panel$items, 160)
    expect_named(panel$item_data, names(wide)[-(3:5)])
  }
  names(wide)[3:4] <- c("strict", "kind")
  expect_refusal(vote_panel(wide), "ambiguous", "voters = c\\(\"strict\"")
  for (panel in both_panels(wide, voters = c("strict", "kind"))) {
    expect_identical(panel$group, wide$question_id)
  }
})

test_that("unusual names are found, or the error's hint works", {
  wide <- first_file()
  names(wide)[1] <- "conv"
  for (panel in both_panels(wide)) expect_identical(panel$group, wide$conv)
  names(wide)[1:2] <- c("prompt_id", "arm")
  for (panel in both_panels(wide)) expect_identical(panel$group, wide$prompt_id)
  wide$arm <- match(wide$arm, wide$arm)
  hint <- "item = c\\(\"prompt_id\", \"arm\"\\)"
  expect_refusal(vote_panel(wide), "ambiguous", hint)
  long <- as_long(transform(first_file(), response = "The judged text."))
  for (panel in both_panels(long)) expect_setequal(panel$answers, long$verdict)
})

test_that("the two systems of a battle are no voters", {
  battles <- data.frame(
    model_a = c("x", "y", "z"), model_b = c("y", "z", "x"),
    winner = c("model_a", "tie", "model_b")
  )
  for (panel in both_panels(battles)) expect_identical(panel$voters, "winner")
  arena <- data.frame(battles, anony = TRUE, language = "English", tstamp = 1:3)
  judged <- data.frame(arena, judge = c("u1", "u1", "u2"))
  for (table in list(
    judged, data.frame(question_id = 7:9, judged),
    data.frame(question_id = 1, arena[c(1, 1, 2), ], row.names = NULL)
  )) {
    for (panel in both_panels(table)) {
      expect_length(panel$items, 3)
      expect_identical(panel$voters, unique(table$judge %||% "winner"))
      expect_identical(panel$item_data$model_b, table$model_b)
    }
  }
  battles[c("owl", "fox")] <- battles$winner
  for (panel in both_panels(battles)) {
    expect_identical(panel$answers[panel$gold], battles$winner)
    expect_named(panel$item_data, c("model_a", "model_b"))
  }
})

test_that("three plain columns are three judges", {
  for (panel in both_panels(first_file()[1:40, 3:5])) {
    expect_identical(panel$voters, judges[1:3])
    expect_length(panel$items, 40)
    expect_false(has_gold(panel))
  }
  scores <- data.frame(X = 1:12, a = 12:1 / 7, b = c(0.5, 0.25, 2))
  numbered <- quiet(vote_panel(scores, scale = "score"))
  expect_identical(numbered$voters, c("a", "b"))
  essays <- data.frame(essay = paste0("e", 1:40), first_file()[1:40, 3:5])
  for (panel in both_panels(essays)) expect_identical(panel$items, essays$essay)
})

test_that("a column that may be gold or a judge is asked about", {
  wide <- first_file()
  names(wide)[9] <- "ann"
  expect_refusal(vote_panel(wide), "ambiguous", "gold = \"ann\"")
  for (panel in both_panels(wide, gold = "ann")) {
    expect_identical(panel$voters, judges)
  }
  wide <- transform(first_file(), wren = ifelse(wren == "pass", "yes", "no"))
  expect_refusal(vote_panel(wide), "ambiguous", "\"wren\"")
})

test_that("a shared id is the group, until the user says no", {
  long <- as_long(first_file())
  names(long)[1:2] <- c("query_id", "doc_id")
  item <- c("query_id", "doc_id")
  for (panel in both_panels(long, item = item)) {
    expect_identical(panel$group, first_file()$prompt_id)
  }
  expect_identical(
    quiet(vote_panel(long, item = c(query_id, doc_id))),
    quiet(vote_panel(long, item = item))
  )
  for (panel in both_panels(long, item = item, group = FALSE, gold = FALSE)) {
    again <- expect_silent(vote_panel(as.data.frame(panel)))
    expect_null(c(panel$group, panel$gold, again$group, again$gold))
  }
  wide <- data.frame(id = 1:160, first_file())
  for (panel in both_panels(wide)) {
    expect_identical(panel$group, wide$prompt_id)
  }
  # Neither the subjects of a benchmark nor a few templates are groups.
  names(wide)[2:3] <- c("subject", "prompt")
  for (panel in both_panels(wide, item = c("subject", "id"))) {
    expect_null(panel$group)
  }
})

test_that("slices are spelled as one, in any encoding and header", {
  wide <- first_file()[c(1, 2, 3:5)]
  model <- "mod\u00e8le"
  unmarked <- `Encoding<-`(model, "unknown")
  wide$system <- c(unmarked, "gpt", "1.1", "1.10")
  wide$system[c(1, 2, 6)] <- c("mode\u0300le", "gpt ", "GPT")
  names(wide)[2] <- "SYSTEM"
  for (panel in both_panels(wide)) {
    slices <- panel_slices(panel, "system")
    expect_identical(slices$keys$system, c("1.1", "1.10", "gpt", model))
    expect_identical(lengths(slices$items), rep(40L, 4))
  }
  expect_length(both_panels(wide, item_data = "system"), 2)
})

test_that("new labels add to a file's own, and rechecked ones replace them", {
  withr::local_seed(1)
  wide <- first_file()
  path <- csv_of(wide)
  gold_of <- function(...) {
    panel <- quiet(vote_panel(read_votes(path, ...), labelled = "at_random"))
    expect_identical(panel$voters, judges)
    set_names(panel$answers[panel$gold], panel$items)
  }
  expected <- gold_of()
  drawn <- quiet(sample_items(read_votes(path), n = 8, by = "system"))
  expect_refusal(gold_of(gold = csv_of(drawn)), "column", "gold")
  drawn$gold <- rep(c("pass", "fail"), 4)
  expected[drawn$item] <- drawn$gold
  expect_identical(gold_of(gold = csv_of(drawn)), expected)

  passed <- names(which(expected == "pass"))[1:2]
  review <- data.frame(
    item = c(passed, drawn$item[2]), reason = "gold", answer = "fail",
    gold = c("fail", NA, "pass"), owl = "fail"
  )
  expected[review$item[-2]] <- c("fail", "pass")
  expect_identical(gold_of(gold = c(csv_of(drawn), csv_of(review))), expected)
  expect_refusal(gold_of(gold = csv_of(review[-4])), "column", "gold")
})

test_that("a column that tells a prompt's rows apart is a part of the item", {
  wide <- first_file()
  ids <- paste0(wide$prompt_id, "/", wide$system)
  for (name in c("version", "release", "build")) {
    names(wide)[1:2] <- c(if (name == "build") "id" else "prompt_id", name)
    for (panel in both_panels(wide)) {
      expect_identical(panel$items, ids)
      expect_identical(panel$voters, judges)
      expect_identical(panel$group, wide[[1]])
      expect_identical(panel$item_data[[name]], wide[[name]])
    }
  }
})

test_that("the annotator of the gold is no voter and no stratum", {
  wide <- first_file()
  plain <- quiet(voter_metrics(wide))
  for (who in list(ifelse(is.na(wide$human), NA, c("ann", "bo")), "ann")) {
    for (panel in both_panels(data.frame(wide, annotator = who))) {
      expect_identical(panel$voters, judges)
      expect_equal(quiet(voter_metrics(panel))$estimate, plain$estimate)
    }
  }
  long <- data.frame(item = 1:20, annotator = rep(1:2, each = 20), a = 1, b = 2)
  expect_refusal(vote_panel(long), "column", "answer")
})

test_that("several partly filled columns are asked about, and the hint works", {
  wide <- first_file()
  gold <- replace(wide$owl, 51:160, NA)
  wide$human <- NULL
  for (raters in list(c("human_1", "human_2"), c("ann", "bo"))) {
    rated <- wide
    rated[raters] <- gold
    expect_refusal(vote_panel(rated), "ambiguous", "gold_from")
    expect_refusal(read_votes(csv_of(rated)), "ambiguous", "gold_from")
    for (data in list(rated, quiet(read_votes(csv_of(rated), gold = FALSE)))) {
      panel <- quiet(vote_panel(data, gold = NULL, gold_from = raters))
      expect_identical(panel$voters, judges)
      expect_identical(panel$answers[panel$gold], gold)
    }
  }
})
