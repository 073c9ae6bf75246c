#include "formats/kubernetes/node_gaps.hpp"

#include <algorithm>

namespace stowage {

void note_what_nodes_lack(const NodeOffers& offers, std::set<std::string> wanted,
                          std::vector<std::string> Pod::* needed, std::vector<std::string> Node::* lacked,
                          Snapshot& snapshot) {
  for (const Pod& pod : snapshot.pods) wanted.insert((pod.*needed).begin(), (pod.*needed).end());
  std::set<std::string_view> scarce;
  for (Node& node : snapshot.nodes) {
    if (offers.empty() || node.is_virtual) continue;
    const auto offered = offers.find(node.name);
    for (const std::string& name : wanted) {
      if (offered != offers.end() && std::ranges::count(offered->second, name) > 0) continue;
      (node.*lacked).push_back(name);
      scarce.insert(name);
    }
  }
  for (Pod& pod : snapshot.pods)
    std::erase_if(pod.*needed, [&](const std::string& name) { return !scarce.contains(name); });
}

}  // namespace stowage
