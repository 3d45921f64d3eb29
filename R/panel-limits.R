# The sizes past which a panel is refused.

panel_limits <- c(voters = 5000, items = 2e7, votes = 2e9, classes = 10000)

check_limits <- function(..., call) {
  sizes <- c(...)
  for (what in names(sizes)[sizes > panel_limits[names(sizes)]]) {
    stop_voteworth(
      c(
        "A panel can have {format_count(panel_limits[[what]])} {what}, and this
        one has {format_count(sizes[[what]])}.",
        i = switch(what,
          voters = "Check that items and voters are not swapped.",
          classes = "Use {.code open = TRUE} if answers differ by item.",
          "Take a random sample of items, or leave the votes in a database."
        )
      ),
      "limit",
      call = call
    )
  }
}
