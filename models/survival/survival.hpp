#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "models/refusal.hpp"
#include "models/survival/rehearsal.hpp"

namespace stowage {

/// Pods for which an end state has no room, though it should.
struct Shortfall {
  int pods = 0;  ///< Summed over the losses that were tried.

  // The first case that failed.
  int pods_in_case = 0;
  Survive extent = Survive::none;  ///< None stands for growth.
  std::vector<NodeId> lost;
  std::vector<PodId> left_out;  ///< Those that nothing excuses, if there are any.
};

/// What `Settings::survive` and `Settings::growth` ask of an end state. Each is checked by itself.
///
/// What the snapshot could not do either is excused. Replicas stand for one another, so that is counted by
/// class.
class Survival {
 public:
  enum class Standard {
    required,

    /// Our own plans do more. No loss strands more pods than the snapshot's worst, excused or not, and one
    /// that survives a zone survives a node as well.
    aimed_at
  };

  /// The rules are in step with `start`, which is the snapshot's placement.
  Survival(const Placement& start, const std::vector<std::unique_ptr<const Rule>>& rules);

  /// It stops counting once `enough` pods are short.
  Shortfall shortfall(Rehearsal& end, Standard standard, int enough = std::numeric_limits<int>::max()) const;

  /// In one loss alone, or for growth, by the standard that is aimed at.
  Shortfall shortfall_in(Rehearsal& end, Survive extent, std::vector<NodeId> lost) const;

  /// By class: how many of its pods may be left out, in a loss of that extent or for growth.
  std::span<const int> excuses(Survive extent) const;

  /// The pods behind those excuses for `Settings::survive`, by name.
  const std::vector<std::string>& excused() const { return excused_; }

 private:
  struct Demand {
    Survive extent = Survive::none;
    bool required = true;
    std::vector<int> excuses;
    int worst = 0;
  };

  static Shortfall play(Rehearsal& end, const Demand& demand, std::vector<NodeId> lost, Standard standard);
  void learn(Demand& demand, Rehearsal& today, std::span<const PodId> only);

  std::vector<Demand> demands_;
  std::vector<std::string> excused_;
};

/// For the verifier and for people.
Refusal refusal_for(const Problem& problem, const Shortfall& shortfall);

/// What lifts the rule "survive" or "growth". Empty for any other.
std::string remedy_for_shortfall(std::string_view rule);

}  // namespace stowage
