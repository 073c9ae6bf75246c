#include "optimizer/archive.hpp"

#include <algorithm>
#include <numeric>

#include "optimizer/search/hypervolume.hpp"

namespace stowage {
namespace {

double price_of(const Outcome& plan) { return plan.summary.objectives[Objective::resource]; }

std::vector<int> positions(std::size_t count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Whether `a` is worse than `b` in no objective by more than `slack`.
bool is_within(const Objectives& a, const Objectives& b, const Objectives& slack) {
  return std::ranges::all_of(
      all_objectives, [&](Objective each) { return sense_of(each) * (a[each] - b[each]) <= slack[each]; });
}

}  // namespace

bool covers(const PlanSummary& a, const PlanSummary& b) {
  return a.moves <= b.moves && (!a.purchase || b.purchase) && is_within(a.objectives, b.objectives, {});
}

double cost_under(const Aim& aim, const PlanSummary& plan) {
  double sum = aim.move_price * plan.moves;
  for (const Objective each : all_objectives)
    sum += aim.weights[each] * sense_of(each) * plan.objectives[each];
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

std::vector<PlanSummary> Archive::summaries() const {
  std::vector<PlanSummary> summaries(plans_.size());
  std::ranges::transform(plans_, summaries.begin(), &Outcome::summary);
  return summaries;
}

bool Archive::offer(Outcome plan) {
  if (!plans_.empty() && plans_.front().undone != plan.undone) {
    if (plans_.front().undone < plan.undone) return false;
    plans_.clear();
  }
  const auto is_as_good = [&](const Outcome& other) {
    return covers(other.summary, plan.summary) &&
           (!covers(plan.summary, other.summary) ||
            std::tie(other.own_cost, other.summary.waves) <= std::tie(plan.own_cost, plan.summary.waves));
  };
  if (std::ranges::any_of(plans_, is_as_good)) return false;
  std::erase_if(plans_, [&](const Outcome& other) { return covers(plan.summary, other.summary); });
  plans_.push_back(std::move(plan));
  return true;
}

int Archive::best_under(const Aim& aim) const {
  const auto rank = [&](const Outcome& plan) {
    return std::tuple(cost_under(aim, plan.summary), plan.summary.moves, price_of(plan));
  };
  return static_cast<int>(std::ranges::min_element(plans_, {}, rank) - plans_.begin());
}

int Archive::best_in(Objective objective) const {
  Aim aim;
  aim.weights[objective] = 1;
  return best_under(aim);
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
  for (const Aim& aim : shape_.aims) essential[best_under(aim)] = true;
  const auto repacked = std::ranges::min_element(plans_, {}, [](const Outcome& plan) {
    return std::tuple(plan.summary.purchase.has_value(), price_of(plan), plan.summary.moves);
  });
  essential[repacked - plans_.begin()] = true;
  const std::vector<int> rungs = ladder();
  essential[rungs.back()] = true;
  for (const double budget : shape_.prices) {
    const auto above =
        std::ranges::upper_bound(rungs, budget, {}, [&](int i) { return price_of(plans_[i]); });
    if (above != rungs.begin()) essential[*(above - 1)] = true;
  }
  // The rungs lie closest at the cheap end, where a little money costs many moves. They may fill a
  // quarter of the archive.
  const double cheapest = price_of(plans_[rungs.front()]);
  std::vector<int> chosen = rungs;
  for (double spacing = 0.02; std::ssize(chosen) > std::max(shape_.most_plans / 4, 1); spacing *= 1.3) {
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

/// Those that must stay come first.
std::vector<int> Archive::distinct(const std::vector<bool>& must_stay) const {
  Aim in_resolutions;
  for (const Objective each : all_objectives) in_resolutions.weights[each] = 1 / shape_.resolution[each];
  std::vector<int> order = positions(plans_.size());
  std::ranges::stable_sort(order, {}, [&](int i) {
    return std::pair(!must_stay[i], cost_under(in_resolutions, plans_[i].summary));
  });
  std::vector<int> staying;
  for (const int i : order) {
    const auto hides = [&](int other) {
      return is_within(plans_[other].summary.objectives, plans_[i].summary.objectives, shape_.resolution);
    };
    if (must_stay[i] || std::ranges::none_of(staying, hides)) staying.push_back(i);
  }
  return staying;
}

void Archive::thin() {
  if (plans_.empty()) return;
  const std::vector<bool> must_stay = essential();
  std::vector<int> staying = distinct(must_stay);
  if (std::ssize(staying) > shape_.most_plans) {
    std::vector<Point> points;
    for (const int i : staying) {
      Point& point = points.emplace_back();
      for (const Objective each : all_objectives)
        point.push_back(sense_of(each) * plans_[i].summary.objectives[each]);
    }
    std::vector<int> best;
    for (const std::size_t at : best_subset(points, std::ranges::count(must_stay, true), shape_.most_plans))
      best.push_back(staying[at]);
    staying = std::move(best);
  }
  std::ranges::stable_sort(staying, {}, [&](int i) {
    const PlanSummary& plan = plans_[i].summary;
    return std::tuple(price_of(plans_[i]), plan.moves, plan.objectives[Objective::occupancy]);
  });
  std::vector<Outcome> thinned;
  thinned.reserve(staying.size());
  for (const int i : staying) thinned.push_back(std::move(plans_[i]));
  plans_ = std::move(thinned);
}

}  // namespace stowage
