# A stand-in for a provider of language models, for the tests and the vignette
# "production". It speaks OpenAI's protocol on loopback, in its own process.
#
# `respond(model, prompt, n)` is called for the nth request with that model and
# prompt, and sees no variables but its own. It returns a list with any of:
# `answer`, the model's whole `message`, or the response's `body`; its `status`
# and `headers`; and a `delay` in seconds.
mock_provider <- function(respond) {
  log <- tempfile()
  file.create(log)
  process <- callr::r_bg(serve_mock, list(respond, log), supervise = TRUE)
  while (length(port <- process$read_output_lines(1)) == 0) {
    if (!process$is_alive()) stop("No mock provider: ", process$read_error())
    Sys.sleep(0.05)
  }
  list(
    chat = mock_chat(paste0("http://127.0.0.1:", port)),
    requests = function() readLines(log),
    stop = function() invisible(process$kill())
  )
}

# Under the name "OpenAI", ellmer prices the models that it knows.
mock_chat <- function(url) {
  force(url)
  function(model, system_prompt = NULL) {
    ellmer::chat_openai_compatible(
      base_url = url, name = "OpenAI", model = model,
      system_prompt = system_prompt, credentials = function() "made-up-key"
    )
  }
}

serve_mock <- function(respond, log) {
  to_json <- function(x) {
    as.character(jsonlite::toJSON(x, auto_unbox = TRUE, null = "null"))
  }
  seen <- character()
  handle <- function(request) {
    sent <- jsonlite::parse_json(rawToChar(request$rook.input$read()))
    prompt <- sent$messages[[length(sent$messages)]]$content[[1]]$text
    key <- paste(sent$model, encodeString(prompt))
    seen <<- c(seen, key)
    cat(key, "\n", sep = "", file = log, append = TRUE)
    given <- respond(sent$model, prompt, sum(seen == key))
    reply <- list(
      status = 200L, delay = 0,
      headers = list("Content-Type" = "application/json"),
      message = list(content = to_json(list(answer = given[["answer"]])))
    )
    reply[names(given)] <- given
    if (is.null(reply$body)) {
      reply$body <- to_json(list(
        choices = list(list(message = reply$message, finish_reason = "stop")),
        usage = list(prompt_tokens = 1000, completion_tokens = 10)
      ))
    }
    promises::promise(function(resolve, reject) {
      response <- reply[c("status", "headers", "body")]
      later::later(function() resolve(response), reply$delay)
    })
  }
  port <- httpuv::randomPort(host = "127.0.0.1")
  httpuv::startServer("127.0.0.1", port, list(call = handle))
  cat(port, "\n", sep = "")
  flush(stdout())
  repeat later::run_now(60)
}
