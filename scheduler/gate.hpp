#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "cluster/creation.hpp"
#include "models/queues/tenancy.hpp"
#include "scheduler/place.hpp"

namespace stowage {

/// What a job comes to on one cluster.
struct Admission {
  Creation creation;
  JobResult result;  ///< With nothing placed yet.
};

/// Whether its pods will have the names that a plan gives them.
inline bool has_real_names(const Job& job) {
  return job.kind == Job::Kind::stateful_set || job.kind == Job::Kind::pod;
}

/// Turns jobs into pods of one cluster, or refuses them.
class Gate {
 public:
  /// Both must outlive it.
  Gate(const Snapshot& snapshot, const Settings& settings);

  /// All but the replicas' names.
  Admission consider(const Job& job, std::vector<std::string>& warnings) const;

  /// Gives the new replicas names that are free, or refuses the job. They stay free until they are taken.
  void name_replicas(const Job& job, Admission& admission) const;

  /// False when the name is not free.
  bool take_name(const std::string& name);

  /// Of the snapshot's live pods with the same owner.
  int replicas_of(const Pod& pod) const { return static_cast<int>(siblings_of(pod).size()); }
  std::multiset<std::string> nodes_of(const Pod& pod) const;

 private:
  std::span<const Pod* const> siblings_of(const Pod& pod) const;
  std::string as_supplied(const std::string& resource) const;
  Pod replica_of(const Job& job) const;
  void count_existing(const Job& job, Admission& admission, std::vector<std::string>& warnings) const;
  std::string refusal_of(const Job& job, const Tenant& tenant) const;
  std::string clash_with_existing(const Job& job, const Admission& admission, const Tenant& tenant) const;

  const Snapshot& snapshot_;
  const Settings& settings_;
  Tenancy tenancy_;
  std::set<std::string_view, std::less<>> supplied_;
  std::unordered_map<std::string, std::vector<const Pod*>> by_owner_;
  std::unordered_set<std::string> taken_;
};

}  // namespace stowage
