#pragma once

#include <memory>
#include <span>
#include <vector>

#include "planner/bounds/relaxation.hpp"
#include "planner/market/offers.hpp"
#include "planner/state.hpp"

namespace stowage {

/// A cluster beside all that it could buy. Each offer is one absent node, which the relaxation may take any
/// number of times. So its bounds cover the whole catalog, while a search gets only a shortlist.
class Market {
 public:
  /// `offers` must not be empty. `base` must outlive the market.
  Market(const Problem& base, std::vector<Offer> offers, const Extensions* extensions);

  /// Named nodes, several of an offer where the relaxation takes several. Among them are all of `also` that
  /// are still on offer.
  std::vector<Provision> shortlist(std::span<const Provision> also, const Effort& limit);

  /// For the pods that have a sound node in a layout of the base, or of the base with a shortlist. It lasts
  /// until the next call of either function.
  const Relaxation& relaxation_for(const Layout& layout, const Effort& limit);

 private:
  std::vector<Offer> offers_;
  Snapshot snapshot_;
  Model model_;
  std::vector<bool> housed_;  ///< By pod, as `relaxation_` has them.
  std::unique_ptr<const Relaxation> relaxation_;
};

/// Whether two entries would give the same node. The first one's `like` may have left the snapshot.
bool is_same_offer(const Snapshot& snapshot, const Provision& earlier, const Provision& now);

}  // namespace stowage
