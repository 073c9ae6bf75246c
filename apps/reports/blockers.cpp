#include "apps/reports/blockers.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "apps/text/wording.hpp"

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
  Rows rows;
  for (const Blocker& blocker : blockers) {
    ++nodes_by_reason[blocker.reason];
    rows.push_back(
        {blocker.node, blocker.pod, blocker.reason + (blocker.detail.empty() ? "" : ": " + blocker.detail)});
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
    page.line(fmt::format("`--allow {}` lets such pods move.", fmt::join(liftable, ",")));
  }
}

}  // namespace stowage
