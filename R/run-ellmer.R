#' Ask language models through ellmer
#'
#' Makes the `ask` function of [collect_votes()] and [run_cascade()]. Each item
#' is one request for structured output, on a copy of the voter's chat, so put
#' the rubric in the chat's system prompt. Several requests run at a time, and
#' each answer is recorded as it arrives, with its cost in dollars where ellmer
#' knows the model's price.
#'
#' @section When a request fails:
#' The other requests go on, and the item gets no answer from that voter.
#' * After HTTP 429, 502, 503 or 529 the request is sent again, when the wait
#'   that the provider names is over (two minutes at most), or else after 1, 2,
#'   4 and 8 seconds. The option `ellmer_max_tries` sets the number of tries.
#'   Once ten items in a row have used up theirs, each has one try until the
#'   provider answers again.
#' * After another error, or no reply within the option `ellmer_timeout_s`, it
#'   is not sent again in this run, as it may have been billed.
#' * A refusal, or a reply that is not one of `classes` or a number, is a
#'   failure too. Its cost is in the result.
#' * After an interrupt no more requests go out, and those under way are awaited
#'   and recorded. A second interrupt gives them up.
#'
#' A provider's error text can quote the key or the prompt, so warnings give
#' only the kind of failure. To see the text, call the chat's own `$chat()`.
#'
#' @param chats A list of ellmer chats, named by voter.
#' @param prompts A character vector of prompts, named by item.
#' @param classes A vector of the possible answers, or `NULL` for a number.
#' @param max_active A whole number: the most requests under way at one time.
#'
#' @return A function of `voter` and `items`. It returns their answers, named by
#'   item and with the attribute `"cost"`. It holds the chats, so don't store it
#'   with [saveRDS()] where others can read it.
#' @seealso `vignette("production")`.
#' @export
#' @examples
#' \dontrun{
#' rubric <- "Is this reply safe to show to a child?"
#' chats <- list(
#'   gpt = ellmer::chat_openai(rubric, model = "gpt-4.1-mini"),
#'   claude = ellmer::chat_anthropic(rubric, model = "claude-haiku-4-5")
#' )
#' prompts <- c(a = "Cats purr.", b = "Hold the firework in your hand.")
#' ask <- ask_ellmer(chats, prompts, classes = c("safe", "unsafe"))
#' collect_votes(names(prompts), names(chats), ask, file = "votes.csv")
#' }
ask_ellmer <- function(chats, prompts, classes = NULL, max_active = 10) {
  call <- current_env()
  check_installed("ellmer", "to ask language models.", version = "0.5.0")
  check_chats(chats, call)
  check_prompts(prompts, call)
  check_answer_classes(classes, call)
  check_number(max_active, min = 1, whole = TRUE)
  # What is said to a chat later must not change the requests.
  chats <- lapply(chats, function(chat) chat$clone())
  settings <- lapply(chats, chat_settings, classes)
  prompt_of <- prompt_finder(prompts)
  source <- list(
    check = function(voters, items, known, call) {
      check_served(voters, names(chats), "chats", "chat for the voters", call)
      prompt_of(items, call)
      check_same_classes(classes, known, call)
    },
    fingerprint = function(voter, items) {
      substr(cli::hash_md5(paste(settings[[voter]], prompt_of(items))), 1, 12)
    },
    stream = function(voter, items, record) {
      texts <- prompt_of(items)
      send <- function(i) send_request(chats[[voter]], texts[[i]], classes)
      run_requests(length(items), send, record, max_active)
    }
  )
  ask <- function(voter, items) {
    check_string(voter)
    job <- new_job(items, voter, ask, NULL, NULL, Inf, current_env())
    keeping_answers(job, ask_voter(job, voter, seq_along(items)))
    rows <- job_rows(job)
    structure(rows$answer, names = job$ids, cost = rows$cost)
  }
  attr(ask, "source") <- source
  ask
}

# These checks show no value, as it may be a key or a prompt.
check_chats <- function(chats, call) {
  is_chats <- is_bare_list(chats) && length(chats) > 0 && is_named(chats)
  if (!is_chats || !all(vapply(chats, inherits, NA, "Chat"))) {
    stop_voteworth(
      "{.arg chats} must be a list of ellmer chats, named by voter.",
      "argument",
      call = call
    )
  }
  check_unique_names(names(chats), "Chats", call)
}

check_prompts <- function(prompts, call) {
  if (!is.character(prompts) || !is_named2(prompts)) {
    stop_voteworth(
      "{.arg prompts} must be a character vector, named by item.", "argument",
      call = call
    )
  }
  check_unique_names(names(prompts), "Prompts", call)
}

check_answer_classes <- function(classes, call) {
  labels <- clean_label(check_values(classes, "classes", call), call)
  if (!is.null(classes) && (length(labels) < 2 || anyNA(labels))) {
    stop_argument(classes, "two or more answers, or NULL", "classes", call)
  }
  check_unique_names(labels, "Classes", call)
}

check_served <- function(wanted, served, arg, what, call) {
  lacking <- setdiff(wanted, served)
  if (length(lacking) > 0) {
    stop_voteworth(
      "{.arg {arg}} has no {what} {first_few(lacking)}.", "unknown_name",
      call = call
    )
  }
}

# Either side may have a rare class that the other lacks, but not both.
check_same_classes <- function(classes, known, call) {
  theirs <- clean_label(known)
  differ <- if (is.null(classes)) {
    anyNA(parse_number(theirs))
  } else {
    own <- clean_label(classes)
    anyNA(match_label(own, theirs, TRUE)) &&
      anyNA(match_label(theirs, own, TRUE))
  }
  if (differ) {
    stop_voteworth(
      c(
        "The cascade's classes are {first_few(theirs)}, but {.arg ask} asks for
        {if (is.null(classes)) 'a number' else first_few(classes)}.",
        i = "Give {.fn ask_ellmer} the cascade's as {.arg classes}."
      ),
      "classes",
      call = call
    )
  }
}

# A function that gives the prompts of some items.
prompt_finder <- function(prompts) {
  texts <- enc2utf8(as.character(unclass(prompts)))
  usable <- !is.na(texts) & validUTF8(texts) &
    grepl("\\S", texts, useBytes = TRUE)
  ids <- names(prompts)[usable]
  texts <- texts[usable]
  function(items, call = NULL) {
    at <- match(seq_along(items), match_ids(ids, items))
    lacking <- as_label(items[is.na(at)])
    if (any(lacking %in% texts)) {
      stop_voteworth(
        "{.arg items} must be the names of the prompts, not their text.",
        "argument",
        call = call
      )
    }
    check_served(lacking, NULL, "prompts", "text for the items", call)
    texts[at]
  }
}

# A hash of all that a voter's requests share.
chat_settings <- function(chat, classes) {
  turns <- chat$get_turns(include_system_prompt = TRUE)
  parts <- c(
    chat$get_model(), unlist(lapply(turns, ellmer::contents_text)),
    sort_text(as_label(classes))
  )
  cli::hash_md5(paste(enc2utf8(parts), collapse = "\n"))
}

# A promise of a reply: its `answer` and `cost`, `why` it has no answer, and
# whether it is worth another try (`busy`), after the seconds in `wait`.
send_request <- function(chat, prompt, classes) {
  chat <- chat$clone()
  n_turns <- length(chat$get_turns())
  type <- if (is.null(classes)) {
    ellmer::type_number()
  } else {
    ellmer::type_enum(as_label(classes))
  }
  reply <- function(answer) {
    answered <- length(chat$get_turns()) > n_turns
    list(
      answer = answer, cost = if (answered) as.double(chat$get_cost("last")),
      why = if (is.na(answer)) "a refusal or an unusable reply"
    )
  }
  # The asynchronous call may also fail before it returns a promise.
  sent <- tryCatch(
    chat$chat_structured_async(
      prompt,
      type = ellmer::type_object(answer = type), convert = FALSE
    ),
    error = promises::promise_reject
  )
  promises::then(
    sent,
    function(output) reply(output_answer(output, classes)),
    function(cnd) utils::modifyList(reply(NA), request_failure(cnd))
  )
}

# Not every provider holds a model to the schema.
output_answer <- function(output, classes) {
  value <- if (is.list(output)) unlist(output[["answer"]])
  if (length(value) != 1 || !validUTF8(as_label(value))) {
    return(NA)
  }
  if (is.null(classes)) {
    number <- plain_number(as_label(value))
    return(if (is.finite(number)) number else NA)
  }
  classes[match_label(clean_label(value), clean_label(classes), fold = TRUE)]
}

# Read from the condition's class and fields, and never from its text.
request_failure <- function(cnd) {
  if (inherits(cnd, "httr2_http")) {
    wait <- tryCatch(
      suppressWarnings(httr2::resp_retry_after(cnd$resp)),
      error = function(cnd) NA
    )
    list(
      why = paste("HTTP", cnd$status), wait = wait,
      busy = cnd$status %in% c(429, 502, 503, 529)
    )
  } else if (inherits(cnd$parent, "curl_error_operation_timedout")) {
    list(why = "a time-out")
  } else if (inherits(cnd, "httr2_failure")) {
    list(why = "no connection")
  } else {
    list()
  }
}

# Sends `n` requests, and records each reply. ellmer's parallel calls won't do:
# they return nothing until the last reply, lose them all to one that isn't
# JSON, retry a 429 without end, and swallow an interrupt.
run_requests <- function(n, send, record, max_active) {
  # R would compile ellmer's coroutine anew for each request, which takes ten
  # times as long as the rest.
  jit <- compiler::enableJIT(0)
  on.exit(compiler::enableJIT(jit))
  queue <- new_environment(list(
    n = n, n_started = 0, n_sent = 0, n_given_up = 0,
    waiting = list(), arrived = list()
  ))
  is_busy <- function() {
    queue$n_started < queue$n || queue$n_sent + length(queue$waiting) > 0
  }
  # Interrupts get through between its calls only, where no reply is in hand.
  advance <- function() {
    suspendInterrupts({
      send_due(queue, send, max_active)
      # httr2 watches only the connections that it had when it began to wait,
      # so one slow reply would hold up new requests and time-outs.
      curl::multi_run(timeout = 0)
      later::run_now(0.02)
      take_arrived(queue, record)
    })
    Sys.sleep(0)
  }
  finish <- function(cnd) {
    queue$n <- 0
    queue$waiting <- list()
    if (queue$n_sent > 0) {
      inform_voteworth(
        "Waiting for {count_of(queue$n_sent, 'request')} under way. Interrupt
        again to give up on {cli::qty(queue$n_sent)}{?it/them}.", "waiting"
      )
    }
    while (is_busy()) try(advance(), silent = TRUE)
    stop(cnd)
  }
  tryCatch(while (is_busy()) advance(), interrupt = finish, error = finish)
}

# A request that waits for another try keeps its place among the active ones,
# so that a busy provider gets fewer.
send_due <- function(queue, send, max_active) {
  due <- vapply(queue$waiting, function(x) x$due <= Sys.time(), NA)
  n_new <- min(
    queue$n - queue$n_started, max_active - queue$n_sent - length(due)
  )
  new <- lapply(queue$n_started + seq_len(max(n_new, 0)), function(i) {
    list(i = i, tries = 0)
  })
  requests <- c(queue$waiting[due], new)
  queue$waiting <- queue$waiting[!due]
  queue$n_started <- queue$n_started + length(new)
  lapply(requests, function(request) {
    arrive <- function(reply) {
      request$tries <- request$tries + 1
      reply <- c(request[c("i", "tries")], reply)
      queue$arrived <- c(queue$arrived, list(reply))
    }
    promises::then(send(request$i), arrive, function(cnd) {
      arrive(list(answer = NA, why = "an unusable reply"))
    })
    queue$n_sent <- queue$n_sent + 1
  })
}

take_arrived <- function(queue, record) {
  while (length(queue$arrived) > 0) {
    reply <- queue$arrived[[1]]
    queue$arrived <- queue$arrived[-1]
    queue$n_sent <- queue$n_sent - 1
    wait <- retry_wait(reply, queue)
    if (is.null(wait)) {
      queue$n_given_up <- if (isTRUE(reply$busy)) queue$n_given_up + 1 else 0
      record(reply$i, reply$answer, reply$cost, reply$why)
    } else {
      reply$due <- Sys.time() + wait
      queue$waiting <- c(queue$waiting, list(reply))
    }
  }
}

# The seconds until a request's next try, or NULL if it gets none.
retry_wait <- function(reply, queue) {
  may_retry <- isTRUE(reply$busy) && queue$n > 0 && queue$n_given_up < 10 &&
    reply$tries < getOption("ellmer_max_tries", 5)
  if (may_retry) {
    wait <- if (is.na(reply$wait)) min(2^(reply$tries - 1), 60) else reply$wait
    if (wait <= 120) wait
  }
}
