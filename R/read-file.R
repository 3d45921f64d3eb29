# From a path to text, for every reader.

# R holds a string of at most 2 GB, and parsing needs several copies of it.
max_file_bytes <- 1e9
max_deflate_ratio <- 1032

stop_file <- function(path, problem, class, call, env = caller_env()) {
  stop_voteworth(
    c("Can't read {(encodeString(unreadable_path, quote = '\"'))}.", problem),
    class,
    call = call,
    env = new_environment(list(unreadable_path = path), env)
  )
}

check_file <- function(path, arg = caller_arg(path), call = caller_env()) {
  check_string(path, arg, call)
  if (!file.exists(path)) {
    stop_file(path, c(x = "There is no such file."), "file", call)
  }
  if (dir.exists(path)) {
    stop_file(path, c(x = "It is a folder, not a file."), "file", call)
  }
  if (file.access(path, 4) != 0) {
    stop_file(path, c(x = "You have no permission to read it."), "file", call)
  }
}

# A row a file: its `path`, the `name` that its element of `paths` had, and
# whether it was found `in_folder`, where foreign files are to be expected.
find_files <- function(paths, pattern, arg = caller_arg(paths),
                       call = caller_env()) {
  if (!is.character(paths) || length(paths) == 0 || anyNA(paths)) {
    stop_argument(paths, "paths of files or folders", arg, call)
  }
  found <- lapply(paths, function(path) {
    if (!dir.exists(path)) {
      check_file(path, arg, call)
      return(path)
    }
    files <- list.files(
      path, pattern,
      full.names = TRUE, recursive = TRUE, ignore.case = TRUE
    )
    if (length(files) == 0) {
      stop_file(path, c(x = "The folder holds no log."), "file", call)
    }
    sort(files, method = "radix")
  })
  files <- vctrs::data_frame(
    path = unlist(found, use.names = FALSE),
    name = rep(names2(paths), lengths(found)),
    in_folder = rep(dir.exists(paths), lengths(found))
  )
  files[!duplicated(normalizePath(files$path)), ]
}

check_size <- function(size, path, call, limit = max_file_bytes) {
  if (any(size > limit)) {
    stop_file(path, c(
      x = "It unpacks to more than {format_count(limit)} bytes, the limit.",
      i = "Split it, or leave out long text that isn't an answer."
    ), "limit", call)
  }
}

is_zip <- function(path) {
  identical(readBin(path, "raw", 4), charToRaw("PK\003\004"))
}

# The unpacked bytes of a plain or gzipped file. `path` is the name to blame.
read_bytes <- function(file, call, path = file, limit = max_file_bytes) {
  check_size(file.size(file), path, call, limit)
  if (!identical(readBin(file, "raw", 2), as.raw(c(0x1f, 0x8b)))) {
    return(readBin(file, "raw", file.size(file)))
  }
  # gzfile() doesn't notice a cut, so the size in the trailer is the check.
  size <- gzip_size(file)
  con <- gzfile(file, "rb")
  on.exit(close(con))
  most <- min(size, limit, max_deflate_ratio * file.size(file))
  bytes <- tryCatch(
    readBin(con, "raw", most + 1),
    warning = function(cnd) NULL, error = function(cnd) NULL
  )
  check_size(length(bytes), path, call, limit)
  if (is.null(bytes) || length(bytes) != size) {
    stop_file(path, c(
      x = "Its packed data is cut short or damaged.",
      i = "If it is several gzip files joined together, unpack it first."
    ), "format", call)
  }
  bytes
}

gzip_size <- function(file) {
  con <- file(file, "rb", raw = TRUE)
  on.exit(close(con))
  seek(con, max(file.size(file) - 4, 0))
  sum(as.integer(readBin(con, "raw", 4)[1:4]) * 256^(0:3))
}

decode_text <- function(bytes, path, call, encoding = "UTF-8", hint = NULL) {
  force(bytes)
  text <- tryCatch(
    iconv(list(bytes), encoding, "UTF-8"),
    error = function(cnd) NA
  )
  if (is.na(text) || !validUTF8(text)) {
    stop_file(
      path, c(x = "It isn't text in the encoding {encoding}.", i = hint),
      "encoding", call
    )
  }
  if (startsWith(text, "\ufeff")) text <- sub("^.", "", text)
  if (!grepl("\\S", text, perl = TRUE, useBytes = TRUE)) {
    stop_file(path, c(x = "It is empty."), "no_votes", call)
  }
  text
}

read_text <- function(path, call, ...) {
  if (is_zip(path)) {
    stop_file(path, c(x = "It is a zip archive, not text."), "format", call)
  }
  decode_text(read_bytes(path, call), path, call, ...)
}

# Left to itself, R lets the remains of parsing grow to many times the file.
collect_garbage <- function(n_bytes, full = FALSE) {
  if (n_bytes > 2e6) gc(full = full)
}
