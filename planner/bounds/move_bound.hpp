#pragma once

#include <vector>

#include "planner/bounds/relaxation.hpp"

namespace stowage {

/// The least moves that reach each price, for plans that place the relaxation's pods.
///
/// At any rate r, the relaxation gives the least that moves + r · price can be. Each rate so gives a line
/// that no plan lies under, and the bound is the highest of them.
class MoveBound {
 public:
  /// Its work is fixed. When `limit` cuts it short the bound is lower, and still holds, or it is not known.
  MoveBound(const Relaxation& relaxation, const Effort& limit);

  bool is_known() const { return lines_.size() > 1; }
  int at(double price) const;

 private:
  struct Line {
    double rate = 0;
    double least_sum = 0;
  };

  std::vector<Line> lines_;
};

}  // namespace stowage
