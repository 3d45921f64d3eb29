library(testthat)
library(voteworth)

test_check("voteworth")
