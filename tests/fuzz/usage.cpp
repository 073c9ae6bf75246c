#include <array>

#include "formats/usage/usage_reader.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// Usage as CSV, Prometheus results and metrics.k8s.io replies.
void try_input(std::string_view input) {
  std::vector<std::string> warnings;
  accepts([&] {
    read_usage(std::array{UsageFile{as_file("usage", input), input.size() % 2 == 0 ? "cpu" : ""}}, warnings);
  });
}

}  // namespace stowage::fuzz
