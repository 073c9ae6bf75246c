#pragma once

#include <string>
#include <vector>

#include "models/placement.hpp"

// Room on a node: requests under its limits, and load under its ceilings in every period. Every trial move
// asks this first, so it is plain functions rather than a Rule. Each is for the node as it would be with a
// pod of class `in` come and one of class `out` gone; either may be Sizes::nothing().

namespace stowage {

inline bool requests_fit(const Placement& placement, NodeId node, ClassId in, ClassId out) {
  const Sizes& sizes = placement.problem().sizes();
  const Amount* used = placement.requested(node);
  const Amount* limit = sizes.limit(node);
  const Amount* comes = sizes.request(in);
  const Amount* goes = sizes.request(out);
  // Which resource runs out is hard to predict, so this gathers sign bits rather than branch on each.
  const Amount always = sizes.checks_unrequested() ? -1 : 0;
  Amount short_of = 0;
  for (int column = 0; column < sizes.width(); ++column) {
    short_of |= (limit[column] - used[column] - comes[column] + goes[column]) & (-comes[column] | always);
  }
  return short_of >= 0;
}

bool load_fits(const Placement& placement, NodeId node, ClassId in, ClassId out);

inline bool fits(const Placement& placement, NodeId node, ClassId in, ClassId out) {
  return requests_fit(placement, node, in, out) && load_fits(placement, node, in, out);
}

/// How far over the node would be, in typical pods summed over resources. 0 exactly when it is over in none.
double overload(const Placement& placement, NodeId node, ClassId in, ClassId out);

inline double overload(const Placement& placement, NodeId node) {
  const ClassId nothing = placement.problem().sizes().nothing();
  return overload(placement, node, nothing, nothing);
}

/// Whether the pod would fit if it had the node to itself.
bool fits_alone(const Sizes& sizes, NodeId node, ClassId kind);

/// Whether the node is over in something, on a system that then gives it no pod at all.
inline bool is_closed_by_overload(const Placement& placement, NodeId node) {
  return placement.problem().sizes().checks_unrequested() && overload(placement, node) > 0;
}

/// By node: how much of a resource there is for pods that are not in the problem. Negative where it is over.
std::vector<double> room_for_new_pods(const Placement& placement, const std::string& resource);

/// In what an overfull node is over.
std::string explain_overload(const Placement& placement, NodeId node);

/// Why a pod of this class does not fit.
std::string explain_lack_of_room(const Placement& placement, NodeId node, ClassId in);

}  // namespace stowage
