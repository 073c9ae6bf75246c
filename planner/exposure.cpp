#include "planner/exposure.hpp"

#include <algorithm>
#include <map>

#include "models/survival/survival.hpp"
#include "planner/steps/interpreter.hpp"

namespace stowage {
namespace {

Stranding worst_loss(Rehearsal& end, Survive extent, const Survival* survival) {
  const Problem& problem = end.placement().problem();
  const std::span<const int> put_off =
      survival != nullptr ? survival->excuses(extent) : std::span<const int>();
  Stranding worst;
  const auto beyond_worst = [&](std::span<const PodId> pods) {
    return std::max(0, static_cast<int>(pods.size()) - worst.pods);
  };
  for (const std::vector<NodeId>& lost : losses_of(end.placement(), extent)) {
    if (extent == Survive::node && end.placement().tenants(lost.front()) <= worst.pods) break;
    std::vector<PodId> stranded = end.stranded_by(lost, beyond_worst, put_off);
    if (beyond_worst(stranded) == 0) continue;
    const Node& node = problem.snapshot().nodes[lost.front()];
    worst = {static_cast<int>(stranded.size()), extent == Survive::zone ? node.zone : node.name};
    std::ranges::sort(stranded);
    stranded.resize(std::min(stranded.size(), Stranding::most_examples));
    for (const PodId pod : stranded) worst.examples.push_back(problem.snapshot().pods[pod].name);
  }
  return worst;
}

}  // namespace

std::vector<PodId> outages_in(const Problem& problem, const std::vector<std::vector<Step>>& waves) {
  if (problem.settings().live_migration) return {};
  std::map<int, PodId> down;
  for (const std::vector<Step>& wave : waves) {
    std::map<int, int> stopped;
    for (const Step& step : wave) {
      if (step.kind != StepKind::stop || !is_serving(problem.snapshot(), problem.snapshot().pods[step.pod]))
        continue;
      const Workload& workload = problem.workloads()[problem.kind_of(step.pod).workload];
      if (++stopped[workload.family] >= workload.family_ready) down.emplace(workload.family, step.pod);
    }
  }
  std::vector<PodId> pods;
  pods.reserve(down.size());
  for (const auto& [family, pod] : down) pods.push_back(pod);
  return pods;
}

void add_exposure(const Model& model, PlanSteps& steps, PlanSummary& summary) {
  const std::vector<std::vector<Step>> waves = steps_of(steps, model.problem());
  steps.outages = outages_in(model.problem(), waves);
  State state(model);
  state.set_all_spare(true);
  Interpreter interpreter(state);
  for (const std::vector<Step>& wave : waves) {
    interpreter.apply(wave);
    interpreter.end_wave();
    state.commit();
  }
  Rehearsal end(state.placement(), state.rules());
  summary.exposure =
      Exposure{static_cast<int>(steps.outages.size()), worst_loss(end, Survive::node, model.survival()),
               worst_loss(end, Survive::zone, model.survival())};
}

std::vector<std::string> excused_in(const Model& model) {
  return model.survival() != nullptr ? model.survival()->excused() : std::vector<std::string>();
}

}  // namespace stowage
