#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"

namespace stowage {

/// The pods that share a history: a Deployment's across its ReplicaSets, a CronJob's across its Jobs, those
/// of any other workload, or one pod without an owner.
struct Family {
  std::string name;       ///< Such as "shop/Deployment/web".
  std::vector<int> pods;  ///< Positions in the snapshot, rising.
};

/// Finds what a series is about, among a snapshot's pods, families and nodes.
class Lineage {
 public:
  struct Match {
    enum class Kind { none, ambiguous, pod, former_pod, family, node };

    Kind kind = Kind::none;
    int index = 0;  ///< Of the pod or the node. For a former pod, of its family.

    bool operator==(const Match&) const = default;
  };

  explicit Lineage(const Snapshot& snapshot);

  const std::vector<Family>& families() const { return families_; }
  int family_of(int pod) const { return family_of_[pod]; }

  /// A name may lack its namespace or differ in letter case, as long as it fits one thing only.
  Match find(const Subject& subject) const;

 private:
  class Names {
   public:
    void add(const std::string& name, Match match);
    Match find(std::string_view name) const;

   private:
    std::unordered_map<std::string, Match> exact_;
    std::unordered_map<std::string, Match> loose_;
  };

  void name_family(const Pod& pod, int family);
  Match find_former_pod(std::string_view name) const;
  Match find_node(std::string_view name) const;

  std::vector<Family> families_;
  std::vector<int> family_of_;
  Names pods_;
  Names workloads_;
  Names stems_;        ///< What a controller puts before the suffix of its pods' names.
  Names grand_stems_;  ///< The same for Deployments and CronJobs, whose pods have two suffixes.
  Names nodes_;
};

}  // namespace stowage
