#pragma once

#include <algorithm>
#include <vector>

#include "models/counters/topology.hpp"

namespace stowage {

/// Many tallies, each with a cell for every domain of a topology.
///
/// Thousands of workloads times thousands of hosts would be mostly empty, so a tally over many domains keeps
/// its cells in a short list at each domain. Those over few domains are plain arrays.
template <typename Cell>
class Tallies {
 public:
  /// Names one tally.
  struct Id {
    int start = 0;
    int tag = -1;  ///< -1 for an array.
  };

  /// The topology must outlive all calls of this function.
  Id add(const Topology& topology) {
    if (topology.domains <= most_domains_in_an_array) {
      const Id id{static_cast<int>(cells_.size())};
      cells_.resize(cells_.size() + topology.domains);
      return id;
    }
    auto known = std::ranges::find(starts_, &topology, &Start::topology);
    if (known == starts_.end()) {
      known = starts_.insert(known, {&topology, static_cast<int>(lists_.size())});
      lists_.resize(lists_.size() + topology.domains);
    }
    return {known->start, tags_++};
  }

  Cell at(Id id, int domain) const {
    if (id.tag < 0) return cells_[id.start + domain];
    for (const Entry& entry : lists_[id.start + domain]) {
      if (entry.tag == id.tag) return entry.cell;
    }
    return {};
  }

  /// Calls `change` with the cell, to alter it.
  template <typename Change>
  void update(Id id, int domain, Change change) {
    if (id.tag < 0) return change(cells_[id.start + domain]);
    std::vector<Entry>& list = lists_[id.start + domain];
    auto entry = std::ranges::find(list, id.tag, &Entry::tag);
    if (entry == list.end()) entry = list.insert(entry, {id.tag, {}});
    change(entry->cell);
    if (entry->cell == Cell{}) {
      *entry = list.back();
      list.pop_back();
    }
  }

 private:
  static constexpr int most_domains_in_an_array = 48;

  struct Entry {
    int tag;
    Cell cell;
  };

  struct Start {
    const Topology* topology;
    int start;
  };

  std::vector<Cell> cells_;
  std::vector<std::vector<Entry>> lists_;
  std::vector<Start> starts_;
  int tags_ = 0;
};

}  // namespace stowage
