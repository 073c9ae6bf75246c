#pragma once

#include <span>

#include "models/model.hpp"

namespace stowage {

/// Measures fronts in a box that the problem alone fixes, so that figures compare between batches and runs.
class ReferenceBox {
 public:
  ReferenceBox(const Model& model, const Objectives& today, double price_bound);

  /// The share of the box that the plans dominate, over the objectives that vary.
  double hypervolume(std::span<const Objectives> plans) const;

 private:
  std::vector<Objective> varying_;
  Objectives best_;
  Objectives worst_;
};

}  // namespace stowage
