#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "models/ids.hpp"

namespace stowage {

/// A division of the nodes into domains, such as zones.
struct Topology {
  std::string key;
  std::vector<int> domain_of;  ///< By node. -1 for a node that is in none.
  int domains = 0;
};

/// Makes the topology of each label key once.
class Topologies {
 public:
  explicit Topologies(const Snapshot& snapshot) : snapshot_(snapshot) {}

  std::shared_ptr<const Topology> of(const std::string& key) {
    auto& known = known_[key];
    if (known) return known;
    Topology topology{key};
    std::map<std::string_view, int> numbers;
    for (const Node& node : snapshot_.nodes) {
      const auto label = node.labels.find(key);
      topology.domain_of.push_back(
          label == node.labels.end()
              ? -1
              : numbers.try_emplace(label->second, static_cast<int>(numbers.size())).first->second);
    }
    topology.domains = static_cast<int>(numbers.size());
    return known = std::make_shared<const Topology>(std::move(topology));
  }

 private:
  const Snapshot& snapshot_;
  std::map<std::string, std::shared_ptr<const Topology>> known_;
};

}  // namespace stowage
