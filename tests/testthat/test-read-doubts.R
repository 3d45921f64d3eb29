skip_if_not_installed("readr")
skip_if_not_installed("jsonlite")

test_that("two possible readings stop, and are named", {
  expect_refusal(
    read_lines(c("id,judge,model,label", "1,j,m,x")),
    "ambiguous", "\"judge\" and \"model\""
  )
  expect_refusal(
    read_lines(c("id,model,prediction,answer", "1,m,x,y")),
    "ambiguous", "\"prediction\" and \"answer\""
  )
  expect_refusal(
    read_lines(c("id,model,label,a,b", "1,m,x,x,y", "2,m,y,y,y")), "ambiguous"
  )
  expect_refusal(read_lines(c("id,label,a,b", "1,x,x,y")), "ambiguous", "gold")
  expect_refusal(read_lines(c("item,who,what", "1,a,x", "1,b,x")), "ambiguous")
  expect_refusal(read_lines(c("item,a,a", "1,x,y")), "ambiguous", "\"a\"")
  expect_refusal(read_lines(c("item,a,,b", "1,x,y,x")), "ambiguous", "Column 3")
  expect_refusal(
    read_lines(c("item,a,b,words", "1,x,x,12", "2,y,x,40", "3,y,y,7")),
    "ambiguous", "\"words\""
  )
  expect_refusal(read_lines('{"item": 1, "a": 1, "a": 2}'), "ambiguous")
})

test_that("an answer that never varies within an item may be the gold", {
  lines <- c(
    "id,model,label,guess", "1,a,x,x", "1,b,x,y", "2,a,y,y", "2,b,y,y"
  )
  expect_refusal(read_lines(lines), "ambiguous", "\"label\".*\"guess\"")
  read <- read_lines(lines, answer = "guess", gold = "label")
  expect_identical(read$answer, c("x", "y", "y", "y"))
  unanimous <- sub(",[^,]*$", "", lines)
  expect_identical(read_lines(unanimous)$answer, read$gold)
})

test_that("a column of row numbers is not taken for the items", {
  rows <- c("1,p,a,x", "2,p,b,y", "3,q,a,x", "4,q,b,x")
  read <- read_lines(c("id,question,judge,vote", rows))
  expect_identical(read$item, c("p", "p", "q", "q"))
  unusual <- c("id,essay,judge,vote", rows)
  expect_refusal(read_lines(unusual), "ambiguous", "number the rows")
  expect_identical(read_lines(unusual, item = "essay"), read)
})

test_that("columns beside the votes don't become voters", {
  for (side in c("a_conf", "final label", "a_correct")) {
    lines <- c(paste0("item,a,b,", side), "1,1,0,1", "2,0,0,1", "3,1,1,0")
    expect_refusal(read_lines(lines), "ambiguous", side)
  }
  alike <- read_lines(c("item,a_correct,b_correct", "1,1,0", "2,0,0"))
  expect_identical(unique(alike$voter), c("a_correct", "b_correct"))
  noted <- c("item,a,b,a notes", "1,x,y,unsure", "2,y,x,")
  expect_identical(unique(read_lines(noted)$voter), c("a", "b"))
})

test_that("a second header is never read as votes", {
  expect_refusal(
    read_lines(c(",openai,meta", "item,a,b", "1,x,y"), skip = 0),
    "ambiguous", "second header"
  )
  pasted <- c("item,a,b", "1,x,y", "item,b,a", "2,x,y")
  expect_refusal(read_lines(pasted), "format", "Row 3.*another order")
})

test_that("row names under an empty corner are the items", {
  read <- read_lines(c("March", ",a,b", "q1,x,y", "q2,y,y"))
  expect_identical(read$item, c("q1", "q1", "q2", "q2"))
  expect_identical(read$voter, c("a", "b", "a", "b"))
})

test_that("what may be a slip of the hand is reported", {
  header <- "item,voter,answer"
  warned(read_lines(c(header, "1,GPT,x", "2,gpt,x", "1,b,y")), "id_case", "GPT")
})

test_that("two stray quotes never swallow the rows between them", {
  for (lines in list(
    c("item,voter,answer", "1,a,\"x", "1,b,y", "", "2,a,x\"", "2,b,y"),
    c("item,a", "1,\"x", "2,y", "3,x\"", "4,y")
  )) {
    expect_refusal(read_lines(lines), "format", "Row 2.*quote = \"\"")
  }
})

test_that("a second table is joined by the column that holds the ids", {
  lines <- c("essay,a,b", "p,x,y", "q,y,y")
  gold <- data.frame(id = 1:2, essay = c("q", "p"), gold = c("y", "-"))
  read <- read_lines(lines, item = "essay", gold = gold, na = "-")
  expect_identical(read$gold, c(NA, NA, "y", "y"))
  expect_message(
    suppressMessages(
      read_votes(
        text_file(lines),
        item = "essay", gold = data.frame(essay = "p", label = "x")
      ),
      classes = "voteworth_message_read"
    ),
    "gold from \"label\"",
    class = "voteworth_message_columns"
  )
})
