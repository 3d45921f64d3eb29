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
#' | work        | seconds | rival                           | faster by |
#' | :---------- | ------: | :------------------------------ | --------: |
#' | counts      |    0.15 | `crossprod()` on indicators     |        49 |
#' | resamples   |    0.07 | `crossprod()` on resampled rows |        55 |
#' | Dawid-Skene |    0.02 | poLCA                           |        41 |
#'
#' The counts are [shared_errors()] from a matrix of 500,000 items, 100 voters
#' and 4 classes. The resamples are 1,000 of [effective_votes()] on 10,000 items
#' by 30 voters. Two threads speed these up 1.8 and 1.7 times. Dawid-Skene runs
#' 50 iterations on trec-dl23 (see [voteworth-results]).
#'
#' An audit of 5,000 items by 20 voters takes 0.8 seconds, ten times the items
#' 5, and ten times the voters 9. A long table of 10 million votes becomes a
#' panel in under 2. With 300,000 items, 2,000 voters and 5 votes an item,
#' [corrected_vote()], [effective_votes()] and [fit_vote()] each need under 450
#' MB, R included.
#'
#' `bench/speed.R` and `bench/scaling.R` in the source repository measure these,
#' here on two cores of an AMD EPYC with AVX-512, R 4.2.2 and OpenBLAS.
#'
#' @section Limits:
#' A panel has at most 5,000 voters, 20 million items and 2 billion votes, and
#' a closed one at most 10,000 classes. [vote_panel()] refuses more. Tables of
#' pairs grow with the square of the voters, and all else with the votes.
#'
#' A panel of up to 255 distinct answers takes a byte for each item and voter.
#' One with more answers, or with votes in under an eighth of its cells, takes
#' 8 bytes a vote. Item ids and gold come on top.
#'
#' @section Stored objects:
#' Panels, fits and audits are ordinary R values with a format version.
#' What you store with [saveRDS()] opens in every later release.
#'
#' @name voteworth-options
#' @examples
#' old <- options(voteworth.threads = 1)
#' effective_votes(ten_voters, "error")
#' options(old)
NULL
