#include "formats/csv/kubectl_syntax.hpp"
#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// Selectors, labels, taints and tolerations as kubectl spells them.
void try_input(std::string_view input) {
  Labels labels = {{"a", "1"}, {"zone", "b"}};
  accepts([&] { labels = parse_labels(input, {}); });
  accepts([&] { parse_selector(input, {}).matches(labels); });
  accepts([&] { parse_taints(input, {}); });
  accepts([&] { parse_tolerations(input, {}); });
}

}  // namespace stowage::fuzz
