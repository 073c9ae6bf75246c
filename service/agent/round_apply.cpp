#include "service/agent/round_apply.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "live/apply/passing_blockers.hpp"

namespace stowage {
namespace {

using Ending = ApplyReport::Outcome;

/// That is an everyday answer of a cloud, and another type may well be had.
bool met_no_capacity(const AddedNode& node) {
  return node.state == AddedNode::State::unavailable &&
         lower_case(node.detail).find("capacity") != std::string::npos;
}

/// Other pods took the room that a new pod was to start in. The old one has served throughout.
bool was_crowded_out(const Blocker& failed) {
  const std::size_t verdict = failed.detail.find(" found no node: ");
  return failed.detail.find("Insufficient ", verdict) != std::string::npos ||
         failed.detail.find("Too many pods", verdict) != std::string::npos;
}

nlohmann::json effects_of(const ApplyReport& report) {
  int moves = 0;
  std::set<std::string> workloads;
  std::set<std::string> nodes;
  std::set<std::string> unremovable;
  for (const MoveReport& move : report.moves) {
    if (move.planned.from.empty() || (!move.evicted && move.replacement.empty())) continue;
    moves += move.evicted ? 1 : 0;
    workloads.insert(move.planned.workload);
    nodes.insert(move.landed);
  }
  for (const Blocker& blocker : report.left) nodes.insert(blocker.node);
  for (const Blocker& blocker : report.not_removed) unremovable.insert(blocker.node);
  std::set<std::string> scarce;
  for (const AddedNode& node : report.added) {
    if (met_no_capacity(node)) scarce.insert(node.instance_type);
  }
  workloads.erase("");
  nodes.erase("");
  return {{"moves", moves},
          {"workloads", workloads},
          {"nodes", nodes},
          {"released", report.released},
          {"unremovable", unremovable},
          {"scarce", scarce}};
}

std::string with_blocker(const std::string& lead, const Blocker& blocker) {
  return fmt::format("{}: {}{}, {}", lead, blocker.node, blocker.pod.empty() ? "" : " holds " + blocker.pod,
                     blocker.detail.empty() ? "for the reason " + blocker.reason : "as " + blocker.detail);
}

/// What went wrong in an apply that went on regardless. Empty when nothing did.
std::string mishap_in(const ApplyReport& report) {
  for (const Blocker& blocker : report.left) {
    if (blocker.reason == failed_move_reason && !was_crowded_out(blocker))
      return with_blocker("a move failed", blocker);
  }
  for (const AddedNode& node : report.added) {
    if (node.state >= AddedNode::State::unavailable && !met_no_capacity(node))
      return fmt::format("a new {} could not be had: {}", node.instance_type, node.detail);
  }
  return report.detached.empty() ? "" : some_of(report.detached) + " is still detached";
}

}  // namespace

std::string reason_of(const ApplyReport& report) {
  return report.differences.empty() ? report.reason : report.reason + ": " + some_of(report.differences);
}

ApplyOptions options_for_round(ApplyOptions options, const AgentTask& task) {
  const auto& [deadline, most_moves] = task.round.value();
  options.repair = !task.plan.release.empty();
  if (deadline) options.deadline = std::chrono::system_clock::from_time_t(*deadline);
  if (!most_moves) return options;
  int planned = 0;
  for (const Wave& wave : task.plan.waves)
    planned += std::ranges::count_if(wave, [](const Move& move) { return !move.from.empty(); });
  options.repair_margin = {std::max(*most_moves - planned, 0), 0};
  return options;
}

bool has_ended_in_order(const ApplyReport& report) {
  return report.outcome == Ending::done || report.outcome == Ending::partial ||
         report.outcome == Ending::deadline;
}

TaskNews news_of_round(const ApplyReport& report, bool was_begun) {
  TaskNews news{"succeeded", reason_of(report)};
  const std::string mishap = mishap_in(report);
  const bool only_lacked_capacity = std::ranges::any_of(report.added, [&](const AddedNode& node) {
    return met_no_capacity(node) && report.reason.ends_with(node.detail);
  });
  if (!was_begun) {
    // A plan that its provider cannot carry out would be made again and again.
    const bool is_hopeless = report.outcome == Ending::declined && report.not_removed.empty();
    news.state = is_hopeless ? "failed" : "refused";
    if (!report.not_removed.empty())
      news.reason = with_blocker("its provider cannot remove a node", report.not_removed.front());
  } else if (report.outcome == Ending::stopped && !report.outdated && !only_lacked_capacity) {
    news.state = "failed";
  } else if (!mishap.empty()) {
    news = {"failed", mishap};
  } else if (!has_ended_in_order(report)) {
    news = {"cancelled", report.reason};
  } else if (!report.not_removed.empty()) {
    news.reason = with_blocker(report.reason, report.not_removed.front());
  } else if (!report.left.empty()) {
    news.reason = with_blocker(report.reason, report.left.front());
  } else if (report.outcome == Ending::done) {
    news.reason.clear();
  }
  news.effects = effects_of(report);
  return news;
}

}  // namespace stowage
