# Makes data/ten_voters.rda. From the top of the repository:
#
#   Rscript data-raw/ten-voters.R path/to/panel_10_voters.json
#
# The file is part of Alexander Bering, "Agreement-Confidence Reanalysis: Vote
# Matrix and Screen", doi:10.5281/zenodo.21773065, under CC BY 4.0.

sha256 <- "c7fc46d61f239a53852a508100e1d5774ea4d3490e9a024f9786c578317239d2"

path <- commandArgs(trailingOnly = TRUE)
if (length(path) != 1) {
  stop("Give the path of panel_10_voters.json as the only argument.")
}
if (digest::digest(file = path, algo = "sha256") != sha256) {
  stop(path, " is not the published file: its SHA-256 differs.")
}
published <- jsonlite::fromJSON(path)

cell <- expand.grid(
  voter = seq_len(nrow(published$panel)),
  item = seq_len(nrow(published$itemMeta))
)
item <- published$itemMeta$qid[cell$item]

# Ids compare only within an item, and -1 stands for none.
name_answer <- function(id) ifelse(id < 0, NA, paste0(item, "/", id))

ten_voters <- tibble::tibble(
  item = item,
  voter = published$panel$name[cell$voter],
  source = published$panel$model[cell$voter],
  answer = name_answer(published$votesByItem[cbind(cell$item, cell$voter)]),
  gold = name_answer(published$correctGroupByItem[cell$item]),
  ability = published$itemMeta$ability[cell$item]
)

save(ten_voters, file = "data/ten_voters.rda", compress = "xz")
