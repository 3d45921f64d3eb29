# Regenerates NAMESPACE and man/, and README.md from the installed package.

roxygen2::roxygenise()
if (file.exists("README.Rmd")) {
  rmarkdown::render(
    "README.Rmd",
    output_options = list(html_preview = FALSE), quiet = TRUE
  )
}
