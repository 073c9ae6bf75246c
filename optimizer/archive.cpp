#include "optimizer/archive.hpp"

#include <algorithm>
#include <numeric>

namespace stowage {
namespace {

double price_of(const Outcome& plan) { return plan.summary.objectives[Objective::resource]; }

std::vector<int> positions(std::size_t count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

bool covers(const Objectives& a, const Objectives& b, const Objectives& resolution, double slack) {
  return std::ranges::all_of(all_objectives, [&](Objective each) {
    return sense_of(each) * (a[each] - b[each]) <= slack * resolution[each];
  });
}

double sum_at(const Objectives& rates, const Objectives& scores) {
  double sum = 0;
  for (const Objective each : all_objectives) sum += rates[each] * sense_of(each) * scores[each];
  return sum;
}

Objectives resolution_for(const Model& model, const Objectives& today) {
  const auto grain = [&](Objective objective) { return model.term(objective).grain(); };
  Objectives chosen;
  chosen[Objective::health] = 0.0005;
  chosen[Objective::resource] = std::max(0.001 * today[Objective::resource], 1e-6);
  chosen[Objective::residual] = grain(Objective::residual) / 2;
  chosen[Objective::occupancy] = std::max(0.01 * today[Objective::occupancy], 0.01);
  chosen[Objective::utilization] = 0.005;
  chosen[Objective::loss] =
      grain(Objective::loss) * std::max(0.5, 0.002 * static_cast<double>(model.problem().movable().size()));
  chosen[Objective::quality] = 0.002;
  for (const Objective each : all_objectives) {
    if (model.problem().settings().resolution[each] > 0)
      chosen[each] = model.problem().settings().resolution[each];
  }
  return chosen;
}

double Archive::price_to_beat() const {
  const auto price = [](const PlanSummary& rival) { return rival.objectives[Objective::resource]; };
  return price(std::ranges::min(shape_.rivals, {}, price));
}

/// Whether `plan` matches some rival in price and moves that neither `unlike` does, nor any plan that it
/// leaves standing.
bool Archive::matches_a_rival_alone(const Outcome& plan, const Outcome& unlike) const {
  return std::ranges::any_of(shape_.rivals, [&](const PlanSummary& rival) {
    const auto matches = [&](const Outcome& each) {
      return price_of(each) <= rival.objectives[Objective::resource] && each.summary.moves <= rival.moves;
    };
    const auto stands_in = [&](const Outcome& each) {
      return matches(each) && !covers(unlike.summary.objectives, each.summary.objectives);
    };
    return matches(plan) && !matches(unlike) && std::ranges::none_of(plans_, stands_in);
  });
}

bool Archive::offer(Outcome plan) {
  if (!plans_.empty() && plans_.front().undone != plan.undone) {
    if (plans_.front().undone < plan.undone) return false;
    plans_.clear();
  }
  const PlanSummary& mine = plan.summary;
  const auto as_good = [&](const Outcome& other) {
    const PlanSummary& theirs = other.summary;
    return covers(theirs.objectives, mine.objectives) &&
           (theirs.objectives != mine.objectives || std::tie(other.own_cost, theirs.moves, theirs.waves) <=
                                                        std::tie(plan.own_cost, mine.moves, mine.waves));
  };
  // Many light moves can have less loss than a few heavy ones, so a plan may dominate another that moves
  // fewer pods. Where that other is all that keeps the front level with a rival, the dominating plan gives
  // way.
  const auto wins = [&](const Outcome& other) {
    if (as_good(other)) return !matches_a_rival_alone(plan, other);
    return covers(mine.objectives, other.summary.objectives) && matches_a_rival_alone(other, plan);
  };
  if (std::ranges::any_of(plans_, wins)) return false;
  std::erase_if(plans_, [&](const Outcome& other) {
    return as_good(other) || covers(mine.objectives, other.summary.objectives);
  });
  plans_.push_back(std::move(plan));
  return true;
}

int Archive::best_at(const Objectives& rates) const {
  const auto rank = [&](const Outcome& plan) {
    return std::tuple(sum_at(rates, plan.summary.objectives), plan.summary.moves, price_of(plan));
  };
  return static_cast<int>(std::ranges::min_element(plans_, {}, rank) - plans_.begin());
}

int Archive::best_in(Objective objective) const {
  Objectives rates;
  rates[objective] = 1;
  return best_at(rates);
}

std::vector<int> Archive::ladder() const {
  std::vector<int> rungs = positions(plans_.size());
  std::ranges::stable_sort(rungs, {},
                           [&](int i) { return std::pair(price_of(plans_[i]), plans_[i].summary.moves); });
  std::vector<int> ladder;
  for (const int i : rungs) {
    if (ladder.empty() || plans_[i].summary.moves < plans_[ladder.back()].summary.moves) ladder.push_back(i);
  }
  return ladder;
}

std::vector<bool> Archive::essential() const {
  std::vector<bool> essential(plans_.size());
  for (const Objective objective : all_objectives) essential[best_in(objective)] = true;
  if (shape_.focus != Objectives{}) essential[best_at(shape_.focus)] = true;
  const std::vector<int> rungs = ladder();
  essential[rungs.back()] = true;
  for (const PlanSummary& rival : shape_.rivals) {
    const double budget = rival.objectives[Objective::resource];
    const auto above =
        std::ranges::upper_bound(rungs, budget, {}, [&](int i) { return price_of(plans_[i]); });
    if (above != rungs.begin()) essential[*(above - 1)] = true;
  }
  // The rungs lie closest at the cheap end, where a little money costs many moves. They may fill half the
  // archive.
  const double cheapest = price_of(plans_[rungs.front()]);
  std::vector<int> chosen = rungs;
  for (double spacing = 0.02; std::ssize(chosen) > std::max(shape_.most_plans / 2 - 4, 1); spacing *= 1.3) {
    chosen = {rungs.front()};
    for (const int i : rungs) {
      const double last = price_of(plans_[chosen.back()]);
      if (price_of(plans_[i]) - last >=
          spacing * (last - cheapest + 10 * shape_.resolution[Objective::resource]))
        chosen.push_back(i);
    }
  }
  for (const int i : chosen) essential[i] = true;
  return essential;
}

void Archive::thin() {
  if (plans_.empty()) return;
  const std::vector<bool> must_stay = essential();
  Objectives per_resolution;
  for (const Objective each : all_objectives) per_resolution[each] = 1 / shape_.resolution[each];
  std::vector<int> order = positions(plans_.size());
  std::ranges::stable_sort(order, {}, [&](int i) {
    return std::pair(!must_stay[i], sum_at(per_resolution, plans_[i].summary.objectives));
  });
  const auto most = std::max<std::ptrdiff_t>(shape_.most_plans, std::ranges::count(must_stay, true));
  std::vector<int> staying;
  for (double slack = 1; staying.empty() || std::ssize(staying) > most; slack *= 1.15) {
    staying.clear();
    for (const int i : order) {
      const auto hides = [&](int other) {
        return covers(plans_[other].summary.objectives, plans_[i].summary.objectives, shape_.resolution,
                      slack);
      };
      if (must_stay[i] || std::ranges::none_of(staying, hides)) staying.push_back(i);
    }
  }
  std::ranges::stable_sort(staying, {},
                           [&](int i) { return std::pair(price_of(plans_[i]), plans_[i].summary.moves); });
  std::vector<Outcome> thinned;
  thinned.reserve(staying.size());
  for (const int i : staying) thinned.push_back(std::move(plans_[i]));
  plans_ = std::move(thinned);
}

}  // namespace stowage
