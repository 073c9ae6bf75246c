// How the executor pursues an approved outcome: it plans again whenever the plan gives out.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/executor.hpp"

namespace stowage {
namespace {

/// Of workloads that cannot be moved. More suggest that the trouble is the cluster's.
constexpr int most_setbacks = 3;

/// Plans in a row that may be outdated before they begin, however short the time to wait.
constexpr int least_fruitless_plans = 5;

constexpr Seconds between_plans{2};

}  // namespace

/// Our cordons may be what leaves a new pod without a node.
bool Executor::keeps_a_pod_waiting() const {
  return std::ranges::any_of(pods_.all(), [&](const auto& each) {
    const PodView& pod = each.second;
    return pod.alive() && !pod.unschedulable.empty() && !pending_at_first_.contains(pod.uid);
  });
}

/// A node that is left out stays closed only while it is waited for.
void Executor::adjust_cordons() {
  const bool starves = keeps_a_pod_waiting();
  for (const Blocker& blocker : repair_->left()) {
    if (repair_->awaited().contains(blocker.node) && !starves) {
      cordon_once(blocker.node);
    } else {
      reopen(blocker.node);
    }
  }
  cordon_finished_nodes();
}

void Executor::plan_again() {
  look();
  const Plan plan = repair_->plan_again(state_.snapshot, settings_, progress_, next_wave_);
  nominees_.clear();
  std::erase_if(report_.released,
                [&](const std::string& node) { return std::ranges::count(plan.release, node) == 0; });
  record(next_wave_);
  if (steering_ == nullptr) pass_over_what_needs_steering();
  mark_needed_nodes();
  adjust_cordons();
  std::ptrdiff_t moves = 0;
  for (const Wave& wave : plan.waves) moves += std::ssize(wave);
  if (moves == 0) return;
  ++report_.repairs;
  const std::vector<std::string>& down = plan.notes.outages;
  report_.outages.insert(report_.outages.end(), down.begin(), down.end());
  make_sorted_set(report_.outages);
  say(fmt::format("Planned again: {} in {}, to release {} of {}{}", counted(moves, "move"),
                  counted(std::ssize(plan.waves), "wave"), plan.release.size(),
                  counted(std::ssize(repair_->nodes()), "node"),
                  down.empty() ? "" : ". It takes down " + some_of(down)));
}

/// False when there is nothing to wait for, or no time.
bool Executor::await_blockers() {
  const std::set<std::string>& awaited = repair_->awaited();
  if (awaited.empty() || waited_ >= options_.repair_wait) return false;
  for (const Blocker& blocker : repair_->left()) {
    if (!awaited.contains(blocker.node) || !announced_nodes_.insert(blocker.node).second) continue;
    say(fmt::format("Waiting to empty {}: {}{}", blocker.node, blocker.reason,
                    blocker.pod.empty() ? "" : " (" + blocker.pod + ")"));
  }
  pause(between_plans);
  return true;
}

/// Throws where the apply must stop instead.
void Executor::go_on_despite(const Setback& setback) {
  const int before = repair_->setbacks();
  repair_->give_up_on(setback.reasons);
  if (canaries_due_ > 0 || repair_->setbacks() == before) throw Setback(setback);
  if (repair_->setbacks() > most_setbacks)
    throw Halt(fmt::format("more than {} workloads could not be moved; for the last, {}", most_setbacks,
                           setback.what()));
  say(fmt::format("Planning again without a workload, as {}", setback.what()));
}

void Executor::pursue_outcome() {
  int fruitless = 0;
  Moment start = now();
  // What keeps the nodes that are left must be known from a plan made after the last move.
  for (bool is_latest = false;; is_latest = true, plan_again()) {
    const int wave_before = next_wave_;
    try {
      carry_out(next_wave_);
      if (repair_->left().empty()) return;
      if (is_latest && next_wave_ == wave_before && !await_blockers()) return;
    } catch (const Outdated& outdated) {
      fruitless = next_wave_ == wave_before ? fruitless + 1 : 0;
      if (fruitless > least_fruitless_plans && waited_ >= options_.repair_wait) throw;
      if (fruitless <= 1) say(fmt::format("Planning again, as {}", outdated.what()));
      pause(fruitless > 1 ? between_plans : Seconds(0));
    } catch (const Setback& setback) {
      go_on_despite(setback);
    }
    if (next_wave_ == wave_before) waited_ += now() - start;
    start = now();
  }
}

}  // namespace stowage
