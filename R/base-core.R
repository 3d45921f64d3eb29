# The one way into the C++ core.

# Calls a binding with the user's settings, and shows its progress as `task`.
run_core <- function(binding, ..., task = "Counting votes") {
  progress <- progress_reporter(task)
  progress(0)
  settings <- list(
    threads = thread_count(), kernel = kernel_name(), progress = progress
  )
  guard_core(binding(..., settings))
}

# The core rejects only what the public functions could not have made.
guard_core <- function(expr) {
  withCallingHandlers(
    expr,
    `std::invalid_argument` = function(cnd) stop_damaged(conditionMessage(cnd))
  )
}

thread_count <- function() {
  threads <- getOption("voteworth.threads") %||%
    max(1, min(2, core_hardware_threads()))
  check_number(
    threads,
    min = 1, max = 1024, whole = TRUE,
    arg = "options(voteworth.threads)", call = NULL
  )
  threads
}

kernel_name <- function() {
  kernels <- core_kernels()
  match_choice(
    getOption("voteworth.kernel") %||% kernels[length(kernels)], kernels,
    arg = "options(voteworth.kernel)", call = NULL
  )
}

stop_damaged <- function(problem, call = NULL) {
  stop_voteworth(
    c(
      "This panel or fit is damaged: {problem}.",
      i = "Make it again from its data; its fields can't be edited by hand."
    ),
    "damaged",
    call = call
  )
}

# The sum of `values` for each key from 1 to `n_keys`.
sum_by <- function(values, key, n_keys) {
  core_sum_by(as.double(values), as.integer(key), n_keys)
}

# 0 for a key that is absent.
mean_by <- function(values, key, n_keys) {
  sum_by(values, key, n_keys) / pmax(tabulate(key, n_keys), 1)
}
