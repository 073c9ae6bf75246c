#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "statistics/forecast/lineage.hpp"
#include "statistics/forecast/timeline.hpp"

namespace stowage {

/// A series that tells of one replica of a family.
struct Witness {
  static constexpr int no_pod = -1;

  const Series* series = nullptr;
  int pod = no_pod;  ///< Its pod, if that is in the snapshot.
  double scale = 1;  ///< Turns the series' amounts into one replica's.
};

/// The series of one resource, by what they are about.
struct History {
  std::string resource;                         ///< As the nodes spell it.
  std::vector<std::vector<Witness>> by_family;  ///< Each sorted by pod.
  std::vector<std::vector<const Series*>> by_node;
};

/// A history for each resource that has a series about the cluster. They point into `usage`. Warns of the
/// series that are left out. Throws InputError for one so far above any node that its unit must be wrong.
std::vector<History> attach(const Snapshot& snapshot, const Lineage& lineage, const Usage& usage,
                            std::vector<std::string>& warnings);

/// The pod's own among its family's witnesses.
std::span<const Witness> witnesses_of(std::span<const Witness> family, int pod);

/// Calls `visit` with each of `pods` and what it used. Where a pod has no sample, one of the family's other
/// series stands in for it: first those of replaced pods, and a different one for each replica while they
/// last.
void trace_replicas(std::span<const int> pods, std::span<const Witness> witnesses, const Timeline& timeline,
                    const std::function<void(int pod, Trace&)>& visit);

}  // namespace stowage
