#include "optimizer/optimize.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "cluster/fingerprint.hpp"
#include "cluster/input_error.hpp"
#include "optimizer/front_search.hpp"
#include "optimizer/steady_aim.hpp"
#include "optimizer/workers.hpp"
#include "planner/replay.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

/// What a run knows before it has searched: the plan that does the duties.
Checkpoint begin(const Model& model, const RunControl& control) {
  const Problem& problem = model.problem();
  if (control.report_progress) control.report_progress({"duties"});
  // Making room is the only part that could take long, so only that is held to the clock.
  Effort effort{.work = 20 * WorkBudget(problem).policy_work, .stop = control.stop};
  if (control.deadline) effort.deadline = Clock::now() + (*control.deadline - Clock::now()) / 4;
  TaskResult verified;
  verify_into(verified, model, plan_duties(model, problem.settings().search.seed, effort).steps);
  if (verified.plans.empty() && control.warn)
    control.warn("the verifier refused the first plan: " + verified.rejected.front());
  Checkpoint known{.start = verified.plans.empty() ? do_nothing(model) : std::move(verified.plans.front())};
  known.front = {known.start};
  return known;
}

/// An earlier release had fewer rules, so its checkpoint may hold plans that are now refused.
bool still_holds(const Model& model, const Checkpoint& known) {
  const auto is_valid = [&](const Outcome& plan) { return !replay(model, plan.steps).violation; };
  return is_valid(known.start) && std::ranges::all_of(known.front, is_valid);
}

Run search(const Model& model, const RunControl& control, Workers& workers) {
  const std::string snapshot = fingerprint_of(model.problem().snapshot());
  const std::string settings = fingerprint_of(model.problem().settings());
  bool fresh = control.resume_from.empty();
  Checkpoint known = fresh ? begin(model, control) : decode_checkpoint(control.resume_from);
  if (!fresh && known.fingerprint != snapshot)
    throw InputError("the run to resume was made from another snapshot");
  if (!fresh && known.settings != settings) {
    throw InputError(
        "the run to resume was made with other settings: give the same config, --allow, --evaluations and "
        "--seed");
  }
  if (!fresh && !still_holds(model, known)) {
    if (control.warn)
      control.warn("the run to resume has plans that this release refuses, so the search starts anew");
    known = begin(model, control);
    fresh = true;
  }
  known.fingerprint = snapshot;
  known.settings = settings;

  RunControl own = control;
  // Duties that were cut short are nothing to resume from.
  if (fresh && control.stop != nullptr && control.stop->load()) own.save_checkpoint = nullptr;
  workers.prepare(known.start.steps);
  FrontSearch front(model, std::move(known), own, workers);
  front.run();
  return front.result();
}

bool leaves_no_worker(const Problem& problem, const PlanSteps& plan) {
  const auto is_worker = [&](NodeId node) {
    return problem.node(node).takes_pods && !problem.snapshot().nodes[node].control_plane;
  };
  std::ptrdiff_t workers = 0;
  for (NodeId node = 0; node < problem.node_count(); ++node) workers += is_worker(node) ? 1 : 0;
  return !plan.release.empty() && std::ranges::count_if(plan.release, is_worker) == workers;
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
  with_threads(usable_threads(control.threads), [&] { run = search(model, control, workers); });
  run.summary.steady_basis = steady_basis_of(model, run.steps);
  if (control.warn && std::ranges::any_of(run.steps, [&](const PlanSteps& plan) {
        return leaves_no_worker(model.problem(), plan);
      })) {
    control.warn("some plans keep no worker node that takes pods, so no new work could start after them");
  }
  return run;
}

}  // namespace stowage
