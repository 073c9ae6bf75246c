#include "models/survival/survival.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "cluster/family.hpp"
#include "models/rules/capacity.hpp"

namespace stowage {
namespace {

/// Growth is one case, in which nothing is lost.
std::vector<std::vector<NodeId>> cases_of(const Placement& placement, Survive extent) {
  return extent == Survive::none ? std::vector<std::vector<NodeId>>(1) : losses_of(placement, extent);
}

std::vector<PodId> left_out_of(Rehearsal& rehearsal, std::span<const NodeId> lost,
                               const Rehearsal::Judge& judge, std::span<const int> put_off) {
  if (!lost.empty()) return rehearsal.stranded_by(lost, judge, put_off);
  const std::span<const PodId> future = rehearsal.placement().problem().future_replicas();
  return rehearsal.without_room({future.begin(), future.end()}, judge, put_off);
}

/// Puts the pods that have no excuse first, and counts them.
int sort_out_unexcused(const Problem& problem, std::span<const int> excuses, std::vector<PodId>& pods) {
  std::map<ClassId, int> seen;
  std::vector<PodId> excused;
  std::erase_if(pods, [&](PodId pod) {
    const ClassId kind = problem.pod(pod).kind;
    if (++seen[kind] > excuses[kind]) return false;
    excused.push_back(pod);
    return true;
  });
  const auto unexcused = static_cast<int>(pods.size());
  pods.insert(pods.end(), excused.begin(), excused.end());
  return unexcused;
}

/// A pod that only a new node could take would otherwise have a second one bought to stand by.
bool needs_a_new_node(const Problem& problem, PodId pod) {
  const ClassId kind = problem.pod(pod).kind;
  const std::span<const NodeId> nodes = problem.candidate_nodes(kind);
  const auto takes_it = [&](NodeId node) { return fits_alone(problem.sizes(), node, kind); };
  const auto first = std::ranges::find_if(nodes, takes_it);
  return first != nodes.end() && problem.is_new(*first);
}

}  // namespace

Survival::Survival(const Placement& start, const std::vector<std::unique_ptr<const Rule>>& rules) {
  const Problem& problem = start.problem();
  const Survive survive = problem.settings().survive;
  if (survive != Survive::none) demands_.push_back({survive});
  if (survive == Survive::zone) demands_.push_back({Survive::node, false});
  if (!problem.future_replicas().empty()) demands_.push_back({Survive::none});

  Rehearsal today(start, rules, Rehearsal::Nodes::all);
  for (Demand& demand : demands_) {
    demand.excuses.resize(problem.class_count());
    learn(demand, today, {});
  }
  // A pod that every plan has to place is judged from where it could go today.
  std::vector<PodId> homeless;
  for (const PodId pod : problem.movable()) {
    const NodeId home = problem.pod(pod).home;
    if (home == no_node || problem.node(home).grade == Grade::fatal) homeless.push_back(pod);
  }
  if (!homeless.empty()) {
    today.rehouse(homeless);
    for (Demand& demand : demands_) learn(demand, today, homeless);
  }
  for (const PodId pod : homeless) {
    if (!needs_a_new_node(problem, pod)) continue;
    for (Demand& demand : demands_) {
      ++demand.excuses[problem.pod(pod).kind];
      ++demand.worst;
    }
    excused_.push_back(problem.snapshot().pods[pod].name);
  }
  make_sorted_set(excused_);
}

/// Excuses what is left out today. With `only`, which is sorted, no other pod of the snapshot is excused.
void Survival::learn(Demand& demand, Rehearsal& today, std::span<const PodId> only) {
  const Problem& problem = today.placement().problem();
  const auto count = [](std::span<const PodId> pods) { return static_cast<int>(pods.size()); };
  for (const std::vector<NodeId>& lost : cases_of(today.placement(), demand.extent)) {
    const std::vector<PodId> left_out = left_out_of(today, lost, count, {});
    demand.worst = std::max(demand.worst, count(left_out));
    std::map<ClassId, int> by_class;
    for (const PodId pod : left_out) {
      const bool real = pod < problem.pod_count();
      if (real && !only.empty() && !std::ranges::binary_search(only, pod)) continue;
      const ClassId kind = problem.pod(pod).kind;
      demand.excuses[kind] = std::max(demand.excuses[kind], ++by_class[kind]);
      if (real && demand.required) excused_.push_back(problem.snapshot().pods[pod].name);
    }
  }
}

std::span<const int> Survival::excuses(Survive extent) const {
  const auto demand = std::ranges::find(demands_, extent, &Demand::extent);
  return demand == demands_.end() ? std::span<const int>() : demand->excuses;
}

Shortfall Survival::play(Rehearsal& end, const Demand& demand, std::vector<NodeId> lost, Standard standard) {
  const Problem& problem = end.placement().problem();
  const auto judge = [&](std::span<const PodId> left_out) {
    std::vector<PodId> pods(left_out.begin(), left_out.end());
    const int over_the_worst =
        standard == Standard::aimed_at ? static_cast<int>(pods.size()) - demand.worst : 0;
    return std::max(sort_out_unexcused(problem, demand.excuses, pods), over_the_worst);
  };
  std::vector<PodId> left_out = left_out_of(end, lost, judge, demand.excuses);
  const int pods = judge(left_out);
  if (const int unexcused = sort_out_unexcused(problem, demand.excuses, left_out)) left_out.resize(unexcused);
  return {pods, pods, demand.extent, std::move(lost), std::move(left_out)};
}

Shortfall Survival::shortfall_in(Rehearsal& end, Survive extent, std::vector<NodeId> lost) const {
  return play(end, *std::ranges::find(demands_, extent, &Demand::extent), std::move(lost),
              Standard::aimed_at);
}

Shortfall Survival::shortfall(Rehearsal& end, Standard standard, int enough) const {
  Shortfall result;
  for (const Demand& demand : demands_) {
    if (!demand.required && standard == Standard::required) continue;
    for (std::vector<NodeId>& lost : cases_of(end.placement(), demand.extent)) {
      Shortfall one = play(end, demand, std::move(lost), standard);
      if (result.pods > 0) {
        result.pods += one.pods;
      } else if (one.pods > 0) {
        result = std::move(one);
      }
      if (result.pods >= enough) return result;
    }
  }
  return result;
}

Refusal refusal_for(const Problem& problem, const Shortfall& shortfall) {
  const PodId first = shortfall.left_out.front();
  const std::size_t others = shortfall.left_out.size() - 1;
  const std::string more = others == 0 ? "" : fmt::format(" and {} more", others);
  if (shortfall.extent == Survive::none) {
    return {"growth",
            fmt::format("the kept nodes have no room for a further replica of {}{}",
                        family_of(problem.example(problem.pod(first).kind)), more),
            "", remedy_for_shortfall("growth")};
  }
  const Node& node = problem.snapshot().nodes[shortfall.lost.front()];
  const std::string zone = node.zone.empty() ? "the nodes of no known zone" : "zone " + node.zone;
  const std::string& name = problem.snapshot().pods[first].name;
  return {"survive",
          fmt::format("after the loss of {}, the other kept nodes would have no place for {}{}",
                      shortfall.extent == Survive::zone ? zone : node.name, name, more),
          name, remedy_for_shortfall("survive")};
}

std::string remedy_for_shortfall(std::string_view rule) {
  if (rule == "survive") return "add a node, or lower --survive";
  return rule == "growth" ? "lower `growth` in the config" : "";
}

}  // namespace stowage
