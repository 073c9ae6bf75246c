#include "formats/csv/boundaries.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "formats/csv/tally.hpp"

namespace stowage {
namespace {

/// By node, what the rows of its pods name. Empty when they disagree.
std::map<std::string_view, std::string> named_by_tenants(const Snapshot& snapshot,
                                                         std::span<const std::string> named) {
  std::map<std::string_view, std::string> values;
  for (std::size_t at = 0; at < named.size(); ++at) {
    if (named[at].empty() || snapshot.pods[at].node.empty()) continue;
    std::string& value = values.try_emplace(snapshot.pods[at].node, named[at]).first->second;
    if (caseless(value) != caseless(named[at])) value.clear();
  }
  return values;
}

}  // namespace

void confine_pods(Snapshot& snapshot, const std::string& label, std::span<const std::string> named,
                  std::vector<std::string>& warnings) {
  if (std::ranges::all_of(named, &std::string::empty)) return;
  const auto by_tenants = named_by_tenants(snapshot, named);
  std::unordered_map<std::string_view, std::string> of_node;
  std::map<std::string, std::string> spellings;
  Tally unknown;
  for (Node& node : snapshot.nodes) {
    if (const auto told = by_tenants.find(node.name); told != by_tenants.end() && !told->second.empty())
      node.labels.try_emplace(label, told->second);
    const auto own = node.labels.find(label);
    if (own == node.labels.end()) {
      unknown.add(node.name);
      continue;
    }
    if (label == "cluster") node.cluster = own->second;
    of_node[node.name] = own->second;
    spellings.try_emplace(caseless(own->second), own->second);
  }

  Tally astray;
  for (std::size_t at = 0; at < named.size(); ++at) {
    if (named[at].empty()) continue;
    Pod& pod = snapshot.pods[at];
    const auto require = [&](const std::string& value) {
      pod.constraints.node_selector.requirements.push_back({label, Requirement::Operator::in, {value}});
    };
    const std::string key = caseless(named[at]);
    if (pod.node.empty()) {
      require(spellings.try_emplace(key, named[at]).first->second);
      continue;
    }
    const std::string& actual = of_node[pod.node];
    require(actual);
    if (caseless(actual) == key) continue;
    // Nothing tells which of the two rows is out of date, so both bind.
    require(named[at]);
    astray.add(pod.name);
  }
  unknown.warn(warnings, fmt::format("nodes with no {}, which take no pod that names one", label));
  astray.warn(warnings, fmt::format("pods whose {} is not their node's", label));
}

}  // namespace stowage
