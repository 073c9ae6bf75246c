#include "optimizer/optimize.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "optimizer/searches.hpp"
#include "optimizer/steady_aim.hpp"
#include "optimizer/workers.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

bool leaves_no_worker(const Problem& problem, const PlanSteps& plan) {
  const auto is_worker = [&](NodeId node) {
    return problem.node(node).takes_pods && !problem.snapshot().nodes[node].control_plane;
  };
  std::ptrdiff_t workers = 0;
  for (NodeId node = 0; node < problem.node_count(); ++node) workers += is_worker(node) ? 1 : 0;
  return !plan.release.empty() && plan.provision.empty() &&
         std::ranges::count_if(plan.release, is_worker) == workers;
}

}  // namespace

Run optimize(const Snapshot& snapshot, const Settings& settings, const RunControl& control) {
  Threads threads;
  return optimize_on(threads, snapshot, settings, control);
}

Run optimize_on(Workers& workers, const Snapshot& snapshot, const Settings& settings,
                const RunControl& control) {
  require_listed_pods(snapshot, "optimize");
  const Model model(snapshot, settings, control.extensions);
  for (const std::string& warning : warnings_about(model.problem())) {
    if (control.warn) control.warn(warning);
  }
  Run run;
  with_threads(usable_threads(control.threads), [&] { run = run_searches(model, control, workers); });
  run.summary.steady_basis = steady_basis_of(model, run.steps);
  if (control.warn && std::ranges::any_of(run.steps, [&](const PlanSteps& plan) {
        return leaves_no_worker(model.problem(), plan);
      })) {
    control.warn("some plans keep no worker node that takes pods, so no new work could start after them");
  }
  return run;
}

}  // namespace stowage
