# Every condition of the package is raised here. `message` is a cli template:
# users' text enters it only as an interpolated value, never pasted in.

stop_voteworth <- function(message, class, ..., call = caller_env(),
                           env = caller_env()) {
  cli::cli_abort(
    message,
    class = c(paste0("voteworth_error_", class), "voteworth_error"),
    ...,
    call = call,
    .envir = env
  )
}

warn_voteworth <- function(message, class, ..., env = caller_env()) {
  cli::cli_warn(
    message,
    class = c(paste0("voteworth_warning_", class), "voteworth_warning"),
    ...,
    .envir = env
  )
}

inform_voteworth <- function(message, class, ..., env = caller_env()) {
  cli::cli_inform(
    message,
    class = c(paste0("voteworth_message_", class), "voteworth_message"),
    ...,
    .envir = env
  )
}

# The first few values, quoted, as one string: `"a", "b" and 3 more`.
first_few <- function(x, n = 5) {
  shown <- shorten(as.character(utils::head(x, n)))
  join_few(encodeString(shown, quote = "\""), length(x))
}

join_few <- function(shown, total = length(shown)) {
  if (total > length(shown)) {
    shown <- c(shown, paste(format_count(total - length(shown)), "more"))
  }
  last <- length(shown)
  if (last < 2) {
    return(paste(shown, collapse = ""))
  }
  paste(paste(shown[-last], collapse = ", "), "and", shown[last])
}

shorten <- function(x, width = 60) {
  long <- which(nchar(x, allowNA = TRUE) > width)
  x[long] <- paste0(substr(x[long], 1, width - 3), "...")
  x
}

format_count <- function(n) {
  format(n, big.mark = ",", decimal.mark = ".", scientific = FALSE, trim = TRUE)
}

count_of <- function(n, noun, plural = paste0(noun, "s")) {
  paste(format_count(n), ifelse(n == 1, noun, plural))
}
