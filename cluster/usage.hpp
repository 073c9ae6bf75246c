#pragma once

#include <string>
#include <vector>

#include "cluster/pod.hpp"

namespace stowage {

struct UsageSample {
  Timestamp time = 0;
  double amount = 0;  ///< In the units of an Amount, but not rounded.

  bool operator==(const UsageSample&) const = default;
};

/// What a series measures, as its source names it.
struct Subject {
  enum class Kind {
    any,       ///< A pod, or failing that a workload, or failing that a node.
    pod,       ///< It may be gone from the cluster.
    workload,  ///< One replica.
    replicas,  ///< The sum over a workload's replicas.
    node
  };

  Kind kind = Kind::any;
  std::string name;      ///< With "namespace/" in front where the source gives one.
  std::string workload;  ///< A pod's, where the source gives one. It places a pod that is gone.

  auto operator<=>(const Subject&) const = default;
};

/// The measured use of one resource. A time without a sample is unknown, and never zero.
struct Series {
  Subject subject;
  std::string resource;
  std::vector<UsageSample> samples;  ///< At least one. Their times rise strictly.
  std::string file;                  ///< For messages.

  bool operator==(const Series&) const = default;
};

using Usage = std::vector<Series>;

}  // namespace stowage
