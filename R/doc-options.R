#' Threads, speed, limits and stored objects
#'
#' @section Threads:
#' `options(voteworth.threads = n)` sets the number of threads for counts,
#' resamples, folds and selection. The default is 2, or 1 on a single core.
#' Results depend on `set.seed()` and never on the threads. Threads end with
#' each call, so [parallel::mclapply()] is safe. Long work shows a progress bar
#' and can be interrupted.
#'
#' Pairs are counted with the fastest instructions that the processor has.
#' `options(voteworth.kernel = )` forces one of `"portable"`, `"popcnt"`,
#' `"avx2"` and `"avx512"`; all give the same counts.
#'
#' @section Speed:
#' Times on one thread, and their ratio to a rival's in the same run:
#'
#' | work            | seconds | rival                           | faster by |
#' | :-------------- | ------: | :------------------------------ | --------: |
#' | counts          |    0.27 | `crossprod()` on indicators     |        29 |
#' | resamples       |    0.07 | `crossprod()` on resampled rows |        57 |
#' | score resamples |    0.17 | `crossprod()` on resampled rows |        27 |
#' | score fit       |    0.04 | `glmnet::cv.glmnet()`           |       1.4 |
#' | Dawid-Skene     |    0.03 | poLCA                           |        49 |
#'
#' The counts are [shared_errors()] from a matrix of 500,000 items, 100 voters
#' and 4 classes. The resamples are 1,000 of [effective_votes()] on 10,000 items
#' by 30 voters. Two threads speed up these two by half or more. The score fit
#' has 20 voters, and 100 labels among 1,500 items. Dawid-Skene runs 50
#' iterations on trec-dl23 (see [voteworth-results]).
#'
#' @section Growth:
#' Times on two threads, and the peak memory with R and the panel included:
#'
#' | work             | items     | voters | labels | seconds | MB    |
#' | :--------------- | --------: | -----: | -----: | ------: | ----: |
#' | audit of classes |     5,000 |     20 |    all |     1.6 |   170 |
#' | audit of classes |     5,000 |    200 |    all |      25 |   310 |
#' | audit of classes | 1,000,000 |     20 |    100 |       8 |   340 |
#' | audit of scores  | 1,000,000 |     20 |    100 |      33 | 1,250 |
#' | audit of scores  | 1,000,000 |     20 |    all |      94 | 1,570 |
#' | report, crowd    |   300,000 |  2,000 |    all |      76 |   740 |
#'
#' The crowd has 5 votes an item. On it [corrected_vote()], [effective_votes()]
#' and [fit_vote()] each need under 510 MB. A long table of 10 million votes
#' becomes a panel in under 2 seconds. With 100 labels among 300,000 items,
#' [compare_votes()] takes under twice as long as a fit and its prediction, and
#' [audit_panel()] ten times as long.
#' Reading JSON Lines takes 4 to 5 times the file's size in memory.
#'
#' Above 20,000 labelled items or groups, the intervals of accuracies and
#' correlations resample 20,000 random sets of them, which vary as much.
#'
#' `bench/speed.R`, `bench/scaling.R` and `bench/reading.R` in the source
#' repository measure these, with R 4.2.2 on two cores. The first table is from
#' an Intel Xeon with AVX-512 and OpenBLAS, and the second from an AMD EPYC.
#'
#' @section Limits:
#' A panel has at most 5,000 voters, 20 million items and 2 billion votes, and
#' a closed one at most 10,000 classes. [vote_panel()] refuses more. Tables of
#' pairs grow with the square of the voters, and so does a fit on scores: with
#' 1,000 items it takes 2 seconds for 1,000 voters and 5 for 2,000. All else
#' grows with the votes.
#'
#' A panel of up to 255 distinct answers takes a byte for each item and voter.
#' One with more answers, or with votes in under an eighth of its cells, takes
#' 8 bytes a vote. Scores take 8 more for each distinct value. Item ids and gold
#' come on top.
#'
#' @section Stored objects:
#' Panels, fits, cascades and audits are ordinary R values with a format
#' version. What you store with [saveRDS()] opens in every later release.
#'
#' @name voteworth-options
#' @examples
#' old <- options(voteworth.threads = 1)
#' effective_votes(ten_voters, "error")
#' options(old)
NULL
