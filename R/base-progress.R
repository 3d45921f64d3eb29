# One progress bar for each call of the user's, however many tasks it runs.

# The function that `task` calls with the share of its work that is done. The
# tasks to come are not known, so the bar has no total and names the task.
progress_reporter <- function(task) {
  frame <- outermost_frame()
  frame$.started <- frame$.started %||% Sys.time()
  function(share_done) {
    # A bar takes longer to make than a quick call takes in all.
    waited <- as.double(Sys.time()) - as.double(frame$.started)
    if (waited < getOption("cli.progress_show_after", 2)) {
      return(invisible())
    }
    is_new <- is.null(frame$.bar)
    frame$.bar <- frame$.bar %||% cli::cli_progress_bar(
      format = "{cli::pb_spin} {cli::pb_status}", .envir = frame
    )
    cli::cli_progress_update(
      id = frame$.bar, force = is_new, .envir = frame,
      status = paste0(
        task, if (share_done > 0) sprintf(" %.0f%%", 100 * share_done),
        sprintf(" | %.0f s", waited)
      )
    )
  }
}

# The frame of the call by which the user entered the package.
outermost_frame <- function() {
  package <- environment(outermost_frame)
  is_own <- function(at) identical(environment(sys.function(at)), package)
  sys.frame(Position(is_own, seq_len(sys.nframe())))
}
