#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/resources.hpp"
#include "cluster/selector.hpp"
#include "cluster/taint.hpp"

namespace stowage {

/// How urgent an alert is. P0 is the worst.
enum class Severity { p0, p1, p2 };

struct Alert {
  std::string name;
  Severity severity = Severity::p2;

  bool operator==(const Alert&) const = default;
};

struct Node {
  std::string name;
  std::string cluster;        ///< A CSV file's `cluster` column. Empty otherwise.
  std::string zone;           ///< Empty when unknown.
  std::string pool;           ///< Empty when unknown.
  std::string instance_type;  ///< Empty when unknown.
  Labels labels;
  std::vector<Taint> taints;
  Resources allocatable;
  std::optional<double> price;  ///< Per hour.

  bool ready = true;
  bool cordoned = false;
  bool control_plane = false;        ///< Never released.
  bool scale_down_disabled = false;  ///< Never released, but its pods may move.
  bool do_not_disrupt = false;       ///< Never released, and its pods stay.
  bool being_removed = false;        ///< Another tool is removing it, so it takes no pod.

  std::vector<std::string> problems;         ///< Conditions other than Ready that report trouble.
  std::map<std::string, int> volume_limits;  ///< The most volumes that it attaches, by CSI driver.
  std::map<std::string, double> signals;     ///< Measured inputs of the health model.
  std::vector<Alert> alerts;
  std::vector<std::string> addresses;  ///< IP addresses and host names, by which monitoring may know it.

  /// Stands for a service that runs pods. It has no price and no room, and is never released.
  bool is_virtual = false;
  std::vector<std::string> local_volumes;  ///< Those whose data it holds, for which it is never released.

  // What other nodes have, or pods need, and this one lacks. Sorted.
  std::vector<std::string> missing_drivers;   ///< CSI drivers.
  std::vector<std::string> missing_features;  ///< Declared features.

  // What its kubelet reports, where no label says so.
  std::string os;
  std::string architecture;

  /// Set for a node that is absent: a plan could add it, and it would then be like the node of this name.
  std::string like;

  bool operator==(const Node&) const = default;
};

}  // namespace stowage
