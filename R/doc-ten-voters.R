#' Ten language-model voters on 80 questions
#'
#' Ten voters, drawn from four models, answered the same 80 questions in free
#' text. The answers to each question were merged into groups of equal meaning,
#' and the data record the group of each vote. It is an open panel: answers
#' compare only within an item.
#'
#' @section Reading its accuracies:
#' * Gold is model-labelled: gpt-4o-mini, which is also the source of three
#'   voters, judged which answer was right.
#' * On 23 items no answer was judged right, and `gold` is `NA`. An accuracy on
#'   the other 57 items is therefore **conditional on some voter being right**,
#'   and higher than the accuracy on all questions. The per-voter accuracies
#'   that the data's author published count those 23 items as missed by every
#'   voter.
#' * The panel is small: one item is almost two points of accuracy.
#'
#' @format A tibble of 800 rows, one a vote, with six character columns:
#' \describe{
#'   \item{`item`}{The question's id.}
#'   \item{`voter`}{The voter's name.}
#'   \item{`source`}{The model behind the voter: gpt-4o-mini and gpt-4.1-mini
#'     have three voters each, claude-haiku-4-5 and mistral-small-latest two.}
#'   \item{`answer`}{The voter's answer, as `"<item>/<id>"`. Two votes have the
#'     same value when their texts were merged.}
#'   \item{`gold`}{The right answer in the same form, or `NA`.}
#'   \item{`ability`}{What the question tests: `"information_extraction"` or
#'     `"knowledge_update"`, 40 items each.}
#' }
#' @source Alexander Bering, "Agreement-Confidence Reanalysis: Vote Matrix and
#'   Screen", \doi{10.5281/zenodo.21773065}, licensed under
#'   [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/). The data were
#'   reshaped from a JSON vote matrix into a long table, in the same order, and
#'   the author's summary statistics were left out.
#' @examples
#' ten_voters
#'
#' # Each voter's accuracy where some voter is right, and on all 80 items
#' right <- ten_voters$answer == ten_voters$gold
#' tapply(right, ten_voters$voter, mean, na.rm = TRUE)
#' tapply(right %in% TRUE, ten_voters$voter, mean)
"ten_voters"
