#include "planner/verify.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "models/node_health.hpp"
#include "planner/replay.hpp"

namespace stowage {
namespace {

Violation unknown(int wave, std::string_view what, const std::string& name) {
  return {wave, "stale", fmt::format("{} is no {} of the snapshot", name, what)};
}

std::optional<Violation> replay_wave(const Snapshot& snapshot, Replay& replay, const Wave& wave, int number) {
  std::vector<PlanSteps::Step> steps;
  for (const Move& move : wave) {
    const auto pod = snapshot.find_pod(move.pod);
    const auto to = snapshot.find_node(move.to);
    if (!pod) return unknown(number, "live pod", move.pod);
    if (!to) return unknown(number, "node", move.to);
    const std::string& uid = snapshot.pods[*pod].uid;
    if (!move.uid.empty() && !uid.empty() && move.uid != uid) {
      return Violation{number, "stale",
                       fmt::format("{} has been replaced: its UID is not the plan's", move.pod)};
    }
    const NodeId at = replay.node_of(*pod);
    const std::string from = at == no_node ? "" : snapshot.nodes[at].name;
    if (from != move.from) {
      const auto place = [](const std::string& node) { return node.empty() ? "Pending" : "on " + node; };
      return Violation{number, "stale",
                       fmt::format("{} is {}, not {}", move.pod, place(from), place(move.from))};
    }
    steps.push_back({*pod, *to});
  }
  return replay.wave(steps);
}

std::optional<Violation> replay_plan(const Snapshot& snapshot, Replay& replay, const Plan& plan) {
  std::vector<PodId> cleanup;
  for (const std::string& name : plan.cleanup) {
    const auto pod = snapshot.find_pod(name);
    if (!pod) return unknown(0, "live pod", name);
    cleanup.push_back(*pod);
  }
  if (auto violation = replay.clear(cleanup)) return violation;
  for (int wave = 0; wave < std::ssize(plan.waves); ++wave) {
    if (auto violation = replay_wave(snapshot, replay, plan.waves[wave], wave + 1)) return violation;
  }
  std::vector<NodeId> release;
  for (const std::string& name : plan.release) {
    const auto node = snapshot.find_node(name);
    if (!node) return unknown(0, "node", name);
    release.push_back(*node);
  }
  return replay.release(release);
}

}  // namespace

Verdict verify_on(const Model& model, const Plan& plan) {
  Replay replay(model);
  if (auto violation = replay_plan(model.problem().snapshot(), replay, plan)) return {std::move(violation)};
  return {std::nullopt, replay.outcome().summary};
}

Verdict verify(const Snapshot& snapshot, const Settings& settings, const Plan& plan,
               const Extensions* extensions) {
  if (plan.creates.empty()) return verify_on(Model(snapshot, settings, extensions), plan);
  Snapshot grown;
  try {
    grown = with_created_pods(snapshot, plan.creates);
  } catch (const InputError& clash) {
    return {Violation{0, "stale", clash.what()}};
  }
  return verify_on(Model(grown, settings, extensions), plan);
}

Snapshot after(Snapshot snapshot, const Plan& plan) {
  snapshot = with_created_pods(std::move(snapshot), plan.creates);
  const std::vector<NodeHealth> nodes = assess_nodes(snapshot, plan.settings.value_or(Settings{}));
  std::vector<Pod> ghosts;
  for (const Wave& wave : plan.waves) {
    for (const Move& move : wave) {
      Pod& pod = snapshot.pods.at(snapshot.find_pod(move.pod).value());
      const auto from = snapshot.find_node(pod.node);
      if (from && (!pod.finalizers.empty() || nodes[*from].grade == Grade::fatal)) {
        ghosts.push_back(pod);
        ghosts.back().name += " (evicted)";
        ghosts.back().deleted = snapshot.time;
      }
      pod.node = move.to;
      pod.ready = true;
      pod.restarts = 0;
      pod.uid.clear();
    }
  }
  std::ranges::move(ghosts, std::back_inserter(snapshot.pods));
  std::ranges::sort(snapshot.pods, {}, &Pod::name);
  const std::set<std::string_view> cleared(plan.cleanup.begin(), plan.cleanup.end());
  const std::set<std::string_view> released(plan.release.begin(), plan.release.end());
  std::erase_if(snapshot.pods,
                [&](const Pod& pod) { return cleared.contains(pod.name) || released.contains(pod.node); });
  std::erase_if(snapshot.nodes, [&](const Node& node) { return released.contains(node.name); });
  return snapshot;
}

}  // namespace stowage
