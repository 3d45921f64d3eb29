skip_if_not_installed("readr")
skip_if_not_installed("jsonlite")

long <- c(
  "item,voter,answer,gold",
  "007,a,T,T", "007,b,None,T", "7,a,NA,None", "7,b,None,None"
)
wide <- c("item,gold,a,b", "007,T,T,None", "7,None,,None")
votes <- tibble::tibble(
  item = c("007", "007", "7", "7"), voter = c("a", "b", "a", "b"),
  answer = c("T", "None", NA, "None"), gold = c("T", "T", "None", "None")
)

test_that("long, wide, JSON Lines and gzipped files give one table", {
  expect_identical(read_lines(long), votes)
  expect_identical(read_lines(wide), votes)
  records <- c(
    '{"item": "007", "gold": "T", "a": "T", "b": "None"}',
    '{"item": 7.0, "b": "None", "gold": "None", "a": NaN}'
  )
  expect_identical(read_lines(records), votes)
  expect_identical(read_lines(c("[", records[1], ",", records[2], "]")), votes)
  packed <- gzip_bytes(charToRaw(paste(long, collapse = "\n")))
  expect_identical(quiet(read_votes(bytes_file(packed, "v.csv.gz"))), votes)
})

test_that("a file as people save it reads like a clean one", {
  for (lines in list(long, wide)) {
    forms <- list(
      gsub(",", ";", lines), gsub(",", "\t", lines), gsub(",", " , ", lines),
      paste0(lines, "\r"), paste(lines, collapse = "\r"), paste0(lines, ","),
      c(paste0("\ufeff", lines[1]), lines[-1]),
      c("Votes, March", "Task:,capitals", "", lines, ",,,", " "),
      c("sep=;", gsub(",", ";", lines)),
      c(lines[1:2], "", toupper(lines[1]), lines[-(1:2)]),
      paste0(lines, c(",Notes", rep(",\"5\"\", or\nso\"", length(lines) - 1))),
      paste0(c("", seq_along(lines[-1])), ",", lines)
    )
    for (form in forms) {
      expect_identical(read_lines(form)[1:4], votes, info = form[1])
    }
  }
})

test_that("random tables come back as they were written", {
  withr::local_seed(1)
  values <- c("a,b", "say \"x\"", "two\nlines", "0.10", "\u00e9", "a;b", NA)
  for (delim in c(",", ";", "\t")) {
    table <- tibble::tibble(
      item = rep(as.character(1:20), each = 3),
      voter = rep(c("x y", "<b>{x}</b> 100%", "z,1"), 20),
      answer = sample(values, 60, TRUE)
    )
    path <- tempfile()
    readr::write_delim(table, path, delim)
    expect_identical(quiet(read_votes(path)), table)
  }
})

test_that("text that looks the same is the same", {
  read <- read_lines(c(
    "item,a,b", "1,tr\u00e8s bien,tre\u0300s\u00a0bien", "2,-1,\u22121"
  ))
  expect_identical(read$answer, rep(c("tr\u00e8s bien", "-1"), each = 2))
})

test_that("long ids in JSON keep their digits", {
  ids <- c("12345678901234567890", "12345678901234567891", "1.10", "1.1")
  read <- read_lines(sprintf('{"id": %s, "judge": "a\\"1", "vote": true}', ids))
  expect_identical(read$item, ids)
  expect_identical(unique(read$voter), "a\"1")
})

test_that("the usual names are recognised, and the message lists them", {
  withr::local_options(cli.width = 1000)
  path <- text_file("ID,Task ID,Worker,LABEL,Ground_Truth,secs", paste0(
    1:4, ",", long[-1], ",9"
  ))
  expect_message(
    read <- read_votes(path),
    "item = \"Task ID\", voter = \"Worker\".*Kept \"secs\".*used: \"ID\"",
    class = "voteworth_message_read"
  )
  expect_identical(read[1:4], votes)
})

test_that("explicit columns decide", {
  odd <- c("q,who,what,right", long[-1])
  expect_refusal(read_lines(odd), "ambiguous", "\"who\"")
  expect_identical(
    read_lines(odd, item = "q", voter = "WHO", answer = "what", gold = "right"),
    votes
  )
  expect_identical(read_lines(wide, gold = FALSE), votes[1:3])
  expect_identical(read_lines(wide, voters = "b")$answer, c("None", "None"))
  expect_identical(
    read_lines(c("a,b", "x,y", "x,x"), item = FALSE)$item, c("1", "1", "2", "2")
  )
  expect_identical(read_lines(c("w,x,y,z", wide), skip = 1), votes)
  expect_refusal(read_lines(long, voter = "judge"), "column", "judge")
  expect_refusal(read_lines(long, voter = "item", item = "item"), "column")
})

test_that("a broken row is named, never dropped or shifted", {
  expect_refusal(read_lines(c(long, "8,a,\"T,T", long[2])), "format", "Row 6")
  expect_refusal(read_lines(c(long, "8,a,T,or F,T")), "format", "Row 6 has 5")
  expect_refusal(read_lines(c(long, "", "8,a")), "format", "Row 7 has 2")
  expect_refusal(read_lines(c(long, ",a,T,T")), "missing_id", "row: 6")
  expect_refusal(read_lines('{"item": 1, "votes": [1, 2]}'), "format", "votes")
  expect_refusal(read_lines(long[1]), "no_votes")
  expect_refusal(read_lines(c("item,a,b", "1,,NA")), "no_votes")
})

test_that("marks in `na` and summary rows are no votes", {
  marked <- c("item,a,b", "1,yes,N/A", "2,no,yes")
  expect_identical(read_lines(marked)$answer[2], "N/A")
  expect_identical(read_lines(marked, na = "N/A")$answer[2], NA_character_)
  path <- text_file(wide, "Total,,T,T", "Mean,,,")
  expect_match(capture_messages(read <- read_votes(path))[1], "Total")
  expect_identical(read, votes)
})

test_that("a sparse wide table stays small and keeps every item and voter", {
  read <- read_lines(c(
    "item,a,b,c,d", "1,,,x,", "2,,,,", "3,x,,,", "4,,,y,y", "5,y,,,"
  ))
  expect_identical(unique(read$item), as.character(1:5))
  expect_identical(unique(read$voter), c("a", "b", "c", "d"))
  expect_identical(nrow(read), 9L)
  cast <- read[!is.na(read$answer), ]
  expect_identical(
    paste0(cast$item, cast$voter, cast$answer),
    c("1cx", "3ax", "4cy", "4dy", "5ay")
  )
})

test_that("repeated votes are kept for vote_panel() to judge", {
  read <- read_lines(c(long, "7,b,T,None"))
  expect_identical(read$answer[4:5], c("None", "T"))
  expect_error(vote_panel(read), "repeats", class = "voteworth_error")
})

test_that("gold, sources and groups come from second tables", {
  read <- read_lines(
    wide,
    gold = text_file("task,label", "7,T"),
    source = data.frame(voter = c("b", "a"), source = "m", family = "f"),
    group = text_file("item;query", "7;q2", "007;q1")
  )
  expect_identical(read$gold, rep("T", 4))
  expect_identical(unique(read$voter), c("a", "b"))
  expect_identical(read$source, rep("m", 4))
  expect_identical(read$group, c("q1", "q1", "q2", "q2"))

  partial <- data.frame(voter = "a", source = "m")
  read <- read_lines(wide, source = partial)
  expect_identical(read$source[1:2], c("m", "b"))
  gold <- function(item) data.frame(item, gold = c("x", "y"))
  expect_refusal(read_lines(wide, gold = gold(c(7, 7))), "conflict")
  expect_refusal(read_lines(wide, gold = gold(c(1, 2))), "no_match", "007")
  expect_refusal(read_lines(wide, gold = data.frame(x = 1, y = 2)), "column")
  expect_refusal(read_lines(wide, gold = "absent.csv"), "file", "absent.csv")
})

test_that("workbooks give the sheet of votes, or ask which", {
  skip_if_not_installed("readxl")
  read <- quiet(read_votes(test_path("fixtures", "votes.xlsx")))
  expect_identical(unique(read$item), c("007", "7", "100000"))
  expect_identical(read$answer, c("1", "0", NA, "0", "1", "1"))
  expect_identical(read$gold, c("1", "1", "0", "0", "1", "1"))
  rounds <- test_path("fixtures", "two-rounds.xlsx")
  expect_refusal(read_votes(rounds), "ambiguous", "\"One\" and \"Two\"")
  expect_identical(quiet(read_votes(rounds, sheet = "One")), read)
  expect_identical(quiet(read_votes(rounds, sheet = 1)), read)
  expect_refusal(read_votes(rounds, sheet = 9), "argument")
  expect_refusal(read_votes(rounds, sheet = "Three"), "argument")
  cut <- bytes_file(readBin(rounds, "raw", 500), "cut.xlsx")
  expect_refusal(read_votes(cut), "format", "cut.xlsx")
})

test_that("another encoding is refused until it is named", {
  text <- "item,a,b\n1,caf\u00e9,caf\u00e9\n"
  for (encoding in c("windows-1252", "UTF-16")) {
    bytes <- iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]]
    path <- bytes_file(bytes, "votes.csv")
    expect_refusal(read_votes(path), "encoding", "set `encoding`")
    read <- quiet(read_votes(path, encoding = encoding))
    expect_identical(read$answer, rep("caf\u00e9", 2))
  }
})

test_that("arguments are checked", {
  expect_refusal(read_votes(1), "argument")
  expect_refusal(read_votes("{absent}.csv"), "file", "\\{absent\\}.csv")
  expect_refusal(read_votes(tempdir()), "file", "folder")
  bad <- list(
    list(item = 0), list(voters = NA), list(gold = TRUE), list(na = -1),
    list(answer = 1:2), list(header = NA), list(quote = NULL),
    list(delim = ";;"), list(skip = -1), list(voters = "a", voter = "b")
  )
  for (arguments in bad) {
    expect_refusal(exec(read_lines, long, !!!arguments), "argument")
  }
})
