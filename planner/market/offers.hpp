#pragma once

#include <string>
#include <vector>

#include "models/problem.hpp"

namespace stowage {

/// A sort of node that a plan may buy, as often as it likes.
struct Offer {
  Provision provision;  ///< With no name.
  int group = 0;        ///< Offers of one group differ only in their type, zone and price.
};

/// For each pool and zone, every type of the catalog that is allowed there, but for those that another type
/// beats in both price and room. Adds a warning for each pool that gets none.
std::vector<Offer> offers_for(const Problem& problem, std::vector<std::string>& warnings);

}  // namespace stowage
