#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "cluster/containers.hpp"
#include "formats/usage/window.hpp"

namespace stowage {

/// The most samples of all inputs together. Each takes 16 bytes.
inline constexpr std::size_t max_usage_samples = 1'000'000'000;

/// A series as a file has it, which may be only part of its subject's usage.
struct Part {
  Subject subject;
  std::string name;  ///< A container, or a core and its mode. Empty for the whole subject.
};

/// Gathers series in any order, and makes one of those that have the same subject and resource.
class Collector {
 public:
  Collector() = default;

  /// Drops what is outside any `window` as it goes.
  explicit Collector(std::optional<UsageWindow> window) : trimmer_(window) {}

  /// For a reader that gathers long series by itself before it adds them.
  WindowTrimmer& trimmer() { return trimmer_; }

  /// A `counter` has the total so far, in an Amount's units times seconds, and is turned into its rate.
  void add(const Part& part, const std::string& resource, const std::string& file,
           std::vector<UsageSample> samples, bool counter);

  /// Those added so far.
  std::size_t samples() const { return samples_; }

  /// The time of the last of them. 0 when there is none.
  Timestamp latest() const { return latest_; }

  /// At each time a subject has the sum of its parts, or its own series where that is more. Of two samples of
  /// one part at one time, the higher counts. Any `containers` gets a copy of the parts of pods and
  /// workloads.
  Usage finish(std::vector<std::string>& warnings, std::vector<ContainerSeries>* containers = nullptr) &&;

 private:
  struct Parts {
    std::string file;
    std::map<std::string, std::vector<UsageSample>> by_name;
  };

  void trim();

  WindowTrimmer trimmer_;
  std::map<std::pair<Subject, std::string>, Parts> subjects_;
  std::size_t samples_ = 0;
  Timestamp latest_ = 0;
};

/// A counter's rates. Each has the later time of its two samples, so that none tells of what came after it.
std::vector<UsageSample> rates_of(std::vector<UsageSample> totals);

/// Whether there are many samples, and nearly all of them rise while none falls.
bool looks_like_counter(std::span<const UsageSample> samples);

}  // namespace stowage
