#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace stowage {

struct BatchPolicy {
  using Seconds = std::chrono::duration<double>;

  int threshold = 10;       ///< A batch is due when more jobs than this wait,
  Seconds max_wait{2};      ///< or one has waited so long.
  Seconds max_blocked{60};  ///< A blocked job comes back after this long, even if its batch has not finished.
  Seconds starving{300};    ///< A job that has waited so long goes first, and slots are saved up for it.
  int most_merged = 8;      ///< Jobs in one submission.
};

/// Decides when waiting jobs are taken, and which. It reads no clock: each call is told the time, from any
/// origin.
class Batcher {
 public:
  using Id = std::int64_t;
  using Time = BatchPolicy::Seconds;

  explicit Batcher(const BatchPolicy& policy = {}) : policy_(policy) {}

  /// `since` is when it was submitted, also for a job that is tried again.
  void add(Id job, int parallelism, Time since);

  /// The job has finished, or is to be forgotten. When it was the last of its batch, those blocked behind
  /// that come back.
  void finish(Id job);

  /// Whether `take` would weigh any job at this time.
  bool due(Time now) const;

  /// The next batch, which may be empty: the starving jobs by age, and then the others from the lowest
  /// parallelism up while they fit. The rest are blocked. Slots are saved up only for a job that needs at
  /// most `all_slots`.
  std::vector<Id> take(Time now, std::int64_t free_slots, std::int64_t all_slots);

  bool is_blocked(Id job) const;
  std::size_t size() const { return jobs_.size(); }  ///< Waiting or blocked.

 private:
  struct Entry {
    int parallelism = 0;
    Time since;
    std::optional<Time> blocked_at;
    std::int64_t behind = 0;  ///< The batch that blocks it.
  };

  bool waits(const Entry& entry, Time now) const;

  BatchPolicy policy_;
  std::map<Id, Entry> jobs_;
  std::map<Id, std::int64_t> batch_of_;     ///< Of those taken and not finished.
  std::map<std::int64_t, int> unfinished_;  ///< By batch.
  std::int64_t batches_ = 0;
};

}  // namespace stowage
