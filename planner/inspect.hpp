#pragma once

#include <map>
#include <string>
#include <vector>

#include "cluster/grade.hpp"
#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"
#include "cluster/stuck.hpp"

namespace stowage {

/// A snapshot as it stands.
struct Inspection {
  struct Total {
    std::string resource;
    double allocatable = 0;  ///< Amounts.
    double requested = 0;    ///< By pods that have a node.
    double peak_load = 0;    ///< In the period in which the cluster's load is highest.
  };

  /// A pod that could not be placed where it runs.
  struct Breach {
    std::string rule;
    std::string pod;
    std::string node;
    std::string reason;
  };

  struct SickNode {
    std::string name;
    NodeHealth health;
  };

  struct StuckPod {
    int pod = 0;  ///< Its position in the snapshot.
    Stuck trouble;
  };

  int nodes = 0;
  int pods = 0;  ///< Pending and Terminating ones included.
  int pending = 0;
  int terminating = 0;
  int movable = 0;  ///< Running, and not held.
  int workloads = 0;
  std::vector<Total> totals;

  Objectives objectives;
  std::vector<Objective> constant;  ///< Those that no plan can change.
  bool relative_prices = false;     ///< No node has a price of its own.

  Grade grade = Grade::healthy;
  std::vector<SickNode> sick_nodes;  ///< Those not graded healthy.
  std::vector<StuckPod> stuck;
  std::vector<Breach> breaches;

  std::map<Hold, int> holds;                                    ///< A pod counts under each of its holds.
  std::map<std::string, std::vector<std::string>> unsupported;  ///< The pods that use each such feature.
  std::vector<Blocker> blockers;
  std::vector<std::string> warnings;  ///< Where the settings and the snapshot do not suit each other.

  Exposure exposure;                 ///< Today's.
  std::vector<std::string> excused;  ///< Pods that `Settings::survive` cannot protect.
};

/// Throws InputError when the snapshot and the settings do not go together.
Inspection inspect(const Snapshot& snapshot, const Settings& settings);

}  // namespace stowage
