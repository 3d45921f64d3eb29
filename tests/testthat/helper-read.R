# Files for the readers' tests. They live until the R session ends.

example_file <- function(...) {
  system.file("extdata", ..., package = "voteworth", mustWork = TRUE)
}

new_folder <- function(...) {
  folder <- file.path(tempfile(), ...)
  dir.create(folder, recursive = TRUE)
  folder
}

text_file <- function(..., name = "votes.csv", folder = new_folder()) {
  path <- file.path(folder, name)
  writeBin(charToRaw(enc2utf8(paste0(c(...), "\n", collapse = ""))), path)
  path
}

as_json <- function(x) {
  as.character(
    jsonlite::toJSON(x, auto_unbox = TRUE, digits = NA, null = "null")
  )
}

json_file <- function(x, name = "log.json", ...) {
  text_file(as_json(x), name = name, ...)
}

gzip_bytes <- function(bytes) {
  path <- tempfile()
  con <- gzfile(path, "wb")
  writeBin(bytes, con)
  close(con)
  readBin(path, "raw", file.size(path))
}

bytes_file <- function(bytes, name) {
  path <- file.path(new_folder(), name)
  writeBin(bytes, path)
  path
}

# A zip archive of `members`, a named character vector. Method 8 is deflate;
# 93 is Zstandard, here in two streamed frames as in a large Inspect sample.
zip_bytes <- function(members, method = 8, claimed_size = NULL) {
  short <- function(...) writeBin(as.integer(c(...)), raw(), 2, "little")
  long <- function(...) writeBin(as.integer(c(...)), raw(), 4, "little")
  body <- directory <- raw()
  for (i in seq_along(members)) {
    name <- charToRaw(names(members)[i])
    bytes <- charToRaw(members[[i]])
    gzip <- gzip_bytes(bytes)
    packed <- if (method == 93) {
      halves <- unname(split(bytes, seq_along(bytes) > length(bytes) / 2))
      unlist(lapply(halves, zstd::zstd_mem_compress, content_size = FALSE))
    } else {
      gzip[11:(length(gzip) - 8)]
    }
    fields <- c(
      short(20, 0, method, 0, 33), gzip[length(gzip) - 7:4],
      long(length(packed), claimed_size %||% length(bytes)),
      short(length(name), 0)
    )
    directory <- c(
      directory, charToRaw("PK\001\002"), short(20), fields, short(0, 0, 0),
      long(0, length(body)), name
    )
    body <- c(body, charToRaw("PK\003\004"), fields, name, packed)
  }
  c(
    body, directory, charToRaw("PK\005\006"),
    short(0, 0, length(members), length(members)),
    long(length(directory), length(body)), short(0)
  )
}

# Without the message that says what was read.
quiet <- function(code) {
  suppressMessages(code, classes = "voteworth_message")
}

read_lines <- function(lines, ...) {
  quiet(read_votes(text_file(lines), ...))
}

expect_refusal <- function(code, class, regexp = NULL) {
  withr::local_options(cli.width = 1000, cli.condition_width = Inf)
  testthat::expect_error(
    quiet(code), regexp,
    class = paste0("voteworth_error_", class)
  )
}

# The value of `code`, which must give this warning.
warned <- function(code, class, regexp = NULL) {
  withr::local_options(cli.width = 1000, cli.condition_width = Inf)
  value <- NULL
  testthat::expect_warning(
    value <- quiet(code), regexp,
    class = paste0("voteworth_warning_", class)
  )
  value
}

read_case <- function(name, ...) {
  quiet(read_votes(test_path("fixtures", "tables", name), ...))
}
