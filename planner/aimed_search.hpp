#pragma once

#include <span>
#include <vector>

#include "planner/aim.hpp"
#include "planner/local_search.hpp"

namespace stowage {

/// A state under an aim, with the search that works on it and the meter of its effort.
struct AimedSearch {
  /// The model and the aim must outlive it.
  AimedSearch(const Model& model, const Layout& from, const Aim& its_aim, std::uint64_t seed,
              const Effort& effort);

  /// See `Reshaper::steer_to`. Half-done, it would be work thrown away, so it may overrun the effort's work
  /// a few times. It ends as soon as all pods fit.
  void steer_to(const std::vector<bool>& keep, std::span<const NodeId> places = {});

  /// Lets identical replicas trade places, so that as many as can are at home. Commits the state.
  void rematch_replicas();

  /// Empties the nodes under the floor, whatever that costs.
  void clear_floor();

  /// Anneals, clears the floor, and makes the state survive what the settings ask.
  void finish();

  double price() const;

  const Aim& aim;
  State state;
  Meter meter;
  LocalSearch search;
};

}  // namespace stowage
