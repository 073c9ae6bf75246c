#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"
#include "scheduler/scheduling.hpp"

// Why a plan of a run is as it is. `steps` are one plan's, and the snapshot and settings are the run's. Each
// call takes about as long as verifying the plan a few times. docs/explain.md describes the answers.
//
// For a run with new nodes, give `with_absent_nodes(snapshot, roster.new_nodes)`. Each call throws InputError
// when the plan adds a node that the snapshot does not describe.

namespace stowage {

/// Something that keeps a node, or keeps a pod where it is.
struct Cause {
  std::string reason;  ///< A hold's or a rule's name, "control-plane" or "standby".
  std::string pod;     ///< Empty when the cause is the node's own.
  std::string detail;
  std::string remedy;  ///< The smallest change that would remove it. Empty when there is none.
};

/// A variant of the plan that has been ordered and verified, as its difference from the plan.
struct Variant {
  std::vector<std::string> freed;  ///< The further nodes that it releases.
  int moves = 0;
  Objectives objectives;
};

struct NodeAnswer {
  enum class Verdict {
    released,
    cannot,     ///< No plan under these settings can release it.
    not_worth,  ///< It can be released, as `variant` shows.
    no_room     ///< No way was found beside the plan's other releases. That is no proof that there is none.
  };

  Verdict verdict = Verdict::released;
  double price = 0;
  int arrivals = 0;
  int departures = 0;
  std::vector<Cause> causes;
  std::vector<Obstacle> obstacles;  ///< For the pod of the first cause, when that has no other node.

  /// For `cannot`: with the holds that `--allow` can lift lifted, when those are all the causes.
  std::optional<Variant> variant;
};

/// Of a node that the plan adds, it tells whether the plan could do without. Throws InputError for a node
/// that neither exists nor is added.
NodeAnswer explain_node(const Snapshot& snapshot, const Settings& settings, const PlanSteps& steps,
                        const std::string& name);

struct PodAnswer {
  enum class Verdict { moves, placed, cleared, stays, held, pending, stranded };

  struct Step {
    int wave = 0;  ///< From 1.
    std::string to;
  };

  Verdict verdict = Verdict::stays;
  std::string node;  ///< In the snapshot.
  std::vector<Step> route;
  std::string why;
  std::vector<Cause> causes;        ///< Its holds.
  std::vector<Obstacle> obstacles;  ///< Why no node takes it, when it stays Pending or on a fatal node.
};

/// Throws InputError for a pod that the snapshot lacks.
PodAnswer explain_pod(const Snapshot& snapshot, const Settings& settings, const PlanSteps& steps,
                      const std::string& name);

/// The nodes that one set of reasons keeps.
struct BlockerGroup {
  std::vector<std::string> reasons;  ///< Sorted. Each of the nodes has all of them, and no other.
  std::vector<std::string> nodes;
  double price = 0;  ///< Of those nodes: an upper limit on what removing the reasons could save.
  std::string remedy;
  bool planned = false;  ///< Whether the remedy was tried, which needs `--allow` to lift all the reasons.
  std::optional<Variant> variant;  ///< What that freed, if anything.
};

/// The dearest first. The first `trials` groups that `--allow` would free are checked by planning.
std::vector<BlockerGroup> rank_blockers(const Snapshot& snapshot, const Settings& settings,
                                        const PlanSteps& steps, int trials = 6);

}  // namespace stowage
