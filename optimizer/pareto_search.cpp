#include "optimizer/pareto_search.hpp"

#include <algorithm>
#include <cmath>

#include "planner/random.hpp"

namespace stowage {
namespace {

constexpr int rungs_a_turn = 5;

/// Shares are only compared with each other, and a task holds its own as a whole number.
Work work_of(double share) { return static_cast<Work>(share * 1024); }

class Round {
 public:
  Round(const Archive& archive, const PolicySpace& space, std::uint64_t seed)
      : archive_(archive), space_(space), ladder_(archive.ladder()), random_(seed) {}

  /// The operator has said what matters, so one of two cores does nothing else.
  void deepen_focus() {
    add(Task::Kind::refine, archive_.best_at(archive_.shape().focus), space_.at_rates(archive_.shape().focus),
        14);
  }

  void deepen(Objective objective, double share) {
    add(Task::Kind::refine, archive_.best_in(objective), space_.extreme(objective), share);
  }

  /// Looks for the same price with fewer moves, starting from the dearest plan that meets it.
  void soften(double budget, double share) {
    const auto above =
        std::ranges::upper_bound(ladder_, budget, {}, [&](int plan) { return price_of(plan); });
    add(Task::Kind::refine, above == ladder_.begin() ? ladder_.front() : *(above - 1),
        space_.gentlest_within(budget), share);
  }

  /// Plans afresh for a price that the ladder spans, with nothing but moves in mind. Each number falls in one
  /// of the widest gaps that the earlier ones left, and they lie thickest at the cheap end.
  void add_rung(unsigned number, double share) {
    double position = 0;
    for (double digit = 0.5; number != 0; number /= 2, digit /= 2) position += number % 2 * digit;
    const double cheapest = price_of(ladder_.front());
    const double budget = cheapest + (price_of(ladder_.back()) - cheapest) * std::pow(position, 2.5);
    tasks_.push_back({.kind = Task::Kind::plan,
                      .aim = space_.gentlest_within(budget),
                      .seed = random_.next(),
                      .work = work_of(share)});
  }

  /// Walks down the ladder, releasing a node at a time, from the rung above one of its widest steps in moves.
  void descend(double share) {
    if (ladder_.size() < 2) return;
    const auto rise = [&](int rung) {
      return archive_.plans()[ladder_[rung - 1]].summary.moves -
             archive_.plans()[ladder_[rung]].summary.moves;
    };
    int from = std::max(cheap_rung(), 1);
    for (int draw = 0; draw < 3; ++draw) {
      const int other = std::max(cheap_rung(), 1);
      if (rise(other) > rise(from)) from = other;
    }
    add(Task::Kind::walk, ladder_[from], space_.gentlest_within(price_of(ladder_[from - 1])), share);
  }

  /// Walks from a plan under a random policy at that plan's price.
  void wander(int plan, double share) {
    Point policy(space_.size());
    for (double& gene : policy) gene = random_.one_in(2) ? 0 : random_.uniform();
    Aim aim = space_.aim_of(policy);
    aim.budget = price_of(plan);
    add(Task::Kind::walk, plan, std::move(aim), share);
  }

  int cheap_rung() { return std::min(random_.below(ladder_.size()), random_.below(ladder_.size())); }
  int any_rung() { return random_.pick(ladder_); }
  int any_plan() { return random_.below(archive_.plans().size()); }
  double price_of_rung(int rung) const { return price_of(ladder_[rung]); }
  std::vector<Task> tasks() && { return std::move(tasks_); }

 private:
  double price_of(int plan) const { return archive_.plans()[plan].summary.objectives[Objective::resource]; }

  void add(Task::Kind kind, int plan, Aim aim, double share) {
    tasks_.push_back({kind, std::move(aim), archive_.plans()[plan].steps, archive_.shape().resolution,
                      random_.next(), work_of(share)});
  }

  const Archive& archive_;
  const PolicySpace& space_;
  std::vector<int> ladder_;
  Random random_;
  std::vector<Task> tasks_;
};

}  // namespace

std::vector<Task> local_round(const Archive& archive, const PolicySpace& space, std::uint64_t seed, int round,
                              RoundSize size) {
  Round tasks(archive, space, seed);
  const int sets = std::max(size.batch / 8, 1);
  const int rungs = rungs_a_turn * size.rungs;
  const std::array others = {Objective::loss, Objective::occupancy, Objective::quality, Objective::health};
  for (int turn = round * sets; turn < (round + 1) * sets; ++turn) {
    if (archive.shape().focus != Objectives{}) tasks.deepen_focus();
    tasks.deepen(Objective::resource, 3);
    tasks.soften(archive.shape().rivals.empty() || turn % 2 == 0 ? tasks.price_of_rung(tasks.cheap_rung())
                                                                 : archive.price_to_beat(),
                 1);
    for (int rung = 1; rung <= rungs; ++rung) tasks.add_rung(turn * rungs + rung, 1.0 / size.rungs);
    tasks.descend(1);
    tasks.deepen(others[turn % others.size()], 1);
    tasks.wander(tasks.any_rung(), 1);
    tasks.wander(tasks.any_rung(), 1);
    tasks.wander(tasks.any_plan(), 1);
  }
  return std::move(tasks).tasks();
}

}  // namespace stowage
