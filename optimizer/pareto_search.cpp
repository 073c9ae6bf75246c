#include "optimizer/pareto_search.hpp"

#include <algorithm>
#include <cmath>

#include "planner/random.hpp"

namespace stowage {
namespace {

class Round {
 public:
  Round(const Archive& archive, const PolicySpace& space, std::uint64_t seed)
      : archive_(archive), space_(space), ladder_(archive.ladder()), random_(seed) {}

  /// The operator has said what matters, so one of two cores does nothing else.
  void deepen_focus() {
    add(Job::Kind::refine, archive_.best_at(archive_.shape().focus), space_.at_rates(archive_.shape().focus),
        14);
  }

  void deepen(Objective objective, Work share) {
    add(Job::Kind::refine, archive_.best_in(objective), space_.extreme(objective), share);
  }

  /// Looks for the same price with fewer moves, starting from the dearest plan that meets it.
  void soften(double budget, Work share) {
    const auto above =
        std::ranges::upper_bound(ladder_, budget, {}, [&](int plan) { return price_of(plan); });
    add(Job::Kind::refine, above == ladder_.begin() ? ladder_.front() : *(above - 1),
        space_.gentlest_within(budget), share);
  }

  /// Plans afresh for a price that the ladder spans, with nothing but moves in mind.
  void add_rung(Work share) {
    const double cheapest = price_of(ladder_.front());
    const double budget = cheapest + (price_of(ladder_.back()) - cheapest) * std::pow(random_.uniform(), 3);
    Aim aim = space_.gentlest_within(budget);
    aim.margin = 0.01 * random_.uniform();
    jobs_.push_back({.kind = Job::Kind::plan, .aim = std::move(aim), .seed = random_.next(), .work = share});
  }

  /// Walks from one rung towards another, releasing nodes or taking them back.
  void climb(Work share) {
    const int from = cheap_rung();
    const int to = std::clamp(from + random_.below(9) - 4, 0, static_cast<int>(ladder_.size()) - 1);
    add(Job::Kind::walk, ladder_[from], space_.gentlest_within(price_of(ladder_[to])), share);
  }

  /// Walks from a plan under a random policy at that plan's price.
  void wander(int plan, Work share) {
    Point policy(space_.size());
    for (double& gene : policy) gene = random_.one_in(2) ? 0 : random_.uniform();
    Aim aim = space_.aim_of(policy);
    aim.budget = price_of(plan);
    add(Job::Kind::walk, plan, std::move(aim), share);
  }

  int cheap_rung() { return std::min(random_.below(ladder_.size()), random_.below(ladder_.size())); }
  int any_rung() { return random_.pick(ladder_); }
  int any_plan() { return random_.below(archive_.plans().size()); }
  double price_of_rung(int rung) const { return price_of(ladder_[rung]); }
  std::vector<Job> jobs() && { return std::move(jobs_); }

 private:
  double price_of(int plan) const { return archive_.plans()[plan].summary.objectives[Objective::resource]; }

  void add(Job::Kind kind, int plan, Aim aim, Work share) {
    jobs_.push_back({kind, std::move(aim), archive_.plans()[plan].steps, archive_.shape().resolution,
                     random_.next(), share});
  }

  const Archive& archive_;
  const PolicySpace& space_;
  std::vector<int> ladder_;
  Random random_;
  std::vector<Job> jobs_;
};

}  // namespace

std::vector<Job> local_round(const Archive& archive, const PolicySpace& space, std::uint64_t seed, int round,
                             int size) {
  Round jobs(archive, space, seed);
  const int sets = std::max(size / 8, 1);
  const std::vector<double>& budgets = archive.shape().budgets;
  const std::array others = {Objective::loss, Objective::occupancy, Objective::quality, Objective::health};
  for (int turn = round * sets; turn < (round + 1) * sets; ++turn) {
    if (archive.shape().focus != Objectives{}) jobs.deepen_focus();
    jobs.deepen(Objective::resource, 4);
    jobs.soften(
        budgets.empty() || turn % 2 == 0 ? jobs.price_of_rung(jobs.cheap_rung()) : std::ranges::min(budgets),
        2);
    jobs.add_rung(2);
    jobs.climb(2);
    jobs.deepen(others[turn % others.size()], 1);
    jobs.wander(jobs.any_rung(), 1);
    jobs.wander(jobs.any_rung(), 1);
    jobs.wander(jobs.any_plan(), 1);
  }
  return std::move(jobs).jobs();
}

}  // namespace stowage
