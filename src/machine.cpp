#include <thread>

#include "bridge.h"

// [[Rcpp::export(rng = false)]]
int core_hardware_threads() {
  return static_cast<int>(std::thread::hardware_concurrency());
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_kernels() {
  std::vector<std::string> names;
  for (const vw::Kernel& kernel : vw::available_kernels()) {
    names.emplace_back(kernel.name);
  }
  return names;
}
