#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

namespace stowage {

/// A count of work. One unit is about one trial move.
using Work = std::int64_t;

using Clock = std::chrono::steady_clock;

/// How long a search may go on. With neither a deadline nor a stop, its result does not depend on the clock.
struct Effort {
  Work work = 0;
  std::optional<Clock::time_point> deadline;
  const std::atomic<bool>* stop = nullptr;  ///< When it turns true, the search winds up at once.
};

/// Whether an effort's deadline has passed or its stop is set.
inline bool reached(const Effort& limit) {
  return (limit.stop != nullptr && limit.stop->load()) || (limit.deadline && Clock::now() >= *limit.deadline);
}

/// Follows the spending of an effort.
class Meter {
 public:
  /// `counter` is the running count of work, and must outlive the meter.
  Meter(const Effort& effort, const Work& counter)
      : effort_(effort), counter_(&counter), start_(counter), polled_at_(counter - poll_interval) {
    if (effort.deadline) began_ = Clock::now();
  }

  /// From 0 to 1: the share of the work or of the time that is gone, whichever is more.
  double progress() {
    if (*counter_ - polled_at_ >= poll_interval) poll();
    if (effort_.work <= 0) return 1;
    return std::min(1.0, std::max(by_clock_, static_cast<double>(*counter_ - start_) /
                                                 static_cast<double>(effort_.work)));
  }

  bool spent() { return progress() >= 1; }

  Work used() const { return *counter_ - start_; }

  const Effort& effort() const { return effort_; }

  /// A meter for a share of what is left.
  Meter share(double share) const {
    Effort part = effort_;
    part.work = static_cast<Work>(static_cast<double>(effort_.work - used()) * share);
    if (effort_.deadline) {
      const Clock::time_point now = Clock::now();
      part.deadline = now + std::chrono::duration_cast<Clock::duration>((*effort_.deadline - now) * share);
    }
    return {part, *counter_};
  }

  /// A meter for so much work, which may overrun this one's work but not its time.
  Meter errand(Work work) const { return {{work, effort_.deadline, effort_.stop}, *counter_}; }

 private:
  static constexpr Work poll_interval = 4096;

  void poll() {
    polled_at_ = *counter_;
    if (effort_.stop != nullptr && effort_.stop->load(std::memory_order_relaxed)) {
      by_clock_ = 1;
    } else if (effort_.deadline) {
      const Clock::time_point now = Clock::now();
      by_clock_ = now >= *effort_.deadline
                      ? 1
                      : std::chrono::duration<double>(now - began_) / (*effort_.deadline - began_);
    }
  }

  Effort effort_;
  const Work* counter_;
  Work start_;
  Work polled_at_;
  Clock::time_point began_;
  double by_clock_ = 0;
};

}  // namespace stowage
