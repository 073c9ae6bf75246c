#include "optimizer/policy_search.hpp"

#include <algorithm>

#include "planner/random.hpp"

namespace stowage {
namespace {

/// Streams of seeds.
enum : std::uint64_t { for_hypercube = 2, for_policies, for_proposals };

/// A fit costs the cube of its samples. What the older ones found still counts, as part of the front.
constexpr std::size_t most_samples_in_a_fit = 320;

std::span<const Sample> latest(std::span<const Sample> samples, std::size_t most) {
  return samples.last(std::min(samples.size(), most));
}

/// How far apart a policy's two prices are, as a share of the range of its first number.
constexpr double price_step = 0.08;

}  // namespace

PolicySearch::PolicySearch(const Model& model, const PolicySpace& space, const WorkBudget& budget,
                           std::uint64_t seed)
    : space_(space), budget_(budget), seed_(seed) {
  first_.push_back(space.extreme(Objective::resource));
  for (const Objective objective : all_objectives) {
    if (!model.term(objective).varies()) continue;
    varying_.push_back(objective);
    // The plan that only does the duties has the least loss, and the cheapest has about the best utilization.
    // An earlier search has found the others.
    if (!budget.short_run && objective != Objective::resource && objective != Objective::loss &&
        objective != Objective::utilization)
      first_.push_back(space.extreme(objective));
  }
  const int batch = budget.batch_size();
  // The hypercube fills up whole batches, after the cheapest plan which has one of its own.
  const int count = (learning() + space.size() / 2 + batch - 2) / batch;
  for (const Point& policy :
       latin_hypercube(space.size(), count * batch + 1 - learning(), Random::stream(seed, for_hypercube)))
    first_.push_back(space.aim_of(policy));
}

std::vector<Task> PolicySearch::next(int evaluated, int count, std::span<const Sample> samples,
                                     const Archive& archive) const {
  std::vector<Task> tasks;
  const auto add = [&](Aim aim) {
    tasks.push_back(task_for(std::move(aim), evaluated + static_cast<int>(tasks.size())));
  };
  for (int at = evaluated; at < std::min(evaluated + count, learning()); ++at) add(first_[at]);
  if (!tasks.empty()) return tasks;
  std::vector<Point> reached;
  for (const Outcome& plan : archive.plans()) reached.push_back(minimised(plan.summary.objectives));
  const std::uint64_t seed = Random::stream(seed_, for_proposals);
  for (const Point& policy :
       samples.empty() ? latin_hypercube(space_.size(), count, seed)
                       : propose(latest(samples, most_samples_in_a_fit), count, seed, reached).points)
    add(space_.aim_of(policy));
  return tasks;
}

Task PolicySearch::task_for(Aim aim, int index) const {
  Task task{.seed = Random::stream(Random::stream(seed_, for_policies), index), .work = budget_.policy_work};
  // A second price, a little lower, keeps nearly all of the work that went into the first.
  if (aim.overspend > 0) {
    const double keep = space_.policy_of(aim, aim.budget).front();
    task.sweep = {space_.budget_at(std::max(keep, price_step)),
                  space_.budget_at(keep < price_step ? keep : keep - price_step)};
  }
  task.aim = std::move(aim);
  return task;
}

void PolicySearch::learn(const Task& task, const TaskResult& result, const Outcome& start,
                         std::vector<Sample>& samples) const {
  // These stop long before they have met their aim.
  if (task.kind == Task::Kind::walk || task.kind == Task::Kind::imitate) return;
  for (const auto& [budget, scores, undone, failed] : result.readings) {
    const bool usable = !failed && undone <= start.undone;
    const double held_to = task.aim.overspend > 0 ? budget : scores[Objective::resource];
    samples.push_back({space_.policy_of(task.aim, held_to), usable ? minimised(scores) : Point{}, usable});
  }
}

std::vector<Accuracy> PolicySearch::accuracy(std::span<const Sample> samples) const {
  // Each fold is a whole new fit, and more samples would not change the figures much.
  constexpr std::size_t most_samples = 60;
  return propose(latest(samples, most_samples), 0, seed_).accuracy;
}

Point PolicySearch::minimised(const Objectives& scores) const {
  Point point;
  for (const Objective objective : varying_) point.push_back(sense_of(objective) * scores[objective]);
  return point;
}

}  // namespace stowage
