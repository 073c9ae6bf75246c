#include "optimizer/pareto_search.hpp"

#include <algorithm>
#include <cmath>

#include "planner/random.hpp"

namespace stowage {
namespace {

constexpr int rungs_a_turn = 6;

Work work_of(double policies) { return static_cast<Work>(policies * one_policy); }

class Round {
 public:
  Round(const Archive& archive, const PolicySpace& space, std::uint64_t seed)
      : archive_(archive), space_(space), ladder_(archive.ladder()), random_(seed) {}

  /// Works on the best plan at some fixed rates. The first time, it also chooses the nodes for them.
  void pursue(const Aim& aim, bool first, double share) {
    add(first ? Task::Kind::plan : Task::Kind::refine, archive_.best_under(aim), aim, share);
  }

  void deepen(Objective objective, double share) {
    add(Task::Kind::refine, archive_.best_in(objective), space_.extreme(objective), share);
  }

  /// The further the cheapest plan is from the bound, the more work it gets, on two cores.
  void undercut(const Planner& planner) {
    const bool single_nodes_matter = planner.single_nodes_matter();
    const double gap = price_of(ladder_.front()) / std::max(space_.budget_at(0), 1e-12) - 1;
    if (gap <= 1e-4) return;
    // Few sets of nodes survive a loss, and each try must play the losses through.
    const double most = planner.model().survival() != nullptr ? 24 : 6;
    const double share = std::clamp(250 * gap, 1.0, single_nodes_matter ? most : 2.0);
    add(Task::Kind::undercut, ladder_.front(), space_.extreme(Objective::resource), share);
    // That plan may be caught in a corner, so where the gap is wide the other search starts from a dearer
    // one.
    const int other =
        gap > 0.05 && single_nodes_matter ? random_.below(std::min<std::size_t>(ladder_.size(), 4)) : 0;
    add(Task::Kind::undercut, ladder_[other], space_.extreme(Objective::resource), share);
  }

  /// Looks for the same price with fewer moves, afresh or from the dearest plan that meets it.
  void soften(double budget, bool afresh, double share) {
    const auto above =
        std::ranges::upper_bound(ladder_, budget, {}, [&](int plan) { return price_of(plan); });
    const int meets = above == ladder_.begin() ? ladder_.front() : *(above - 1);
    add(Task::Kind::plan, afresh ? ladder_.back() : meets, space_.gentlest_within(budget), share);
  }

  /// Goes down through the prices that the ladder spans, with nothing but moves in mind. They lie thickest at
  /// the cheap end, and each turn's fall in the widest gaps that the earlier turns left.
  void sweep(int turn, int rungs, double share) {
    if (ladder_.size() < 2) return;
    double offset = 0;
    double digit = 0.5;
    for (int rest = turn + 1; rest != 0; rest /= 2, digit /= 2) offset += rest % 2 * digit;
    const double cheapest = price_of(ladder_.front());
    std::vector<double> budgets;
    for (int rung = rungs - 1; rung >= 0; --rung)
      budgets.push_back(cheapest +
                        (price_of(ladder_.back()) - cheapest) * std::pow((rung + offset) / rungs, 2));
    add(Task::Kind::plan, ladder_.back(), space_.gentlest_within(budgets.front()), share);
    tasks_.back().sweep = std::move(budgets);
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

std::vector<Task> cheapening_round(const Planner& planner, const Archive& archive, const PolicySpace& space,
                                   std::uint64_t seed) {
  Round tasks(archive, space, seed);
  tasks.undercut(planner);
  return std::move(tasks).tasks();
}

std::vector<Task> local_round(const Planner& planner, const Archive& archive, const PolicySpace& space,
                              std::uint64_t seed, int round, RoundSize size) {
  const Model& model = planner.model();
  Round tasks(archive, space, seed);
  const Objectives& focus = model.problem().settings().search.focus;
  const std::vector<double>& prices = archive.shape().prices;
  std::vector others = {Objective::occupancy, Objective::quality, Objective::health, Objective::loss};
  std::erase_if(others,
                [&](Objective each) { return each != Objective::loss && !model.term(each).varies(); });
  for (int turn = round * size.sets; turn < (round + 1) * size.sets; ++turn) {
    // Where the operator has said what matters, one of two cores does nothing else.
    for (const Aim& aim : archive.shape().aims) tasks.pursue(aim, turn == 0, aim.weights == focus ? 14 : 1);
    tasks.undercut(planner);
    tasks.sweep(turn, rungs_a_turn * size.rungs, 3);
    tasks.soften(
        prices.empty() || turn % 2 == 1 ? tasks.price_of_rung(tasks.cheap_rung()) : std::ranges::min(prices),
        turn % 4 == 0, 1);
    tasks.deepen(others[turn % others.size()], 1);
    tasks.descend(0.5);
    tasks.wander(tasks.any_rung(), 0.5);
    tasks.wander(tasks.any_rung(), 0.5);
    tasks.wander(tasks.any_plan(), 0.5);
  }
  return std::move(tasks).tasks();
}

}  // namespace stowage
