// Prints the hypervolume of one run's front as a share of another's, both of one snapshot: in the box that
// the snapshot fixes, and in one that ends a tenth past the worst plans of the two.

#include <algorithm>

#include <fmt/format.h>

#include "benchmarks/flags.hpp"
#include "formats/run/run_folder.hpp"
#include "optimizer/reference_box.hpp"
#include "optimizer/search/hypervolume.hpp"

namespace stowage {
namespace {

std::vector<Objectives> front_in(const RunSummary& run) {
  std::vector<Objectives> front;
  for (const PlanSummary& plan : std::span(run.plans).subspan(1)) front.push_back(plan.objectives);
  return front;
}

double in_box_around(const std::vector<Objectives>& all, const std::vector<Objectives>& front) {
  std::vector<Point> points(front.size());
  for (const Objective objective : all_objectives) {
    const auto cost = [&](const Objectives& plan) { return sense_of(objective) * plan[objective]; };
    const auto [best, worst] = std::ranges::minmax(all, {}, cost);
    for (std::size_t i = 0; i < front.size() && cost(worst) > cost(best); ++i)
      points[i].push_back((cost(front[i]) - cost(best)) / (cost(worst) - cost(best)));
  }
  return points.front().empty() ? 1 : hypervolume(points, Point(points.front().size(), 1.1));
}

void compare_runs(std::span<char*> words) {
  const Flags flags(words, {}, "compare_fronts RUN OTHER_RUN");
  const RunReader run(flags.operands(2, 2).front());
  const RunReader other(flags.operands(2, 2).back());
  const std::vector<Objectives> ours = front_in(run.summary());
  const std::vector<Objectives> theirs = front_in(other.summary());
  std::vector<Objectives> all = ours;
  all.insert(all.end(), theirs.begin(), theirs.end());

  const Snapshot snapshot = run.snapshot();
  const Model model(snapshot, run.summary().settings);
  const ReferenceBox box(model, run.summary().plans.front().objectives,
                         other.summary().price_bound.value_or(0));
  fmt::print("{} {}\n", box.hypervolume(ours) / box.hypervolume(theirs),
             in_box_around(all, ours) / in_box_around(all, theirs));
}

}  // namespace
}  // namespace stowage

int main(int count, char** words) { return stowage::run_program(count, words, stowage::compare_runs); }
