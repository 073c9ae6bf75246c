#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cluster/catalog.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// Karpenter's NodePools, v1 and v1beta1. A field that is read must be in live/snapshot/allow_list.cpp.
class NodePools {
 public:
  /// Takes an object of any kind, and says whether it was one. A pool that cannot be read is closed, with a
  /// warning.
  bool add(Field object, std::vector<std::string>& warnings);

  /// The newest copy of each, sorted by name.
  std::vector<NodePool> sorted() const;

 private:
  std::map<std::string, std::pair<std::pair<Timestamp, std::uint64_t>, NodePool>> newest_;
};

}  // namespace stowage
