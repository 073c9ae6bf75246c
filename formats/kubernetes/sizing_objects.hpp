#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "cluster/containers.hpp"
#include "formats/kubernetes/field.hpp"
#include "formats/kubernetes/surroundings.hpp"

// A field that is read here must be in live/snapshot/allow_list.cpp.

namespace stowage {

/// Whether a reader goes into pods' containers, which only right-sizing needs.
enum class Depth { pods, containers };

struct PodContainers {
  PodSizes sizes;
  std::vector<ContainerSeries> oom_kills;
};

PodContainers read_pod_containers(Field object, const std::string& name);

/// Gathers `SizingFacts` from a dump's objects. Of an object's copies, the newest counts.
class SizingObjects {
 public:
  using Age = std::pair<Timestamp, std::uint64_t>;

  void add_pod(const std::string& name, Age age, PodContainers pod);

  /// Takes an object of any kind, stated or not, and says whether it was a LimitRange.
  bool add(Field object);
  void note_list(Field list);

  /// Where records add what they hold.
  SizingFacts& facts() { return facts_; }

  SizingFacts finish(const Surroundings& surroundings) &&;

 private:
  bool is_newest(const std::string& object, Age age);

  SizingFacts facts_;
  SizingFacts::ByName<Age> ages_;
  SizingFacts::ByName<std::pair<std::string, std::vector<UtilizationTarget>>> autoscalers_;
  SizingFacts::ByName<std::pair<std::string, std::vector<SizeRange>>> ranges_;
};

}  // namespace stowage
