#pragma once

#include <span>
#include <vector>

#include "planner/bounds/relaxation.hpp"
#include "planner/market/offers.hpp"
#include "planner/state.hpp"

// These take the model of a market, which has one absent node for each offer.

namespace stowage {

/// The snapshot, but each pod that needs a node, and that some offer could take, is on that offer.
Layout hopeful_layout(const Model& model);

/// By offer: how many such nodes a search should have to choose from.
std::vector<int> copies_to_offer(std::span<const Offer> offers, const Relaxation& relaxation,
                                 const Effort& limit);

}  // namespace stowage
