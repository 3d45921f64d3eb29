#include <Rcpp/Lightest>
#include <thread>

// [[Rcpp::export(rng = false)]]
int core_hardware_threads() {
  return static_cast<int>(std::thread::hardware_concurrency());
}
