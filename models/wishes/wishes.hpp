#pragma once

#include <array>
#include <memory>

#include "models/tracker.hpp"

namespace stowage {

/// One family of the soft wishes that make up `quality`. Made with no pod counted yet.
class Wishes : public Tracker {
 public:
  virtual std::unique_ptr<Wishes> clone() const = 0;

  /// How many there are, by weight. The same for every placement.
  virtual double total() const = 0;
  virtual double unmet(const Placement& placement) const = 0;

  /// No more than moving the pod would add to `unmet`. `from` may be `no_node`.
  virtual double estimate(const Placement& placement, PodId pod, NodeId from, NodeId to) const = 0;
};

std::unique_ptr<Wishes> wish_for_distinct_nodes(const Placement& start);
std::unique_ptr<Wishes> wish_for_distinct_zones(const Placement& start);
std::unique_ptr<Wishes> wish_for_preferred_nodes(const Placement& start);
std::unique_ptr<Wishes> wish_for_preferred_company(const Placement& start);
std::unique_ptr<Wishes> wish_for_soft_spread(const Placement& start);
std::unique_ptr<Wishes> wish_to_mend_spread(const Placement& start);
std::unique_ptr<Wishes> wish_to_mend_affinity(const Placement& start);
std::unique_ptr<Wishes> wish_to_mend_anti_affinity(const Placement& start);
std::unique_ptr<Wishes> wish_to_mend_nodes(const Placement& start);

inline constexpr std::array all_wishes = {
    wish_for_distinct_nodes,    wish_for_distinct_zones,    wish_for_preferred_nodes,
    wish_for_preferred_company, wish_for_soft_spread,       wish_to_mend_spread,
    wish_to_mend_affinity,      wish_to_mend_anti_affinity, wish_to_mend_nodes};

}  // namespace stowage
