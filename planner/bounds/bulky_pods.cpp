#include "planner/bounds/bulky_pods.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/sorted_set.hpp"

namespace stowage {
namespace {

constexpr std::size_t sizes_tried = 6;

/// The pods that have at least `least` of one dimension.
class SizeClass {
 public:
  SizeClass(const Problem& problem, const Fluid& fluid, std::size_t dimension, double least)
      : problem_(&problem), fluid_(&fluid), dimension_(dimension), least_(least), open_(fluid.hosts.size()) {
    std::set<int> seen;
    for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
      if (fluid.flowing[kind] == 0 || fluid.demand[kind][dimension] < least) continue;
      count_ += fluid.flowing[kind];
      if (!seen.insert(problem.candidates_number(kind)).second) continue;
      for (const NodeId node : problem.candidate_nodes(kind)) open_[node] = true;
    }
  }

  BulkyPods counted() const {
    BulkyPods pods{count_};
    for (NodeId node = 0; node < std::ssize(open_); ++node) pods.slots.push_back(slots_on(node));
    return pods;
  }

 private:
  int slots_in(double room) const {
    return static_cast<int>(std::min<double>(std::max(room, 0.0) / least_ + 1e-6, count_));
  }

  BulkyPods::Slots slots_on(NodeId node) const {
    const Fluid::Host& host = fluid_->hosts[node];
    std::vector<double> small;
    double room = host.room[dimension_];
    for (const PodId pod : host.natives) {
      const double demand = fluid_->demand[problem_->pod(pod).kind][dimension_];
      if (demand >= least_) continue;
      small.push_back(demand);
      room -= demand;
    }
    if (!open_[node]) return {static_cast<int>(host.natives.size() - small.size())};
    BulkyPods::Slots slots{slots_in(room), slots_in(host.room[dimension_]) - slots_in(room),
                           static_cast<double>(small.size())};
    if (slots.more == 0) return slots;
    std::ranges::sort(small, std::greater{});
    for (std::size_t gone = 1; gone <= small.size(); ++gone) {
      room += small[gone - 1];
      if (const int gained = slots_in(room) - slots.free; gained > 0)
        slots.evictions = std::min(slots.evictions, static_cast<double>(gone) / gained);
    }
    return slots;
  }

  const Problem* problem_;
  const Fluid* fluid_;
  std::size_t dimension_;
  double least_;
  std::vector<bool> open_;  ///< By node: whether any of the pods could come.
  int count_ = 0;
};

double scarcity_of(const BulkyPods& pods) {
  double free = 0;
  for (const BulkyPods::Slots& slots : pods.slots) free += slots.free;
  return pods.count / std::max(free, 0.5);
}

}  // namespace

BulkyPods bulky_pods_of(const Problem& problem, const Fluid& fluid) {
  BulkyPods scarcest;
  double most = 0;
  for (std::size_t i = 0; i < fluid.dimensions.size(); ++i) {
    double room = 0;
    for (const Fluid::Host& host : fluid.hosts) room += host.room[i];
    double demand = 0;
    std::vector<double> sizes;
    for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
      demand += fluid.flowing[kind] * fluid.demand[kind][i];
      // Many pods under a fifth of a mean node fit on one, and flow almost as a fluid does.
      if (fluid.flowing[kind] > 0 && 5 * fluid.demand[kind][i] * problem.node_count() > room)
        sizes.push_back(fluid.demand[kind][i]);
    }
    make_sorted_set(sizes);
    const std::size_t tries = std::min(sizes.size(), sizes_tried);
    for (std::size_t attempt = 1; attempt <= tries; ++attempt) {
      const double size = sizes[attempt * sizes.size() / tries - 1];
      BulkyPods pods = SizeClass(problem, fluid, i, size).counted();
      // Slots that are no scarcer than room itself add nothing to the fluid.
      const double scarcity = scarcity_of(pods);
      if (scarcity <= std::max(0.5, 1.25 * demand / room)) continue;
      if (const double at_stake = std::min(scarcity, 1.0) * pods.count * size / room; at_stake > most) {
        most = at_stake;
        scarcest = std::move(pods);
      }
    }
  }
  return scarcest;
}

}  // namespace stowage
