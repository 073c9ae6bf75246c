#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "apps/cli/command.hpp"
#include "apps/text/progress.hpp"
#include "optimizer/optimize.hpp"

// What every subcommand that searches for a front takes.

namespace stowage {

/// A subcommand's `own` options, then the shared ones.
std::vector<Option> with_search_options(std::vector<Option> own);

class SearchOptions {
 public:
  explicit SearchOptions(const Arguments& arguments);

  int threads() const { return threads_; }
  Settings applied_to(Settings settings) const;

  /// For a command that began at `start`. Progress and warnings go to `display`, which must outlive the
  /// result.
  RunControl control(std::chrono::steady_clock::time_point start, const Snapshot& snapshot,
                     ProgressDisplay& display) const;

 private:
  std::optional<std::chrono::duration<double>> limit_;
  std::optional<int> evaluations_;
  std::optional<std::uint64_t> seed_;
  int threads_;
};

/// The weights of the value of --strategy. Throws InputError when it is not known.
Objectives strategy_named(const std::string& strategy, const Settings& settings);

}  // namespace stowage
