skip_if_not_installed("readr")

test_that("counts of votes are never taken for voters", {
  expect_refusal(
    read_case("class-counts.csv", item = "image"),
    "counts", "like counts.*no voter can be told from another"
  )
  warned(read_case("class-counts.csv", item = 1, voters = 2:5), "counts")

  withr::local_seed(1)
  as_lines <- function(x) {
    rows <- apply(cbind(seq_len(nrow(x)), x), 1, paste, collapse = ",")
    c(paste(c("item", letters[seq_len(ncol(x))]), collapse = ","), rows)
  }
  counts <- t(vapply(sample(8:12, 40, TRUE), function(size) {
    stats::rmultinom(1, size, stats::rexp(3)^2)[, 1]
  }, numeric(3)))
  expect_refusal(read_lines(as_lines(counts)), "counts")
  expect_refusal(read_lines(as_lines(cbind(rowSums(counts), counts))), "counts")
  shares <- round(counts / rowSums(counts), 2)
  expect_refusal(read_lines(as_lines(shares)), "counts")
  named <- c("item,n_yes,n_no", "1,2,3", "2,14,11", "3,7,5", "4,0,1")
  expect_refusal(read_lines(named), "counts")
  # Independent raters come closest to counts, and opposed ones are voters too.
  for (i in 1:20) {
    ratings <- matrix(sample(0:3, 36, TRUE), 12)
    expect_identical(nrow(read_lines(as_lines(ratings))), 36L)
  }
  x <- rep(0:1, 10)
  expect_identical(nrow(read_lines(as_lines(cbind(x, 1 - x, x)))), 60L)
  expect_identical(nrow(read_lines(as_lines(cbind(x, 1 - x)))), 40L)
})

test_that("a first row of votes is never taken for a header", {
  read <- function(...) {
    read_case("no-header.tsv", voter = 1, item = 2, answer = 3, ...)
  }
  votes <- read(header = FALSE)
  expect_identical(nrow(votes), 18L)
  expect_identical(
    unlist(votes[1, ], use.names = FALSE), c("page1", "w1", "spam")
  )
  expect_refusal(read(), "ambiguous", "header = FALSE")
  expect_identical(read(header = TRUE), votes[-1, ])

  for (lines in list(
    c("w1,q1,correct", "w2,q1,wrong", "w1,q2,wrong"),
    c("A2XK,a.org,G", "B7Q,b.org,P", "CZ1Z,c.org,G")
  )) {
    expect_refusal(
      read_lines(lines, voter = 1, item = 2, answer = 3), "ambiguous"
    )
  }

  scores <- c("q1;3,5;4,25", "q2;1,5;2,75", "q3;2;3")
  expect_refusal(read_lines(scores, item = 1), "ambiguous", "header = FALSE")
  wide <- read_lines(scores, item = 1, header = FALSE)
  expect_identical(wide$answer[1:2], c("3,5", "4,25"))
  expect_identical(unique(wide$voter), c("2", "3"))

  gold <- text_file("page1\tspam", "page2\tok")
  labelled <- read(header = FALSE, gold = gold)
  expect_identical(labelled$gold[c(1, 4, 7)], c("spam", "ok", NA))
})

test_that("several columns name an item, a voter or a group", {
  votes <- read_case(
    "two-column-item.csv",
    item = c("query_id", "doc_id"), group = "query_id",
    gold = data.frame(doc_id = "d2", query_id = "q2", label = 1)
  )
  expect_identical(
    unique(votes$item), paste0(rep(c("q1", "q2"), each = 3), "/d", 1:3)
  )
  expect_identical(votes$group, rep(c("q1", "q2"), each = 9))
  expect_identical(unique(votes$item[!is.na(votes$gold)]), "q2/d2")

  lines <- c("id,model,style,vote", "1,m,short,x", "1,m,long,y", "1,n,long,y")
  votes <- read_lines(lines, voter = c("model", "style"), source = "model")
  expect_identical(votes$voter, c("m/short", "m/long", "n/long"))
  expect_identical(votes$source, c("m", "m", "n"))

  read <- function(...) read_lines(c("p,q,voter,vote", ...), item = 1:2)
  expect_refusal(read("a/b,c,v,x", "a,b/c,w,x"), "ambiguous", "a/b/c")
  expect_refusal(read("a,b,v,x", ",b,w,x"), "missing_id", "row: 3")
})

test_that("the column that tells repeats apart is named", {
  path <- test_path("fixtures", "tables", "two-column-item.csv")
  expect_message(votes <- read_votes(path), "Kept \"query_id\"")
  expect_refusal(vote_panel(votes), "repeats", "query_id")
})

test_that("rows may all stop before the last columns", {
  votes <- read_case(
    "short-rows.csv",
    item = "HITId", voter = "WorkerId", answer = "Answer.label"
  )
  expect_identical(nrow(votes), 12L)
  expect_identical(which(votes$answer == "no"), c(5L, 7L, 8L))
  uneven <- c("item,a,b,c,note", "1,x,y,x,", "2,xy,x,")
  expect_refusal(read_lines(uneven), "format", "Row 3")
})

test_that("quotes can be plain text", {
  expect_refusal(read_case("bare-quote.tsv"), "format", "quote = \"\"")
  votes <- read_case("bare-quote.tsv", quote = "")
  expect_identical(votes$item, rep(as.character(1:4), each = 3))
  expect_identical(which(votes$answer == "pos"), c(4:7, 10:11))
  single <- read_lines(c("item,a,b", "1,'x,y',z"), quote = "'")
  expect_identical(single$answer, c("x,y", "z"))
})

test_that("a table with a row a voter is never silently read as wide", {
  rows <- c("ann,x,y,x,y", "bob,x,x,x,y", "gold,x,y,y,y")
  expect_refusal(
    read_lines(c("judge,q1,q2,q3,q4", rows)), "column", "transpose = TRUE"
  )
  for (lines in list(
    c(",cat,dog,owl,bee", rows), c("id,q1,q2", paste0(1:9, ",x,y")),
    c("id,u,v", paste0("rater", 1:9, ",x,y")), c("model,a,b,c,d", rows)
  )) {
    expect_refusal(read_lines(lines), "ambiguous", "transpose = TRUE")
  }
  expect_no_warning(read_lines(c(",a,b,c,d", rows), transpose = FALSE))
  expect_no_warning(read_lines(c("id,judge1,judge2,judge3,judge4", rows)))

  lines <- paste0(c("judge,q1,q2,q3,q4", rows), c(",notes", ",late", ",", ","))
  expect_identical(
    read_lines(lines, transpose = TRUE),
    read_lines(c(
      "item,ann,bob,gold", "q1,x,x,x", "q2,y,x,y", "q3,x,x,y", "q4,y,y,y"
    ))
  )
})

test_that("a cell that lists labels is never one voter's answer", {
  for (cell in c("\"['x', 'y']\"", "x|y", "\"1,0,1\"")) {
    lines <- c("item,labels", paste0(1:3, ",", cell))
    expect_refusal(read_lines(lines), "ambiguous", "list of answers")
  }
  listed <- c("item,voter,label", "1,a|b,x|y", "2,b|c,y|y")
  expect_refusal(read_lines(listed), "format", "several voters")
})

test_that("item columns are kept", {
  wide <- c("item,System,source,a,b", "1,s,web,x,y", "2,t,NA,y,y")
  votes <- read_lines(wide, item_data = c("System", dataset = "source"))
  expect_identical(votes$System, c("s", "s", "t", "t"))
  expect_identical(votes$dataset, c("web", "web", NA, NA))
  expect_identical(unique(votes$voter), c("a", "b"))
  expect_identical(
    read_lines(wide, item_data = c(System, dataset = source)), votes
  )
  expect_refusal(read_lines(wide, item_data = "source"), "column", "Rename")
  expect_refusal(read_lines(wide, item_data = "absent"), "column", "absent")
  expect_refusal(read_lines(wide, item_data = absent), "column", "absent")

  long <- c("id,model,judge,vote", "1,m,a,x", "1,m,b,y", "2,n,a,x")
  expect_identical(
    read_lines(long, item_data = "model")$model, c("m", "m", "n")
  )
})

test_that("scores arrive whole and without warnings", {
  withr::local_seed(1)
  scores <- cbind(
    stars = sample(c("1", "2.0", "2", "3"), 40, TRUE),
    percent = sample(100, 40),
    metric = c("5.6e-05", "2", sprintf("%.17g", stats::runif(38))),
    reward = round(stats::rnorm(40), 3)
  )
  wide <- c(
    paste(c("item,system", colnames(scores)), collapse = ","),
    paste0(1:40, ",s,", apply(scores, 1, paste, collapse = ","))
  )
  expect_no_warning(votes <- read_lines(wide, item_data = "system"))
  expect_identical(votes$answer, c(t(scores)))
  long <- c(
    "item,judge,score", paste(votes$item, votes$voter, votes$answer, sep = ",")
  )
  expect_identical(expect_no_warning(read_lines(long)), votes[1:3])
  expect_no_warning(european <- read_lines(chartr(",.", ";,", wide)))
  for (read in list(votes, european)) {
    back <- as.data.frame(vote_panel(read, scale = "score"))
    cell <- cbind(as.integer(back$item), match(back$voter, colnames(scores)))
    expect_identical(back$answer, as.numeric(scores[cell]))
    expect_identical(nrow(back), 160L)
  }

  timed <- c("item,a,b,spent", "1,1,0,0.31", "2,0,0,1.27", "3,1,1,0.88")
  expect_refusal(read_lines(timed), "ambiguous", "spent")
})

test_that("a sheet that was filled in by hand gives gold", {
  lines <- c(
    "item,system,target,gold,a,b", "1,s,de,x,x,y", paste0(2:4, ",t,fr,,y,y")
  )
  read <- function(gold) {
    votes <- read_lines(lines, item_data = c("system", "target"), gold = gold)
    votes$gold[votes$voter == "a"]
  }
  for (name in c("gold", "label", "my verdict")) {
    sheet <- tempfile(fileext = ".csv")
    drawn <- data.frame(item = 4:2, system = "t", target = "fr")
    drawn[[name]] <- c("x", "", "y")
    utils::write.csv(drawn, sheet)
    expect_identical(read(sheet), c("x", "y", NA, "x"))
    expect_identical(read(c("gold", sheet)), c("x", "y", NA, "x"))
  }
  expect_refusal(read(c("gold", text_file("item,gold", "1,y"))), "conflict")
})

test_that("the items drawn for labelling come back as gold", {
  withr::local_seed(1)
  path <- text_file(
    "query,system,a,b", sprintf("%03d,%s,x,y", rep(1:6, each = 2), c("s", "t"))
  )
  read <- function(...) {
    read_votes(path, c("query", "system"), item_data = "system", ...) |>
      vote_panel(item_data = "system") |>
      quiet()
  }
  drawn <- sample_items(read(), n = 4, by = "system")
  drawn$gold <- c("x", "y", NA, "y")
  for (write in list(utils::write.csv, utils::write.csv2, readr::write_csv)) {
    sheet <- tempfile(fileext = ".csv")
    write(drawn, sheet)
    back <- as.data.frame(read(gold = sheet))
    expect_identical(back$gold, drawn$gold[match(back$item, drawn$item)])
  }
})

test_that("Parquet reads as its CSV does", {
  skip_if_not_installed("nanoparquet", "0.5.1")
  skip_if_not_installed("bit64")
  ids <- c("9007199254740993", "9007199254740992")
  data <- tibble::tibble(
    item = bit64::as.integer64(ids), gold = factor(c("2", NA)),
    a = c(0.1 + 0.2, 1e5), b = c(NA, 2L), labels = list(c("x", "y"), "z")
  )
  path <- tempfile(fileext = ".parquet")
  nanoparquet::write_parquet(data, path)
  expect_identical(
    quiet(read_votes(path, voters = c("a", "b"))),
    read_lines(c(
      "item,gold,a,b", paste0(ids, c(",2,0.30000000000000004,", ",,100000,2"))
    ))
  )
  listed <- warned(read_votes(path, answer = "labels"), "positions")
  expect_identical(listed$answer, c("x", "y", "z"))
  cut <- bytes_file(readBin(path, "raw", 200), "cut.parquet")
  expect_refusal(read_votes(cut), "format", "cut.parquet")
})
