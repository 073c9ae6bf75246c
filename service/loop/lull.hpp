#pragma once

#include <algorithm>

#include "service/records.hpp"

namespace stowage::service {

/// What a search has to gain from, in figures that take no search.
struct Prospects {
  double price = 0;
  double size = 0;        ///< Of the pods, with those that the peak will add.
  double held_price = 0;  ///< Of the nodes that cooldowns keep.
  int moves_left = 0;
};

/// The time after a search, in which another would hardly end otherwise.
class Lull {
 public:
  /// `searches` counts those in a row that led to no apply. `verdict` is what rounds say meanwhile.
  Lull(Time since, const Prospects& prospects, int searches, RoundRecord verdict)
      : since_(since), then_(prospects), searches_(searches), verdict_(std::move(verdict)) {}

  Time since() const { return since_; }
  int searches() const { return searches_; }
  const RoundRecord& verdict() const { return verdict_; }

  /// It lasts 6 intervals, or after two searches in vain 36, unless the prospects improve.
  bool is_over(Time now, const Prospects& present, Seconds interval, double min_saving) {
    then_.held_price = std::max(then_.held_price, present.held_price);
    then_.moves_left = std::min(then_.moves_left, present.moves_left);
    return now - since_ >= interval * (searches_ > 1 ? 36 : 6) ||
           present.price * then_.size > then_.price * present.size * (1 + min_saving / 2) ||
           then_.held_price - present.held_price > min_saving * present.price ||
           present.moves_left > 2 * then_.moves_left;
  }

 private:
  Time since_;
  Prospects then_;
  int searches_;
  RoundRecord verdict_;
};

}  // namespace stowage::service
