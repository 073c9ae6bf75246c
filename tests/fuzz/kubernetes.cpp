#include <array>

#include "formats/snapshot_reader.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// A whole dump, as JSON or YAML.
void try_input(std::string_view input) {
  accepts([&] {
    const Snapshot snapshot = read_snapshot(std::array{as_file("dump", input)}).snapshot;
    for (const Pod& pod : snapshot.pods) {
      require(pod.node.empty() || snapshot.find_node(pod.node), "a pod's node is listed");
      for (const auto& [resource, amount] : pod.requests)
        require(amount >= 0 && amount <= max_amount, "a request is in range");
    }
  });
}

}  // namespace stowage::fuzz
