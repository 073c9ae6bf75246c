#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/grade.hpp"
#include "cluster/job.hpp"
#include "cluster/plan.hpp"

// Which of several clusters a job goes to. docs/fleet.md describes it.

namespace stowage {

struct DispatchPolicy {
  enum class Strategy { most_room, lowest_load, even_spread };
  static constexpr std::array<std::string_view, 3> strategy_names = {"most-room", "lowest-load",
                                                                     "even-spread"};

  Strategy strategy = Strategy::most_room;
  double buffer = 0;  ///< The share of a cluster, in each resource that a job asks for, that must stay free.
  double max_load = 1;  ///< Of its cpu and of its memory, with the job.
  std::uint64_t seed = 1;
};

struct ClusterInput {
  std::string name;
  Snapshot snapshot;
  Settings settings;

  /// Its chosen plan. A stale one is reported, and left out if it shares no node.
  std::optional<Plan> guide;

  Labels labels;  ///< Beside those that all its nodes have.
};

struct ClusterStanding {
  std::string name;
  Grade grade = Grade::healthy;
  std::string unavailable;  ///< Why it gets no work, beside being fatal.
  std::string region;
  int nodes = 0;
  double health = 1;  ///< The mean of its nodes'.
  double load = 0;    ///< Of the busier of cpu and memory, at its peak, with what is booked.
  double room = 0;    ///< The free share of the scarcer of the two, on nodes that take pods.
  Resources free;
  std::vector<std::string> warnings;
};

class Member;

/// A cluster, compiled for quick decisions. That takes as long as `inspect` and touches nothing shared, so a
/// service can do it outside its lock.
class PreparedCluster {
 public:
  /// Throws InputError.
  explicit PreparedCluster(ClusterInput input);
  PreparedCluster(PreparedCluster&& other) noexcept;
  PreparedCluster& operator=(PreparedCluster&& other) noexcept;
  ~PreparedCluster();

  /// Books the pods that an allotment's plan creates, but for as many as the snapshot already has on nodes.
  void book(const Plan& plan);

  ClusterStanding standing() const;

 private:
  friend class Fleet;
  std::unique_ptr<Member> member_;
};

/// A cluster's part of a job.
struct Allotment {
  std::string cluster;
  int replicas = 0;  ///< With those that exist.
  int existing = 0;

  /// Creates the new ones and names their nodes, under the cluster's settings. It has no objectives.
  Plan plan;
};

/// Why a cluster was dropped, or else what it scored.
struct ClusterVerdict {
  std::string cluster;
  std::string filter;  ///< "health", "topology", "queue", "capacity" or "load". Empty when it passed.
  std::string reason;
  double score = 0;  ///< The replicas that would still fit, the load, or the group's replicas in its domain.
};

struct Decision {
  std::vector<Allotment> allotments;
  int waiting = 0;                       ///< All the new replicas, or none.
  std::vector<ClusterVerdict> verdicts;  ///< By the clusters' names.
};

/// One thread at a time may use it.
class Fleet {
 public:
  explicit Fleet(const DispatchPolicy& policy = {}) : policy_(policy) {}

  /// Adds a cluster, or replaces the one of that name with all that was booked on it.
  void put(PreparedCluster cluster);
  void remove(const std::string& name) { clusters_.erase(name); }

  /// With a reason, the cluster gets no work until it is put again or the reason is made empty.
  void set_unavailable(const std::string& name, const std::string& reason);

  /// Filters, scores and books. Replicas that exist or are booked count towards the job's, and none is taken
  /// away.
  Decision dispatch(const Job& job);

  /// Whether some cluster runs the job's workload already, or has a rule or a forecast for it. Under another
  /// name, as when merged, it would escape those.
  bool knows(const Job& job) const;

  /// The clusters that pass the filters of health and topology, skew apart.
  std::vector<std::string> within_reach(const Job& job) const;

  /// At most how many replicas of the job those have room for.
  std::int64_t room_for(const Job& job);

  /// Plans that have been booked, by their cluster.
  using Bookings = std::map<std::string, std::vector<const Plan*>>;

  /// For each job, false if it would not fit even once the pods that those plans create had ended.
  std::vector<bool> may_fit_after(const Bookings& ending, std::span<const Job* const> jobs) const;

  /// The best first: by grade, then room, then load.
  std::vector<ClusterStanding> standings() const;

 private:
  DispatchPolicy policy_;
  std::map<std::string, PreparedCluster> clusters_;
};

}  // namespace stowage
