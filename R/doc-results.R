#' What the learned vote gains on real panels
#'
#' With 100 gold labels, [fit_vote()] beat the majority by 10 points on average
#' over eight public panels of models, and by 7 with five voters of each.
#' Without gold it gained 1. On eleven panels of scores it raised the
#' correlation with gold from 0.58 to 0.63. Your panel may be unlike these:
#' [compare_votes()] measures it.
#'
#' @section Classes and open answers:
#' The table has the accuracy in percent of the majority and of the *constant*,
#' which always gives the commonest gold answer. Then come the points that
#' `"auto"` adds to the majority with 0, 25, 100 or all labels. From 100 labels,
#' *best* is the gain of the best single voter, and *three* that of three voters
#' from [select_voters()].
#'
#' |panel          |majority|constant|   0|  25| 100| all| best|three|
#' |:--------------|-------:|-------:|---:|---:|---:|---:|----:|----:|
#' |llmbar         |    58.6|    51.5|-0.6|27.7|30.4|31.4| 26.5| 27.2|
#' |realmistake    |    52.9|    72.2| 2.5|19.5|21.9|24.3| 17.2| 19.3|
#' |trec-dl23      |    52.5|    45.5| 1.3| 0.0| 0.4| 3.3| -0.7| -1.5|
#' |gpqa-samples   |    75.8|    29.7| 0.6| 0.8| 1.0| 1.5| -3.9| -2.6|
#' |mmlu-pro       |    59.6|    12.3| 3.5| 8.6|11.3|13.0|  9.4| 10.2|
#' |cruxeval       |    86.1|     3.8| 2.1| 7.5| 9.8|11.0|  9.2| 10.7|
#' |nq-open        |    53.4|     0.4|-1.0| 1.2| 3.1| 4.2| -1.9|  1.1|
#' |math500-samples|    97.3|     4.1| 0.0| 0.1| 0.2| 0.4| -1.9| -0.8|
#' |**mean**       |    67.0|    27.4| 1.0| 8.2| 9.8|11.1|  6.8|  8.0|
#' |**five voters**|    64.2|    27.2| 0.6| 5.7| 7.1|    |  4.5|  6.6|
#' |crowd-music    |    70.4|    10.9| 9.0| 9.0| 9.3|10.7|-37.4|  1.6|
#' |crowd-sentiment|    88.5|    50.6| 2.7| 2.5| 2.6| 3.0|-29.1|-17.8|
#'
#' *Five voters* is the mean of the eight with five random voters each. Without
#' gold, `"dawid_skene"` lost 1.9 points on the eight, and 12.7 on trec-dl23.
#'
#' Confidence was off by 4.9 points on average with 100 labels, and by 2.9 with
#' all. That is the mean gap between confidence and accuracy in ten bins of
#' equal size, and it includes the noise of the test items.
#'
#' @section Scores:
#' The table has the Pearson correlation with gold, times 100, of the plain mean
#' of standardised scores, and what `"auto"` adds with 0, 25 or 100 labels. The
#' last two columns say how often, in percent, the 90% interval of `predict()`
#' held an item's gold.
#'
#' | panel              | mean |    0 |   25 |  100 | held, 25 | held, 100 |
#' | :----------------- | ---: | ---: | ---: | ---: | -------: | --------: |
#' | 10k-prompts        | 52.0 |  0.4 |  0.9 |  1.0 |     88.2 |      89.2 |
#' | conala             | 79.8 | -1.3 |  1.7 |  3.7 |     89.2 |      91.5 |
#' | frank-cnndm        | 47.2 |  5.4 | 13.3 | 14.8 |     91.9 |      90.2 |
#' | hanna              | 44.7 | -0.2 |  0.0 |  0.3 |     90.5 |      91.3 |
#' | imagenhub-generate | 63.2 |  3.6 |  4.5 |  6.3 |     90.8 |      90.7 |
#' | llmbar-ratings     | 46.4 |  2.4 | 11.9 | 16.0 |     91.6 |      90.3 |
#' | nq301              | 69.7 | -0.1 |  1.4 |  1.9 |     92.8 |      91.5 |
#' | tifa               | 65.1 |  1.4 |  2.3 |  3.2 |     88.4 |      90.9 |
#' | trec-dl23          | 54.2 |  0.0 | -0.3 | -0.5 |     91.1 |      90.4 |
#' | wmt22-zh-en        | 53.0 |  1.2 |  2.2 |  4.2 |     87.7 |      90.1 |
#' | wmt23-en-de        | 62.2 | -1.5 |  3.6 |  7.9 |     88.2 |      90.3 |
#' | **mean**           | 57.9 |  1.0 |  3.8 |  5.4 |     90.0 |      90.6 |
#'
#' On nine simulated panels the vote lost at most 1.8 to the plain mean, where
#' all voters were equally weak. Where most were noise or ran backwards, 100
#' labels gained it 35 to 43.
#'
#' @section Where it doesn't help:
#' * **One class dominates** (realmistake). The constant alone brings 19 of the
#'   22 points that 100 labels gain on the majority.
#' * **Without gold** the vote can lose a point, and can't tell that the
#'   majority is wrong (llmbar). Three binary voters who are never wrong look
#'   like copies and count once, which can lose much more.
#' * **Equally good voters**, such as samples of similar models, leave little to
#'   learn. Where they are exactly equal and often split, noise in 100 labels
#'   cost about 2 points in simulation.
#' * **Some panels of ratings** (trec-dl23, hanna) gain next to nothing from 100
#'   labels. On trec-dl23 that is so whether they are read as classes or scores.
#' * **Few voters** lose to the whole panel where all are about as good, and on
#'   sparse crowds, where a few people leave most items without a vote.
#' * **Other items.** Labels from one task don't calibrate the vote on another.
#'
#' @section Method:
#' `bench/accuracy.R` and `bench/scores.R` in the source repository give the
#' tables. A figure is the mean of 20 random draws of up to 1,500 items. The fit
#' sees all their votes and the first labels, and is tested on the items after
#' the 100th, with ties split. *All* is a 5-fold cross-validation on the whole
#' panel.
#'
#' The settings of [voteworth-models] and [voteworth-score-model] were chosen on
#' other draws from these panels, on two more crowds and on simulations, so new
#' panels may gain a little less.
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
#' The panels of scores have model judges and automatic metrics for voters.
#' * 10k-prompts, the quality of prompts, by volunteers: nitaytech/AltTest.
#' * conala, code graded by developers: terryyz/ice-score and
#'   JetBrains-Research/codegen-metrics.
#' * frank-cnndm, the factuality of summaries, by crowd workers: artidoro/frank.
#' * hanna, the coherence of stories, by crowd workers:
#'   dig-team/hanna-benchmark-asg.
#' * imagenhub-generate and tifa, how well an image fits its prompt, by those
#'   projects' raters: TIGER-AI-Lab/VIEScore and Yushi-Hu/tifa.
#' * llmbar-ratings and nq301, with gold of 0 and 1, from the repositories of
#'   llmbar and nq-open.
#' * wmt22-zh-en and wmt23-en-de, translations marked by professional
#'   translators for the WMT metrics tasks: florethsong/mtme-zh-mwe,
#'   MicrosoftTranslator/GEMBA, Coldmist-Lu/MQM_APE and
#'   wmt-conference/ErrorSpanAnnotation.
#'
#' @name voteworth-results
NULL
