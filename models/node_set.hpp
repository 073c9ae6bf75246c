#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <vector>

#include "models/ids.hpp"

namespace stowage {

/// A bit for each node.
class NodeSet {
 public:
  NodeSet() = default;

  /// Those of the first `nodes` nodes for which `belongs` holds.
  template <typename Predicate>
  NodeSet(int nodes, Predicate belongs) : words_((nodes + 63) / 64) {
    for (NodeId node = 0; node < nodes; ++node) {
      if (belongs(node)) words_[node / 64] |= std::uint64_t{1} << (node % 64);
    }
  }

  bool contains(NodeId node) const { return (words_[node >> 6] >> (node & 63) & 1) != 0; }

  bool includes(const NodeSet& other) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if ((other.words_[i] & ~words_[i]) != 0) return false;
    }
    return true;
  }

  NodeSet& operator&=(const NodeSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
    return *this;
  }

  std::vector<NodeId> members() const {
    std::vector<NodeId> nodes;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1) {
        nodes.push_back(static_cast<NodeId>(i * 64) + std::countr_zero(rest));
      }
    }
    return nodes;
  }

  auto operator<=>(const NodeSet&) const = default;

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace stowage
