#include "apps/reports/blockers.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

bool can_be_allowed(std::string_view reason) {
  const auto* found = std::ranges::find(hold_names, reason);
  return found != hold_names.end() && can_be_lifted(static_cast<Hold>(found - hold_names.begin()));
}

}  // namespace

void add_blockers(Page& page, std::span<const Blocker> blockers) {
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
  std::vector<std::string> liftable;
  for (const auto& [reason, nodes] : nodes_by_reason) {
    tally.push_back(fmt::format("{} {}", nodes, reason));
    if (can_be_allowed(reason)) liftable.push_back(reason);
  }
  page.section(fmt::format("{} cannot be released ({}):", counted(std::ssize(blockers), "node"),
                           fmt::join(tally, ", ")));
  page.excerpt("lll", {"node", "blocked by", "reason"}, std::move(rows));
  if (!liftable.empty()) {
    page.line(fmt::format("`--allow {}` lifts the holds that can be lifted.", fmt::join(liftable, ",")));
  }
}

Json blocker_json(const Blocker& blocker) {
  return Json::object({{"node", blocker.node},
                       {"pod", Json::null_if_empty(blocker.pod)},
                       {"reason", blocker.reason},
                       {"detail", Json::null_if_empty(blocker.detail)}});
}

}  // namespace stowage
