#pragma once

#include <limits>
#include <vector>

#include "planner/state.hpp"

namespace stowage {

/// Which new nodes to favour when choosing nodes. Each is added to the weight of a new node's price: the
/// first as it is, and the others times how far the node lies above the mean new node, from -1 to 1.
struct TypeMix {
  double renewal = 0;
  double size = 0;
  double memory = 0;  ///< For a core.
};

/// What the planner is to make small, and how it should go about it.
struct Aim {
  /// For one unit of each objective, never negative.
  Objectives weights;

  /// For each pod that ends away from home, whatever its loss.
  double move_price = 0;

  /// Each unit of price above the budget costs `overspend` more.
  double budget = std::numeric_limits<double>::infinity();
  double overspend = 0;

  /// The share of capacity to leave free when choosing which nodes to keep.
  double margin = 0;

  /// By pool, or empty: added to the weight of price when choosing which nodes to keep.
  std::vector<double> pool_bias;

  /// With `Settings::survive`, the room to keep for a loss when choosing nodes: from 0 for the smallest
  /// node's to 1 for the largest's.
  double spare = 0;

  TypeMix mix;
};

/// The aim's terms, and the model's own costs.
std::vector<State::Cost> costs_of(const Model& model, const Aim& aim);

/// The largest cost that one pod's move typically brings under the aim, price apart.
double scale_of(const Model& model, const Aim& aim);

}  // namespace stowage
