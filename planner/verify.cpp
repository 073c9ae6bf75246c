#include "planner/verify.hpp"

#include <algorithm>
#include <variant>

#include <fmt/format.h>

#include "cluster/family.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "models/assumed_sizes.hpp"
#include "planner/exposure.hpp"
#include "planner/replay.hpp"

namespace stowage {
namespace {

/// The step in ids, or else how the snapshot differs from what it takes for granted.
std::variant<Step, std::string> resolved(const Snapshot& snapshot, const Replay& replay,
                                         const NamedStep& named) {
  const auto unknown = [](std::string_view name, std::string_view what) {
    return fmt::format("{} is no {} of the snapshot", name, what);
  };
  if (named.kind == StepKind::release) {
    const auto node = snapshot.find_node(named.from);
    if (!node) return unknown(named.from, "node");
    return Step{named.kind, no_pod, *node, no_node};
  }
  if (named.kind == StepKind::provision) {
    const auto node = snapshot.find_node(named.to);
    if (!node) return unknown(named.to, "node");
    return Step{named.kind, no_pod, no_node, *node};
  }
  const auto pod = snapshot.find_pod(named.pod);
  if (!pod) return unknown(named.pod, "live pod");
  const NodeId at = replay.node_of(*pod);
  if (named.move == nullptr) return Step{named.kind, *pod, at, no_node};
  const auto to = snapshot.find_node(named.to);
  if (!to) return unknown(named.to, "node");
  const std::string& uid = snapshot.pods[*pod].uid;
  if (!named.move->uid.empty() && !uid.empty() && named.move->uid != uid)
    return fmt::format("{} has been replaced: its UID is not the plan's", named.pod);
  const std::string from = at == no_node ? "" : snapshot.nodes[at].name;
  if (from == named.from) return Step{named.kind, *pod, at, *to, named.start_first};
  const auto place = [](const std::string& node) { return node.empty() ? "Pending" : "on " + node; };
  return fmt::format("{} is {}, not {}", named.pod, place(from), place(named.move->from));
}

}  // namespace

Verdict verify_on(const Model& model, const Plan& plan, Scoring scoring) {
  if (std::string awaited = sizes_awaited_by(plan, model.problem().snapshot()); !awaited.empty())
    return {Violation{0, "what-if", std::move(awaited)}};
  for (const Provision& added : plan.provision) {
    if (added.wave < 1 || added.wave > std::ssize(plan.waves)) {
      return {Violation{
          0, "provision",
          fmt::format("{} is to be added in wave {}, which the plan does not have", added.node, added.wave)}};
    }
  }
  Replay replayed(model, plan.waves.size());
  for (const std::vector<NamedStep>& wave : steps_of(plan)) {
    std::vector<Step> steps;
    steps.reserve(wave.size());
    for (const NamedStep& named : wave) {
      const auto step = resolved(model.problem().snapshot(), replayed, named);
      if (const auto* difference = std::get_if<std::string>(&step))
        return {Violation{replayed.wave_number(), "stale", *difference}};
      steps.push_back(std::get<Step>(step));
    }
    if (auto violation = replayed.wave(steps)) return {std::move(violation)};
  }
  if (auto violation = replayed.end()) return {std::move(violation)};
  Outcome outcome = replayed.outcome();
  Verdict verdict;
  if (scoring == Scoring::with_exposure) {
    add_exposure(model, outcome.steps, outcome.summary);
    verdict.excused = excused_in(model);
  } else if (outcome.summary.moves > 0) {
    outcome.steps.outages = outages_in(model.problem(), steps_of(outcome.steps, model.problem()));
  }
  verdict.summary = outcome.summary;
  for (const PodId pod : outcome.steps.outages)
    verdict.outages.push_back(family_of(model.problem().snapshot().pods[pod]));
  std::ranges::sort(verdict.outages);
  return verdict;
}

void note_scores(const Verdict& verdict, Plan& plan) {
  plan.objectives = verdict.summary.objectives;
  plan.notes.exposure = verdict.summary.exposure;
  plan.notes.outages = verdict.outages;
  plan.notes.excused = verdict.excused;
  plan.notes.purchase = verdict.summary.purchase;
}

Verdict verify(const Snapshot& snapshot, const Settings& settings, const Plan& plan,
               const Extensions* extensions) {
  return verify_with(Scoring::with_exposure, snapshot, settings, plan, extensions);
}

Verdict verify_with(Scoring scoring, const Snapshot& snapshot, const Settings& settings, const Plan& plan,
                    const Extensions* extensions) {
  if (plan.creates.empty() && plan.provision.empty())
    return verify_on(Model(snapshot, settings, extensions), plan, scoring);
  Snapshot grown;
  try {
    grown = with_created_pods(snapshot, plan.creates);
  } catch (const InputError& clash) {
    return {Violation{0, "stale", clash.what()}};
  }
  try {
    grown = with_absent_nodes(std::move(grown), plan.provision);
  } catch (const InputError& fault) {
    return {Violation{0, "provision", fault.what()}};
  }
  return verify_on(Model(grown, settings, extensions), plan, scoring);
}

}  // namespace stowage
