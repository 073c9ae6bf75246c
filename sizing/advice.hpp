#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/containers.hpp"
#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "statistics/sizing/size_estimate.hpp"

// What each container should request. docs/rightsizing.md gives the rules.

namespace stowage {

/// In the order of `sized_resources`.
template <typename Value>
using BySizedResource = std::array<Value, sized_resources.size()>;

inline constexpr std::size_t cpu_place = 0;
inline constexpr std::size_t memory_place = 1;

/// What each resource's risk is a share of.
inline constexpr BySizedResource<std::string_view> risk_bases = {"time", "days"};

struct SizingPolicy {
  BySizedResource<double> risk{0.05, 0.10};  ///< As in a SizeQuestion.
  double least_days = 2;                     ///< Of history.
  double least_change = 0.10;                ///< A share of today's request.
  Amount least_memory = Amount{32} << 20;
  bool whole_cpus = false;
  bool may_change_qos = false;
  std::optional<int> top;  ///< Only so many workloads change, those that save most.
};

/// All but the first two leave the request as it is.
enum class SizeVerdict {
  lower,
  raise,
  close_enough,
  no_usage,
  not_by_container,
  short_history,
  init_container,
  throttled,
  oom_kill,
  unhealthy,
  hpa,
  vpa,
  pod_level,
  replicas_differ,
  qos,
  limit_range,
  quota,
  no_node_fits,
  not_in_top
};

inline constexpr auto size_verdict_names = std::to_array<std::string_view>(
    {"lower", "raise", "close-enough", "no-usage", "not-by-container", "short-history", "init-container",
     "throttled", "oom-kill", "unhealthy", "hpa", "vpa", "pod-level", "replicas-differ", "qos", "limit-range",
     "quota", "no-node-fits", "not-in-top"});

inline std::string_view name_of(SizeVerdict verdict) {
  return size_verdict_names.at(static_cast<std::size_t>(verdict));
}

/// For one resource of one container. An amount of 0 stands for none.
struct RequestAdvice {
  Amount today = 0;
  Amount today_limit = 0;
  Amount advised = 0;
  Amount limit = 0;   ///< Never under today's.
  Amount wanted = 0;  ///< What the evidence calls for, whether or not it is advised.
  SizeVerdict verdict = SizeVerdict::no_usage;
  std::string note;
  SizeEstimate evidence;

  bool changes() const { return advised != today; }

  /// Takes back any change.
  void hold(SizeVerdict why, std::string detail);
};

struct ContainerAdvice {
  std::string name;
  Container::Role role = Container::Role::main;
  BySizedResource<RequestAdvice> requests;

  std::optional<Timestamp> oom_killed;  ///< The last time.
  double oom_size = 0;                  ///< The most memory at which it was killed.
  bool oom_size_is_a_guess = false;     ///< It is the last usage that was measured.
  double throttled = 0;                 ///< The share of its samples in which it was, heavily.

  bool has_usage() const {
    return requests[cpu_place].evidence.hours > 0 || requests[memory_place].evidence.hours > 0;
  }
  bool changes() const { return requests[cpu_place].changes() || requests[memory_place].changes(); }
};

/// For a workload, a pod with no owner, or a VM.
struct WorkloadAdvice {
  std::string name;                        ///< As an AssumedSize has it.
  std::vector<int> pods;                   ///< Positions in the snapshot. None is Terminating.
  PodSizes today;                          ///< Of the first.
  const PodTemplate* made_from = nullptr;  ///< In the facts. Null when unknown.
  std::string difference;  ///< How its pods differ from each other or from that. Empty when they do not.
  std::vector<ContainerAdvice> containers;  ///< One for each of `today`.
  double saving = 0;                        ///< An estimate, for an hour.

  PodSizes advised() const;
  bool changes() const;
};

struct SizingAdvice {
  std::vector<WorkloadAdvice> workloads;  ///< Those with usage: first those that change, by their saving.
  int unmeasured = 0;                     ///< The other workloads.
  BySizedResource<Caution> caution;
  std::vector<std::string> warnings;
};

/// `usage` is by pod, and `facts` has it by container where the input does. The result is the same on any
/// number of threads.
SizingAdvice advise_sizes(const Snapshot& snapshot, const Settings& settings, const Usage& usage,
                          const SizingFacts& facts, const SizingPolicy& policy);

/// The cpu and memory that the scheduler counts for such a pod.
Resources requests_of(const PodSizes& pod);

}  // namespace stowage
