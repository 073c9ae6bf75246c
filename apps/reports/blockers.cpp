#include "apps/reports/blockers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

bool can_be_allowed(std::string_view reason) {
  const auto* found = std::ranges::find(hold_names, reason);
  return found != hold_names.end() && can_be_lifted(static_cast<Hold>(found - hold_names.begin()));
}

/// Starting first is offered in place of an outage wherever it would do.
void add_allowances(Page& page, const Snapshot& snapshot, std::span<const Blocker> blockers) {
  std::set<std::string_view> liftable;
  bool may_start_first = false;
  for (const Blocker& blocker : blockers) {
    const Pod* pod = pod_held_for_uptime(snapshot, blocker);
    // Where starting first is allowed already, the detail says why it does not help.
    if (pod != nullptr && pod->may_start_first && blocker.detail.empty()) {
      may_start_first = true;
    } else if (can_be_allowed(blocker.reason)) {
      liftable.insert(blocker.reason);
      // A Job's one pod has both holds.
      if (pod != nullptr && pod->controller == Controller::job) liftable.insert(name_of(Hold::job));
    }
  }
  if (may_start_first) page.line(start_first_notice);
  if (liftable.empty()) return;
  page.line(fmt::format(
      "`--allow {}` lifts the {}holds that can be lifted.{}", fmt::join(liftable, ","),
      may_start_first ? "other " : "",
      liftable.contains(name_of(Hold::sole_replica)) ? " A sole replica is then down while it moves." : ""));
}

}  // namespace

void add_blockers(Page& page, const Snapshot& snapshot, std::span<const Blocker> blockers) {
  if (blockers.empty()) return;
  std::map<std::string, int> nodes_by_reason;
  // The reasons take turns, so that a list that is cut still shows each.
  std::multimap<int, const Blocker*> by_turn;
  for (const Blocker& blocker : blockers) by_turn.emplace(nodes_by_reason[blocker.reason]++, &blocker);
  Rows rows;
  for (const auto& [turn, blocker] : by_turn) {
    const auto& [node, pod, reason, detail] = *blocker;
    rows.push_back({node, pod, detail.empty() ? reason : fmt::format("{}: {}", reason, detail)});
  }
  std::vector<std::string> tally;
  tally.reserve(nodes_by_reason.size());
  for (const auto& [reason, nodes] : nodes_by_reason) tally.push_back(fmt::format("{} {}", nodes, reason));
  page.section(fmt::format("{} cannot be released ({}):", counted(std::ssize(blockers), "node"),
                           fmt::join(tally, ", ")));
  page.excerpt("lll", {"node", "blocked by", "reason"}, std::move(rows));
  add_allowances(page, snapshot, blockers);
}

const Pod* pod_held_for_uptime(const Snapshot& snapshot, const Blocker& blocker) {
  const auto pod = snapshot.find_pod(blocker.pod);
  const bool for_uptime =
      blocker.reason == name_of(Hold::sole_replica) || blocker.reason == name_of(Hold::critical);
  return pod && for_uptime ? &snapshot.pods[*pod] : nullptr;
}

Json blocker_json(const Blocker& blocker) {
  return Json::object({{"node", blocker.node},
                       {"pod", Json::null_if_empty(blocker.pod)},
                       {"reason", blocker.reason},
                       {"detail", Json::null_if_empty(blocker.detail)}});
}

}  // namespace stowage
