#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/usage.hpp"

// What right-sizing needs of a cluster and planning does not. It is read only when asked for.

namespace stowage {

inline constexpr std::array<const char*, 2> sized_resources = {"cpu", "memory"};

struct Container {
  enum class Role { init, sidecar, main };

  std::string name;
  Role role = Role::main;
  Resources requests;  ///< Of cpu and memory, without zeros.
  Resources limits;

  bool operator==(const Container&) const = default;
};

enum class QosClass { best_effort, burstable, guaranteed };

struct PodSizes {
  std::vector<Container> containers;  ///< In the order in which they start.
  Resources overhead;
  bool has_own_resources = false;  ///< The pod states them as a whole, beside its containers'.
  bool resizing = false;
  bool sized_by_vpa = false;
  bool met_limit_range = false;  ///< One gave it defaults.

  /// What the pod needs at once, of its containers' `requests` or `limits`. The overhead is left out.
  Amount total(Resources Container::* which, std::string_view resource) const;
  QosClass qos_class() const;
  bool operator==(const PodSizes&) const = default;
};

/// A series of one container.
struct ContainerSeries {
  std::string container;
  Series series;
};

/// A HorizontalPodAutoscaler's target that is a share of a request.
struct UtilizationTarget {
  std::string autoscaler;
  std::string resource;
  std::string container;  ///< Empty for the whole pod.
  int percent = 0;        ///< 0 when unknown.
};

/// One entry of a LimitRange.
struct SizeRange {
  std::string name;
  bool of_pod = false;  ///< Otherwise it bounds each container.
  Resources least;
  Resources most;
  std::map<std::string, double, std::less<>> most_ratio;  ///< Of a limit to its request.
};

/// What a workload makes its next pod from.
struct PodTemplate {
  std::vector<Container> containers;
  std::string owner;  ///< What controls the workload itself, as "Prometheus main". May be empty.
};

struct SizingFacts {
  template <typename Value>
  using ByName = std::map<std::string, Value, std::less<>>;

  ByName<PodSizes> pods;
  ByName<PodTemplate> templates;                   ///< By "shop/ReplicaSet/web-5d9".
  ByName<std::vector<UtilizationTarget>> targets;  ///< By "shop/Deployment/web".
  ByName<std::vector<SizeRange>> ranges;           ///< By namespace.
  bool lists_ranges = false;     ///< The input has a LimitRange, or says that there is none.
  ByName<Resources> quota_room;  ///< By namespace, and as in "limits.cpu".

  std::vector<ContainerSeries> usage;
  std::vector<ContainerSeries> oom_kills;   ///< Each amount is the memory limit then, or 0 when unknown.
  std::vector<ContainerSeries> throttling;  ///< In thousandths of the scheduling periods.
};

}  // namespace stowage
