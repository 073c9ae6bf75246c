#pragma once

#include <bit>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cluster/snapshot.hpp"
#include "cluster/usage.hpp"
#include "service/records.hpp"

namespace stowage::service {

/// What a pod asks for, in cores, with memory and GPUs counted at the default prices.
double size_of(const Pod& pod);

/// The busiest hour ahead.
struct Peak {
  std::map<std::string, int> replicas;  ///< By family, of those that will have more than now.
  int more = 0;                         ///< Replicas, in all.
  double size = 0;                      ///< Of those.
  Time time{};
};

/// The most replicas that each family had in each hour of the last week. Jobs are left out.
struct ReplicaHistory {
  using Changes = std::vector<std::pair<std::int64_t, int>>;  ///< From which hour since 1970 on, how many.

  std::map<std::string, Changes> families;
  std::int64_t last_hour = 0;
  std::uint32_t hours_seen = 0;  ///< A bit for each hour of the day.

  void record(const Snapshot& snapshot, Time now);

  /// Fills in the hours before a family's first record, by counting its pods that have cpu usage.
  void learn_from(const Usage& usage, const Snapshot& snapshot);

  /// An hour is expected to be as it was a day before. For a family that has grown again within the week, it
  /// is also expected to be no lower than a week before, so that a weekend does not pass for a decline.
  Peak peak(const Snapshot& snapshot, Time now, Seconds ahead) const;

  /// A process that looks only at night never does.
  bool knows_a_day() const { return std::popcount(hours_seen) >= 20; }
};

}  // namespace stowage::service
