# Fails if a file of R/ uses one from a later stage, or if files use each other
# in a circle. A file's prefix names its stage; CONTRIBUTING.md describes them.

stages <- c(
  "RcppExports", "base", "read", "cluster", "panel", "counts", "database",
  "stat", "fit", "table", "grade", "run", "audit", "print", "plot", "report",
  "doc"
)

paths <- Sys.glob("R/*.R")
code <- stats::setNames(lapply(paths, parse), basename(paths))
stage <- match(sub("[-.].*", "", names(code)), stages)
names(stage) <- names(code)

is_definition <- function(x) is.call(x) && identical(x[[1]], quote(`<-`))
defined <- lapply(code, function(file) {
  vapply(Filter(is_definition, file), \(x) as.character(x[[2]]), "")
})
home <- stats::setNames(rep(names(code), lengths(defined)), unlist(defined))

# The names that a file takes from other files.
borrowed <- lapply(names(code), function(file) {
  values <- lapply(Filter(is_definition, code[[file]]), `[[`, 3)
  used <- unlist(lapply(values, function(value) {
    codetools::findGlobals(as.function(list(value)))
  }))
  setdiff(intersect(used, names(home)), defined[[file]])
})
uses <- t(
  vapply(borrowed, \(x) names(code) %in% home[x], logical(length(code)))
)

reaches <- uses
for (through in seq_along(code)) {
  reaches <- reaches | outer(reaches[, through], reaches[through, ], `&`)
}
is_wrong <- uses & (t(reaches) | outer(stage, stage, `<`))
wrong <- which(is_wrong, arr.ind = TRUE)

problems <- c(
  sprintf("%s has no stage as its prefix.", names(code)[is.na(stage)]),
  # R lets a later file silently replace a name that an earlier one defined.
  sprintf("%s is defined twice.", unique(names(home)[duplicated(names(home))])),
  unlist(Map(function(user, used) {
    names <- intersect(borrowed[[user]], defined[[used]])
    sprintf(
      "%s uses %s (%s), which %s.", names(code)[user], names(code)[used],
      toString(names),
      if (isTRUE(stage[user] < stage[used])) "comes later" else "leads back"
    )
  }, wrong[, 1], wrong[, 2]))
)
writeLines(c(problems, paste(length(problems), "problems in the layers of R/")))
quit(status = as.integer(length(problems) > 0))
