# Writing a file, so that a failure leaves the earlier one as it was.

check_output_path <- function(file, example, call = caller_env()) {
  check_string(file, "file", call)
  problem <- first_reason(
    "it is empty" = !nzchar(file),
    "it is a folder" = dir.exists(file) || endsWith(file, "/"),
    "its folder doesn't exist" = !dir.exists(dirname(file)),
    "you have no permission" =
      any(file.access(c(file[file.exists(file)], dirname(file)), 2) != 0)
  )
  if (!is.na(problem)) {
    stop_voteworth(
      c(
        "Can't write to {.arg file} {.file {file}}: {problem}.",
        i = "Give a path such as {.file {example}}."
      ),
      "file",
      call = call
    )
  }
}

write_whole <- function(lines, file, call = caller_env()) {
  lines <- enc2utf8(lines)
  # A link is followed, and not replaced.
  target <- normalizePath(file, mustWork = FALSE)
  draft <- tempfile(".voteworth", dirname(target))
  on.exit(unlink(draft))
  # R only warns when a full disk cuts a file short.
  problem <- catch_cnd(classes = c("error", "warning"), {
    writeLines(lines, draft, useBytes = TRUE)
    if (file.exists(target)) Sys.chmod(draft, file.mode(target), FALSE)
    file.rename(draft, target)
  })
  if (!is.null(problem)) {
    stop_voteworth(
      "Writing {.file {file}} failed, and nothing was changed.", "file",
      parent = problem, call = call
    )
  }
}
