# Runs the database tests with drivers that are too heavy for Suggests. Started
# by .ci/engines; the arguments name the engines, all by default.

# conda-forge gives its dependencies, but 1.9.3 fails with dbplyr 2.6.
if (utils::packageVersion("sparklyr") < "1.9.6") {
  utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  utils::install.packages("sparklyr", quiet = TRUE)
}

connect_spark <- function() {
  # In a short run, Java's optimising compiler costs more than it saves.
  Sys.setenv(SPARK_SUBMIT_OPTS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
  config <- sparklyr::spark_config()
  config[c(
    "spark.sql.shuffle.partitions", "spark.sql.catalogImplementation",
    "spark.sql.warehouse.dir", "spark.ui.enabled", "spark.driver.bindAddress",
    "sparklyr.gateway.address", "sparklyr.connect.enablehivesupport",
    "sparklyr.connect.timeout",
    # On tiny tables, compiling each query costs more than it saves.
    "spark.sql.codegen.wholeStage", "spark.sql.adaptive.enabled"
  )] <- list(
    1, "in-memory", tempfile(), "false", "127.0.0.1", "127.0.0.1", FALSE, 300,
    "false", "false"
  )
  # It warns that there is no web interface.
  suppressWarnings(sparklyr::spark_connect("local[1]", config = config))
}

engines <- list(
  SQLite = function() DBI::dbConnect(RSQLite::SQLite()),
  MariaDB = function() {
    socket <- file.path(Sys.getenv("VOTEWORTH_SOCKETS"), "mariadb.sock")
    DBI::dbConnect(RMariaDB::MariaDB(), "voteworth", unix.socket = socket)
  },
  DuckDB = function() DBI::dbConnect(duckdb::duckdb()),
  Spark = connect_spark
)
chosen <- commandArgs(trailingOnly = TRUE)
if (length(chosen) > 0) {
  engines <- engines[match.arg(chosen, names(engines), several.ok = TRUE)]
}

options(voteworth.test_engines = engines)
testthat::test_dir(
  "tests/testthat",
  filter = "database", reporter = "summary",
  package = "voteworth", load_package = "installed"
)
