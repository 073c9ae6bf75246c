#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "scheduler/explain/causes.hpp"
#include "scheduler/explain/what_if.hpp"

namespace stowage {
namespace {

/// The holds that `--allow` lifts go in one option.
std::string remedy_for(const std::vector<Cause>& causes) {
  std::set<std::string_view> allowed;
  for (const Cause& cause : causes) allowed.insert(allowance_for(cause));
  allowed.erase("");
  std::vector<std::string> parts;
  for (const std::string& reason : reasons_of(causes)) {
    const Cause& cause = *std::ranges::find(causes, reason, &Cause::reason);
    if (cause.remedy.empty()) return "";
    if (allowance_for(cause).empty()) parts.push_back(cause.remedy);
  }
  if (!allowed.empty()) parts.insert(parts.begin(), fmt::format("--allow {}", fmt::join(allowed, ",")));
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

std::vector<BlockerGroup> rank_blockers(const Snapshot& snapshot, const Settings& settings,
                                        const PlanSteps& steps, int trials) {
  require_new_nodes(snapshot, steps);
  const Problem problem(snapshot, settings);
  const Placement start(problem);
  std::map<std::vector<std::string>, BlockerGroup> by_reasons;
  std::map<std::vector<std::string>, std::vector<Cause>> causes_by_reasons;
  for (NodeId node = 0; node < problem.existing_count(); ++node) {
    const std::vector<Cause> causes = causes_keeping(start, node);
    if (causes.empty()) continue;
    const auto [entry, fresh] = by_reasons.try_emplace(reasons_of(causes));
    if (fresh) entry->second = {.reasons = entry->first};
    std::ranges::copy(causes, std::back_inserter(causes_by_reasons[entry->first]));
    entry->second.nodes.push_back(snapshot.nodes[node].name);
    entry->second.price += problem.node(node).price;
  }
  std::vector<BlockerGroup> groups;
  groups.reserve(by_reasons.size());
  for (auto& [reasons, group] : by_reasons) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), &BlockerGroup::price);

  for (BlockerGroup& group : groups) {
    const std::vector<Cause>& causes = causes_by_reasons.at(group.reasons);
    group.remedy = remedy_for(causes);
    const std::optional<Settings> looser = allowing(settings, causes);
    if (!looser || trials-- <= 0) continue;
    std::vector<NodeId> nodes;
    nodes.reserve(group.nodes.size());
    for (const std::string& name : group.nodes) nodes.push_back(snapshot.find_node(name).value());
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) { return problem.node(node).price; });
    group.planned = true;
    group.variant = with_released(Model(snapshot, *looser), steps, nodes);
  }
  return groups;
}

}  // namespace stowage
