#pragma once

#include "cluster/grade.hpp"
#include "cluster/settings.hpp"
#include "service/loop/replica_history.hpp"

namespace stowage::service {

/// A cluster's grade, by the nodes that are in service. One that is cordoned, being removed or has no pods
/// yet is left out, since nodes that come and go are not Ready for a while.
struct Condition {
  Condition(const Snapshot& snapshot, const Settings& settings);

  Grade grade = Grade::healthy;
  std::vector<std::string> sick_nodes;
  std::vector<std::string> fatal_nodes;  ///< Of those.
  std::vector<bool> is_fatal;            ///< By node, whether in service or not.
  bool is_mostly_fatal = false;
};

/// What a loop has seen of its cluster over time, which no one snapshot shows.
struct Sightings {
  ReplicaHistory replicas;
  std::map<std::string, Time> nodes;      ///< Since when each is there. 0 for those of the first look.
  std::map<std::string, Time> pending;    ///< Since when each Pending pod is.
  std::map<std::string, Time> sick;       ///< The same for nodes in service that are not healthy.
  std::map<std::int64_t, double> prices;  ///< The highest of each of the last days, counted from 1970.

  Grade usual_grade = Grade::healthy;  ///< That of the first look, or a better one, or one that lasted a day.
  std::optional<Time> worse_since;

  void record(const Snapshot& snapshot, const Condition& condition, double price, Time now);

  /// The highest price in the week before today, or else that of the first look.
  double usual_price(Time now) const;
  void accept(double price, Time now);

  /// Takes the grade as it is for the usual one.
  void accept(Grade grade) {
    usual_grade = grade;
    worse_since.reset();
  }
};

}  // namespace stowage::service
