#' What the learned vote gains on real panels
#'
#' With 100 gold labels, [fit_vote()] beat the majority by 10 points on average
#' over eight public panels of models, and by 7 with five voters of each.
#' Without gold it gained 1. Your panel may be unlike these: [compare_votes()]
#' measures it.
#'
#' @section Gains:
#' The majority's accuracy in percent, and the points that `"auto"` adds with 0,
#' 25, 100 or all labels. From 100 labels, *best* is the gain of the best single
#' voter, and *three* that of three voters from [select_voters()].
#'
#' | panel           | majority |    0 |   25 |  100 |  all |  best | three |
#' | :-------------- | -------: | ---: | ---: | ---: | ---: | ----: | ----: |
#' | llmbar          |     58.6 | -0.6 | 27.7 | 30.4 | 31.4 |  26.5 |  27.2 |
#' | realmistake     |     52.9 |  2.5 | 19.5 | 21.9 | 24.3 |  17.2 |  19.3 |
#' | trec-dl23       |     52.5 |  1.3 |  0.0 |  0.4 |  3.3 |  -0.7 |  -1.8 |
#' | gpqa-samples    |     75.8 |  0.6 |  0.8 |  1.0 |  1.5 |  -3.9 |  -2.8 |
#' | mmlu-pro        |     59.6 |  3.5 |  8.6 | 11.3 | 13.0 |   9.4 |  10.3 |
#' | cruxeval        |     86.1 |  2.1 |  7.5 |  9.8 | 11.0 |   9.2 |  10.7 |
#' | nq-open         |     53.4 | -1.0 |  1.2 |  3.1 |  4.2 |  -1.9 |   1.1 |
#' | math500-samples |     97.3 |  0.0 |  0.1 |  0.2 |  0.4 |  -1.9 |  -0.8 |
#' | **mean**        |     67.0 |  1.0 |  8.2 |  9.8 | 11.1 |   6.8 |   7.9 |
#' | **five voters** |     64.2 |  0.7 |  5.7 |  7.1 |      |   4.5 |   6.6 |
#' | crowd-music     |     70.4 |  9.0 |  9.0 |  9.3 | 10.7 | -37.4 |   1.6 |
#' | crowd-sentiment |     88.5 |  2.7 |  2.5 |  2.6 |  3.1 | -29.1 | -17.6 |
#'
#' *Five voters* is the mean of the eight with five random voters each. Without
#' gold, `"dawid_skene"` lost 1.9 points on the eight, and 12.7 on trec-dl23.
#'
#' Confidence was off by 4.9 points on average with 100 labels, and by 2.9 with
#' all. That is the mean gap between confidence and accuracy in ten bins of
#' equal size, and it includes the noise of the test items.
#'
#' @section Where it doesn't help:
#' * **Without gold** the vote can lose a point, and can't tell that the
#'   majority is wrong (llmbar). Three binary voters who are never wrong look
#'   like copies and count once, which can lose much more.
#' * **Equally good voters**, such as samples of similar models, leave little to
#'   learn. Where they are exactly equal and often split, noise in 100 labels
#'   cost about 2 points in simulation.
#' * **Scores on a scale** (trec-dl23) are treated as unordered classes, and 100
#'   labels did no better than none.
#' * **Few voters** lose to the whole panel where all are about as good, and on
#'   sparse crowds, where a few people leave most items without a vote.
#' * **Other items.** Labels from one task don't calibrate the vote on another.
#'
#' @section Method:
#' `Rscript bench/accuracy.R FOLDER` in the source repository gives the table. A
#' figure is the mean of 20 random draws of up to 1,500 items. The fit sees all
#' their votes and the first labels, and is tested on the items after the 100th,
#' with ties split. *All* is a 5-fold cross-validation on the whole panel.
#'
#' The constants of [voteworth-models] were chosen on other draws from these
#' panels, on two more crowds and on simulations, so new panels may gain a
#' little less.
#'
#' @section Panels:
#' The votes and gold come from these GitHub repositories. The gold of cruxeval
#' is the programs' output, and people made all the rest.
#' * llmbar, 71 judges of which of two outputs follows an instruction:
#'   princeton-nlp/LLMBar. Most items were built to fool judges.
#' * realmistake, 60 judges of whether a response has an error:
#'   psunlpgroup/ReaLMistake.
#' * trec-dl23, 33 judges of relevance from 0 to 3: llm4eval/LLMJudge and
#'   llm4eval/LLMJudge-benchmark.
#' * gpqa-samples (multiple choice) and math500-samples (open answers), eight
#'   samples each of six and seven models: jkomiyama/BoInf-code-publish.
#' * mmlu-pro, 29 models on multiple choice: TIGER-AI-Lab/MMLU-Pro.
#' * cruxeval, 51 models predicting a program's output: WildEval/ZeroEval.
#' * nq-open, 10 question-answering systems: ehsk/OpenQA-eval.
#' * crowd-music and crowd-sentiment, sparse crowds of people:
#'   orchidproject/active-crowd-toolkit.
#'
#' @name voteworth-results
NULL
