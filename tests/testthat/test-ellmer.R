# The real ellmer, against a mock provider on loopback. `make ellmer` runs these
# with a library that has it.
skip_on_cran()
skip_if_not_installed("ellmer", "0.5.0")
skip_if_not_installed("callr")
skip_if_not_installed("httpuv")

withr::local_envvar(no_proxy = "127.0.0.1")
withr::local_options(cli.progress_show_after = Inf)
mock <- new.env(parent = baseenv())
sys.source(system.file("mock", "provider.R", package = "voteworth"), mock)

# A prompt is "secret <tag> <what to do> <argument>".
respond <- function(model, prompt, n) {
  word <- strsplit(prompt, " ")[[1]]
  busy <- list(status = 429L, headers = list("Retry-After" = "0.1"), body = "")
  switch(word[3],
    say = list(answer = word[4]),
    number = list(answer = as.double(word[4])),
    slow = list(answer = word[4], delay = 0.2),
    late = list(answer = word[4], delay = if (n == 1) 600 else 0),
    busy = if (n < 3) busy else list(answer = word[4]),
    quota = busy,
    refuse = list(message = list(content = NULL, refusal = "I can't.")),
    prose = list(message = list(content = prompt)),
    html = list(body = "<html>Bad gateway"),
    denied = list(
      status = 401L,
      body = sprintf('{"error": {"message": "made-up-key: %s"}}', prompt)
    ),
    # The process that asks is interrupted while it waits for this reply.
    signal = {
      Sys.sleep(as.double(word[5]))
      if (n == 1) tools::pskill(as.integer(word[4]), tools::SIGINT)
      list(answer = "yes", delay = 0.3)
    }
  )
}
environment(respond) <- baseenv()
provider <- mock$mock_provider(respond)
withr::defer(provider$stop())

models <- c(mini = "gpt-4.1-mini", large = "gpt-4.1", own = "unpriced")
chats <- lapply(models, provider$chat, "secret rubric")
yes_no <- c("yes", "no")

prompts_for <- function(tag, orders) {
  ids <- paste0("q", seq_along(orders))
  set_names(paste0("secret ", tag, "-", ids, " ", orders), ids)
}
requests <- function(tag) {
  grep(paste0(" ", tag, "-"), provider$requests(), value = TRUE)
}
n_requests <- function(prompts) {
  unname(vapply(prompts, \(x) sum(endsWith(provider$requests(), x)), 1))
}

test_that("answers reach their items in any order, with their cost", {
  prompts <- prompts_for("order", c("slow yes", "say no", "say YES", "slow no"))
  ask <- ask_ellmer(chats, rev(prompts), yes_no)
  votes <- collect_votes(names(prompts), names(chats), ask)
  expect_equal(votes$answer, rep(c("yes", "no"), 6))
  # 1,000 tokens in and 10 out, at the models' list prices for a million.
  price <- c(1000 * 0.4 + 10 * 1.6, 1000 * 2 + 10 * 8, NA) / 1e6
  expect_equal(votes$cost, rep(price, each = 4))
  expect_length(chats$mini$get_turns(), 0)
  expect_equal(ask("mini", "q2"), structure(c(q2 = "no"), cost = price[1]))
})

test_that("without classes an answer is a number", {
  prompts <- prompts_for("number", c("number 7.5", "number 0", "say high"))
  names(prompts) <- 1:3 * 1e5
  ask <- ask_ellmer(chats, prompts)
  expect_warning(
    votes <- collect_votes(1:3 * 100000L, "mini", ask),
    class = "voteworth_warning_ask"
  )
  expect_equal(votes$answer, c(7.5, 0, NA))
})

test_that("a failed request costs one vote, and gives nothing away", {
  withr::local_options(ellmer_timeout_s = 5, ellmer_max_tries = 3)
  prompts <- prompts_for("fail", c(
    "denied", "refuse", "prose", "html", "say maybe", "quota", "late yes",
    "busy no", rep("say yes", 12)
  ))
  file <- withr::local_tempfile(fileext = ".csv")
  ask <- ask_ellmer(chats, prompts, yes_no, max_active = 4)
  run <- evaluate_promise(collect_votes(names(prompts), "mini", ask, file))
  expect_equal(run$result$answer, c(rep(NA, 7), "no", rep("yes", 12)))
  expect_equal(n_requests(prompts), c(1, 1, 1, 1, 1, 3, 1, 3, rep(1, 12)))
  expect_equal(which(is.na(run$result$cost)), c(1, 4, 6, 7))
  for (cause in c("HTTP 401", "HTTP 429", "time-out", "unusable")) {
    expect_match(run$warnings, cause)
  }
  shown <- c(run$warnings, run$messages, run$output, readLines(file))
  expect_false(any(grepl("secret|made-up|Bearer", shown)))

  again <- suppressWarnings(collect_votes(names(prompts), "mini", ask, file))
  expect_equal(again$answer[7], "yes")
  expect_equal(n_requests(prompts), c(2, 2, 2, 2, 2, 6, 2, 3, rep(1, 12)))
})

test_that("a provider that is out of quota is not retried without end", {
  withr::local_options(ellmer_max_tries = 2)
  prompts <- prompts_for("quota", c(rep("quota", 12), "say no", "busy no"))
  ask <- ask_ellmer(chats, prompts, yes_no, max_active = 1)
  expect_warning(answers <- ask("mini", names(prompts)), "HTTP 429")
  expect_equal(n_requests(prompts), c(rep(2, 10), 1, 1, 1, 2))
  expect_equal(answers[["q13"]], "no")
})

test_that("an interrupt keeps the replies under way, and pays no next voter", {
  skip_on_os("windows")
  orders <- replace(rep("slow yes", 12), 3, paste("signal", Sys.getpid(), 0))
  prompts <- prompts_for("stop", orders)
  file <- withr::local_tempfile(fileext = ".jsonl")
  ask <- ask_ellmer(chats, prompts, yes_no, max_active = 3)
  error <- expect_error(
    suppressMessages(collect_votes(names(prompts), names(chats), ask, file)),
    class = "voteworth_error_interrupt"
  )
  expect_lt(length(requests("stop")), 12)
  expect_length(readLines(file), length(requests("stop")))
  expect_equal(error$votes$answer, rep("yes", length(requests("stop"))))
  collect_votes(names(prompts), "mini", ask, file)
  expect_equal(n_requests(prompts), rep(1, 12))
})

test_that("an interrupt that ellmer's parallel calls swallow still stops", {
  skip_on_os("windows")
  # httr2 can hang on an interrupt that comes while it handles a reply.
  orders <- replace(rep("slow yes", 12), 1, paste("signal", Sys.getpid(), 3))
  prompts <- prompts_for("own", orders)
  ask <- function(voter, items) {
    own <- as.list(unname(prompts[items]))
    ellmer::parallel_chat_text(chats[[voter]], own, max_active = 1)
  }
  error <- expect_error(
    suppressWarnings(suppressMessages(
      collect_votes(names(prompts), names(chats), ask)
    )),
    class = "voteworth_error_interrupt"
  )
  expect_equal(unique(error$votes$voter), "mini")
  expect_equal(sum(!is.na(error$votes$answer)), length(requests("own")))
})

test_that("a killed process has stored what had arrived", {
  prompts <- prompts_for("kill", c(rep("say no", 5), "late yes", "say yes"))
  file <- withr::local_tempfile(fileext = ".csv")
  collect <- function(chat, prompts, file) {
    chats <- list(mini = chat("gpt-4.1-mini"))
    ask <- voteworth::ask_ellmer(chats, prompts, c("yes", "no"), max_active = 1)
    voteworth::collect_votes(names(prompts), "mini", ask, file)
  }
  process <- callr::r_bg(collect, list(provider$chat, prompts, file))
  while (process$is_alive() && length(requests("kill")) < 6) Sys.sleep(0.05)
  process$kill()
  expect_length(readLines(file), 1 + 5)
  cat("\"q6\",\"mini\",\"n", file = file, append = TRUE)
  expect_message(
    votes <- collect(provider$chat, prompts, file),
    class = "voteworth_message_mended"
  )
  expect_equal(votes$answer, rep(c("no", "yes"), c(5, 2)))
  expect_equal(n_requests(prompts), c(1, 1, 1, 1, 1, 2, 1))
})

test_that("a file's answers are not given to other requests", {
  prompts <- prompts_for("stale", c("say yes", "say no"))
  file <- withr::local_tempfile()
  collect <- function(chat, prompts, classes = yes_no) {
    ask <- ask_ellmer(list(mini = chat), prompts, classes)
    collect_votes(names(prompts), "mini", ask, file)
  }
  votes <- collect(chats$mini, prompts)
  expect_equal(collect(chats$mini, prompts, rev(yes_no)), votes)
  stale <- function(...) {
    expect_error(collect(...), class = "voteworth_error_stale_file")
  }
  stale(chats$mini, set_names(prompts, rev(names(prompts))))
  stale(chats$large, prompts)
  stale(provider$chat("gpt-4.1-mini", "another rubric"), prompts)
  stale(chats$mini, prompts, c(yes_no, "unsure"))
  expect_length(requests("stale"), 2)
})

test_that("what can't be asked is refused before the first request", {
  prompts <- c(prompts_for("check", "say yes"), q2 = NA)
  ask <- ask_ellmer(chats, prompts, yes_no)
  accuracy <- c(mini = 0.8, large = 0.9, own = 0.7)
  panel <- withr::with_seed(1, simulate_panel(100, accuracy))
  cascade <- fit_cascade(panel)
  refused <- function(code, class) {
    error <- expect_error(code, class = paste0("voteworth_error_", class))
    expect_no_match(conditionMessage(error), "secret")
  }
  refused(collect_votes("q1", c("mini", "huge"), ask), "unknown_name")
  refused(collect_votes(c("q1", "q2"), "mini", ask), "unknown_name")
  refused(collect_votes(prompts[1], "mini", ask), "argument")
  refused(run_cascade(cascade, "q1", ask), "classes")
  refused(ask_ellmer(chats$mini, prompts), "argument")
  refused(ask_ellmer(chats, unname(prompts[1])), "argument")
  refused(ask_ellmer(chats, prompts, "yes"), "argument")
  expect_length(requests("check"), 0)
})
