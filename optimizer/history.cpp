#include "optimizer/history.hpp"

#include <algorithm>

namespace stowage {
namespace {

/// The entries of the duties and the baselines.
constexpr std::size_t opening = 2;

/// How many entries at the end are rounds, or are not.
int run_at_end(Batches history, bool of_rounds) {
  std::size_t end = history.size();
  while (end > opening && (history[end - 1].evaluations == history[end - 2].evaluations) == of_rounds) --end;
  return static_cast<int>(history.size() - end);
}

}  // namespace

int rounds_since_policies(Batches history) { return run_at_end(history, true); }

int batches_since_round(Batches history) { return run_at_end(history, false); }

bool has_stalled(Batches history) {
  constexpr int window = 16;
  constexpr double least_gain = 0.004;
  const auto& [evaluations, hypervolume] = history[history.size() - 1 - rounds_since_policies(history)];
  const auto then =
      std::ranges::upper_bound(history, evaluations - window, {}, &RunSummary::Progress::evaluations);
  return then - history.begin() >= std::ptrdiff_t{opening} &&
         hypervolume <= (then - 1)->hypervolume * (1 + least_gain);
}

}  // namespace stowage
