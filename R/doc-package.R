#' @keywords internal
#' @import rlang
#' @importFrom Rcpp sourceCpp
#' @importFrom tibble tibble
#' @useDynLib voteworth, .registration = TRUE
"_PACKAGE"

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' @importFrom generics tidy
#' @export
generics::tidy
