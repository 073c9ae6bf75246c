#pragma once

#include <optional>

#include "models/counters/relations.hpp"
#include "planner/moves/packer.hpp"
#include "planner/resilience.hpp"

namespace stowage {

/// The moves that leave room for the pods of a lost node or zone, and for growth. It mends one failing case
/// at a time, and then looks again at all.
class Fortifier {
 public:
  Fortifier(State& state, Packer& packer, Random& random) : state_(state), packer_(packer), random_(random) {}

  /// Moves a few pods among the kept nodes. True once nothing is short.
  bool rearrange(Meter& meter);

  /// Goes on for longer, and keeps more nodes where moving pods does not help.
  bool fortify(Meter& meter);

 private:
  enum class Nodes { kept, any };

  bool mend(const Shortfall& shortfall, Nodes nodes, int tries);
  bool clear_a_refuge(PodId pod, const Shortfall& shortfall, Nodes nodes);
  bool bring_company(PodId pod, const Shortfall& shortfall, Nodes nodes);
  bool put_elsewhere(PodId pod, std::span<const NodeId> barred, Nodes nodes);
  NodeId draw_refuge(PodId pod, const Shortfall& shortfall, bool under_the_rules);

  State& state_;
  Packer& packer_;
  Random& random_;
  std::optional<Relations> affinities_;  ///< Made when first needed.
};

}  // namespace stowage
