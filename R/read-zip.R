# Members of a zip archive, each cut out and unpacked by itself. Neither
# utils::unzip() nor zip::unzip() reads Zstandard, and of several members of one
# name they take the first or any, where the last counts.

max_archive_bytes <- 2e10

zip_members <- function(path, call) {
  check_installed(c("zip", "digest"), "to read `.eval` logs.", call = call)
  tryCatch(zip::zip_list(normalizePath(path)), error = function(cnd) {
    stop_file(
      path, c(x = "It is a zip archive that is cut short or damaged."),
      "format", call
    )
  })
}

# The unpacked bytes of `member`, a row of zip_members().
read_zip_member <- function(path, member, call) {
  con <- file(path, "rb", raw = TRUE)
  unpacked <- tempfile()
  on.exit({
    close(con)
    unlink(unpacked)
  })
  seek(con, member$offset)
  header <- readBin(con, "integer", 15, size = 2, FALSE, endian = "little")
  # The header's last two fields are the lengths of a name and of extra data.
  readBin(con, "raw", sum(header[14:15], na.rm = TRUE))
  packed <- readBin(con, "raw", min(member$compressed_size, file.size(path)))
  method <- header[5]
  if (method %in% 8) {
    writeBin(as_gzip(packed, member), unpacked)
  } else if (method %in% 93) {
    unpack_zstd(packed, unpacked, call)
  } else if (method %in% 0) {
    writeBin(packed, unpacked)
  } else {
    stop_file(path, c(
      x = "It is damaged, or packed by a method that isn't known here.",
      i = "Convert it with {.code inspect log convert --to json}."
    ), "format", call)
  }
  bytes <- read_bytes(unpacked, call, path)
  crc <- digest::digest(bytes, "crc32", serialize = FALSE)
  if (!isTRUE(as.numeric(paste0("0x", crc)) == unclass(member$crc32) %% 2^32) ||
    length(bytes) != member$uncompressed_size) {
    stop_file(
      path, c(x = "Its member {first_few(member$filename)} is damaged."),
      "format", call
    )
  }
  bytes
}

# Gzip is deflate between a fixed header and the checksum and size.
as_gzip <- function(packed, member) {
  trailer <- as.integer(c(unclass(member$crc32), member$uncompressed_size))
  c(
    as.raw(c(0x1f, 0x8b, 8, rep(0, 7))), packed,
    writeBin(trailer, raw(), size = 4, endian = "little")
  )
}

# Through files, as only that route takes streamed and multiple frames.
unpack_zstd <- function(packed, unpacked, call) {
  check_installed("zstd", "to read logs of Inspect 0.3.206 on.", call = call)
  frames <- tempfile()
  on.exit(unlink(frames))
  writeBin(packed, frames)
  tryCatch(
    zstd::zstd_decompress(frames, unpacked),
    error = function(cnd) writeBin(raw(), unpacked)
  )
}
