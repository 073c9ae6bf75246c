#include "optimizer/schedule.hpp"

#include <algorithm>
#include <limits>

#include "optimizer/pareto_search.hpp"

namespace stowage {
namespace {

/// More samples than this slow the surrogates down for little gain.
constexpr int most_evaluations_in_time = 200;

double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

}  // namespace

Schedule::Schedule(const Problem& problem, const WorkBudget& budget,
                   std::optional<Clock::time_point> deadline, int workers)
    : end_(deadline),
      deadline_(deadline),
      workers_(workers),
      fills_time_(deadline && problem.settings().search.evaluations == 0),
      budget_(budget) {}

/// From now until a share of the whole time has passed.
double Schedule::seconds_until(double share) const {
  return share * seconds_between(start_, *deadline_) - seconds_between(start_, Clock::now());
}

void Schedule::keep_back(double seconds) {
  if (!end_) return;
  const auto wanted = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  deadline_ = *end_ - std::min(wanted, (*end_ - start_) / 2);
}

std::optional<Clock::time_point> Schedule::last_call() const {
  if (!deadline_) return std::nullopt;
  return *deadline_ -
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1.2 * wrap_up_seconds_));
}

bool Schedule::out_of_time() const { return deadline_ && Clock::now() >= *last_call(); }

int Schedule::policies_next(Batches history) const {
  const int evaluated = history.back().evaluations;
  if (fills_time_ && evaluated > 1 && seconds_until(policy_share()) <= 0) return 0;
  const bool has_more_to_try = fills_time_ && budget_.policy_work < budget_.most_work / 10;
  if (budget_.may_stall && !has_more_to_try && has_stalled(history)) return 0;
  const int most = has_more_to_try ? most_evaluations_in_time : budget_.evaluations;
  return std::clamp(most - evaluated, 0, budget_.batch_size());
}

/// It is the hardest plan to find, and the one that operators look at first.
void Schedule::pace_cheapest(Task& task) const {
  task.work *= 4;
  // On a large cluster it needs most of a short limit. A long one has room for much else.
  if (deadline_) task.seconds = std::max(std::min(0.6 * seconds_until(1), 3 + 0.05 * seconds_until(1)), 1e-3);
}

void Schedule::pace_baselines(std::span<Task> tasks) const {
  for (Task& task : tasks) {
    // Replacing nodes goes round and round, and on a large cluster would take longer than the search.
    task.work = budget_.buys ? 100 * budget_.policy_work + 10'000'000 : std::numeric_limits<Work>::max();
    if (deadline_)
      task.seconds = std::max(seconds_until(1) * (task.kind == Task::Kind::karpenter ? 0.2 : 0.05), 1e-3);
  }
}

void Schedule::pace_policies(std::span<Task> tasks, int evaluated) const {
  if (!deadline_) return;
  // A policy needs some time of its own to be worth ordering, so when time is short there are fewer policies.
  const int left = std::max<int>(budget_.evaluations - evaluated, static_cast<int>(tasks.size()));
  const double even =
      seconds_until(fills_time_ ? policy_share() : 0.8) * std::min(workers_, budget_.batch_size()) / left -
      wrap_up_seconds_;
  const double seconds = std::max({even, 2 * wrap_up_seconds_, seconds_between(start_, *deadline_) / 100});
  for (Task& task : tasks) {
    task.seconds = std::max(seconds, 1e-3);
    if (fills_time_) task.work *= 4;
  }
}

bool Schedule::another_round(int rounds, int rounds_in_vain) const {
  if (!fills_time_) return rounds < closing_rounds();
  return rounds_in_vain < 4 && seconds_until(1) > 3 * wrap_up_seconds_ + 0.01;
}

void Schedule::pace_round(std::span<Task> tasks, std::optional<int> rounds) const {
  double shares = 0;
  for (const Task& task : tasks) shares += static_cast<double>(task.work);
  // A focus is best served by one long cooling, so there the last round has most of the time.
  const int left = std::max(closing_rounds() - rounds.value_or(-1), 1);
  const double of_the_rest = !rounds || (budget_.focused && left > 1) ? 0.06 : 1.0 / left;
  const double unit = static_cast<double>(budget_.policy_work) / one_policy *
                      (budget_.focused && left == 1 ? 32 : 1) * (fills_time_ ? 4 : 1);
  for (Task& task : tasks) {
    const double share = static_cast<double>(task.work) / shares;
    task.work = fills_time_ && rounds
                    ? budget_.most_work
                    : static_cast<Work>(std::min(static_cast<double>(task.work) * unit, 1e17));
    if (!deadline_) continue;
    const double seconds = seconds_until(1) * of_the_rest * std::min(1.0, share * workers_);
    task.seconds = std::max({seconds - wrap_up_seconds_, 2 * wrap_up_seconds_, 1e-3});
  }
}

double Schedule::share_done(int evaluated, int rounds) const {
  const double by_count =
      std::max(policy_share() * evaluated / budget_.evaluations,
               rounds < 2 ? 0 : policy_share() + (1 - policy_share()) * rounds / closing_rounds());
  const double by_clock =
      deadline_ ? seconds_between(start_, Clock::now()) / seconds_between(start_, *deadline_) : 0;
  return std::clamp(fills_time_ ? by_clock : std::max(by_count, by_clock), 0.0, 1.0);
}

}  // namespace stowage
