#include "scheduler/guidance.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "scheduler/arrived_nodes.hpp"

namespace stowage {
namespace {

using Names = std::vector<std::string>;

/// How a snapshot's nodes differ from those of a plan whose `provision` has only the nodes still to come.
/// Released nodes may have gone since.
struct NodeDifferences {
  NodeDifferences(const Snapshot& snapshot, const Plan& plan) {
    const std::set<std::string_view> released(plan.release.begin(), plan.release.end());
    std::set<std::string_view> kept(plan.kept.begin(), plan.kept.end());
    for (const Wave& wave : plan.waves) {
      for (const Move& move : wave) {
        if (!released.contains(move.to)) kept.insert(move.to);
      }
    }
    const bool keeps_any = !kept.empty();
    for (const Provision& order : plan.provision) {
      if (!released.contains(order.node)) to_come.push_back(order.node);
      kept.erase(order.node);
    }
    for (const std::string_view node : kept) {
      if (!snapshot.find_node(node)) gone.emplace_back(node);
    }
    for (const Node& node : snapshot.nodes) {
      if (!kept.contains(node.name) && !released.contains(node.name)) unknown.emplace_back(node.name);
    }
    const auto has_its_like = [&](const Provision& order) {
      return snapshot.find_node(order.like).has_value();
    };
    total = keeps_any && unknown.size() == snapshot.nodes.size() &&
            std::ranges::none_of(plan.provision, has_its_like);
  }

  Names gone;
  Names unknown;
  Names to_come;
  bool total = false;
};

/// A plan that does not list its kept nodes says nothing of others that have come.
void check_nodes(const Snapshot& snapshot, const Plan& plan, std::vector<std::string>& warnings) {
  const auto [gone, unknown, to_come, total] = NodeDifferences(snapshot, plan);
  if (total) {
    throw InputError(
        fmt::format("the chosen plan is stale: it is for other nodes ({}) than the snapshot's ({})",
                    some_of(gone.empty() ? to_come : gone), some_of(unknown)));
  }
  if (!to_come.empty()) {
    warnings.push_back(fmt::format(
        "the chosen plan adds {} that the snapshot does not have yet ({}), so nothing is placed there",
        counted(std::ssize(to_come), "node"), some_of(to_come)));
  }
  std::vector<std::string> differences;
  if (!gone.empty()) differences.push_back("it keeps nodes that are gone (" + some_of(gone) + ")");
  if (!unknown.empty() && !plan.kept.empty()) differences.push_back("it does not know " + some_of(unknown));
  if (differences.empty()) return;
  warnings.push_back(
      fmt::format("the chosen plan is stale: {}. It is followed on the other nodes; optimize again",
                  fmt::join(differences, ", and ")));
}

/// Finds the pod that is yet to make each of a plan's moves.
class Progress {
 public:
  Progress(const Problem& problem, const Snapshot& original, const Plan& plan)
      : problem_(problem), waves_(plan.waves.size()) {
    const Snapshot& snapshot = problem.snapshot();
    for (const Provision& order : plan.provision) to_come_.insert(order.node);
    for (const auto& [workload, node, count] : plan.replicas) {
      if (const auto id = snapshot.find_node(node)) surplus_[{workload, *id}] = -count;
    }
    for (PodId id = 0; id < problem.pod_count(); ++id) {
      if (!snapshot.pods[id].terminating()) shift(id, no_node, problem.pod(id).home);
    }
    std::map<std::string_view, Route> routes;
    for (int wave = 0; wave < std::ssize(plan.waves); ++wave) {
      for (const Move& move : plan.waves[wave]) routes[move.pod].push_back({wave, &move});
    }
    for (const PodId id : problem.movable()) {
      const Pod& pod = snapshot.pods[id];
      if (!original.find_pod(pod.name)) continue;
      const auto route = routes.find(pod.name);
      if (route == routes.end()) {
        stand_ins_[pod.workload].push_back(id);
      } else {
        follow(id, route->second);
        routes.erase(route);
      }
    }
    for (const auto& [name, route] : routes) find_stand_in(route);
  }

  const std::vector<PodId>& awaiting() const { return awaiting_; }

  std::vector<std::vector<PlanSteps::Step>> waves() && {
    std::vector<std::vector<PlanSteps::Step>> result;
    for (auto& wave : waves_) {
      if (wave.empty()) continue;
      // A wave is placed in the order listed.
      std::ranges::sort(wave, {}, &Due::move);
      auto& steps = result.emplace_back();
      // A plan that moves a pod twice in one wave is invalid, and only the last of those moves is followed.
      std::map<PodId, const Move*> last;
      for (const Due& due : wave) last[due.step.pod] = due.move;
      for (const Due& due : wave) {
        if (last[due.step.pod] == due.move) steps.push_back(due.step);
      }
    }
    return result;
  }

 private:
  struct Hop {
    int wave = 0;
    const Move* move = nullptr;
  };
  using Route = std::vector<Hop>;

  struct Due {
    const Move* move = nullptr;
    PlanSteps::Step step;
  };

  void shift(PodId pod, NodeId from, NodeId to) {
    const std::string& workload = problem_.snapshot().pods[pod].workload;
    if (const auto at = surplus_.find({workload, from}); at != surplus_.end()) --at->second;
    if (const auto at = surplus_.find({workload, to}); at != surplus_.end()) ++at->second;
  }

  int surplus(std::string_view workload, NodeId node) const {
    const auto at = surplus_.find({workload, node});
    return at == surplus_.end() ? 0 : at->second;
  }

  /// A pod that is on none of the route's nodes has only the last hop to go.
  void follow(PodId id, const Route& route) {
    const std::string& at = problem_.snapshot().pods[id].node;
    if (at == route.back().move->to) return;
    const auto next = std::ranges::find_if(route, [&](const Hop& hop) { return hop.move->from == at; });
    NodeId from = problem_.pod(id).home;
    for (auto hop = next == route.end() ? route.end() - 1 : next; hop != route.end(); ++hop) {
      const auto to = problem_.snapshot().find_node(hop->move->to);
      if (to_come_.contains(hop->move->to)) awaiting_.push_back(id);
      if (!to || *to == from) continue;
      waves_[hop->wave].push_back({hop->move, {id, *to}});
      shift(id, from, *to);
      from = *to;
    }
  }

  /// The pod has been renamed. Its move is still due if its target lacks a replica that is Pending or spare
  /// elsewhere.
  void find_stand_in(const Route& route) {
    const Move& last = *route.back().move;
    const auto target = problem_.snapshot().find_node(last.to);
    if (!target || surplus(last.workload, *target) >= 0) return;
    std::vector<PodId>& pods = stand_ins_[last.workload];
    auto chosen = std::ranges::find_if(pods, [&](PodId pod) {
      return problem_.pod(pod).home == no_node || surplus(last.workload, problem_.pod(pod).home) > 0;
    });
    if (chosen == pods.end()) {
      // It may be on the third node of a detour, which has no count.
      chosen = std::ranges::find_if(pods, [&](PodId pod) {
        return route.size() > 1 && problem_.snapshot().pods[pod].node == last.from;
      });
    }
    if (chosen == pods.end()) return;
    follow(*chosen, route);
    pods.erase(chosen);
  }

  const Problem& problem_;
  std::map<std::pair<std::string_view, NodeId>, int> surplus_;  ///< Replicas beyond the plan's count.
  std::unordered_map<std::string_view, std::vector<PodId>> stand_ins_;
  std::vector<std::vector<Due>> waves_;
  std::set<std::string_view> to_come_;
  std::vector<PodId> awaiting_;
};

void tighten(PerResource<double>& ours, const PerResource<double>& theirs) {
  ours = {std::min(ours.cpu, theirs.cpu), std::min(ours.memory, theirs.memory),
          std::min(ours.storage, theirs.storage), std::min(ours.gpu, theirs.gpu)};
}

}  // namespace

Guidance guidance_of(const Problem& problem, const Snapshot& original, const Plan* plan,
                     std::vector<std::string>& warnings) {
  Guidance guidance{std::vector<bool>(problem.node_count())};
  if (plan == nullptr) return guidance;
  std::optional<Plan> renamed;
  if (!plan->provision.empty()) plan = &renamed.emplace(with_arrived_nodes(problem.snapshot(), *plan));
  check_nodes(problem.snapshot(), *plan, warnings);
  for (const std::string& name : plan->release) {
    if (const auto node = problem.snapshot().find_node(name)) guidance.released[*node] = true;
  }
  Progress progress(problem, original, *plan);
  guidance.awaiting = progress.awaiting();
  guidance.waves = std::move(progress).waves();
  guidance.lacks_nodes = !plan->provision.empty();
  return guidance;
}

bool shares_no_node(const Snapshot& snapshot, const Plan& plan) {
  if (plan.provision.empty()) return NodeDifferences(snapshot, plan).total;
  return NodeDifferences(snapshot, with_arrived_nodes(snapshot, plan)).total;
}

Settings within_limits_of(const Plan* plan, Settings settings) {
  if (plan == nullptr || !plan->settings) return settings;
  Limits& ours = settings.limits;
  const Limits& theirs = plan->settings->limits;
  tighten(ours.ceiling, theirs.ceiling);
  tighten(ours.overcommit, theirs.overcommit);
  ours.terminating_share = std::min(ours.terminating_share, theirs.terminating_share);
  if (theirs.slow_start_seconds > 0 &&
      (ours.slow_start_seconds == 0 || theirs.slow_start_seconds < ours.slow_start_seconds))
    ours.slow_start_seconds = theirs.slow_start_seconds;
  for (const PodScope& held : plan->settings->hold) {
    if (std::ranges::find(settings.hold, held) == settings.hold.end()) settings.hold.push_back(held);
  }
  return settings;
}

}  // namespace stowage
