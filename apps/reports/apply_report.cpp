#include "apps/reports/apply_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "apps/text/json.hpp"
#include "apps/text/money.hpp"
#include "apps/text/page.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

using Outcome = ApplyReport::Outcome;

constexpr std::array<std::string_view, 8> outcome_names = {"done",    "dry-run",     "declined", "stale",
                                                           "stopped", "interrupted", "deadline", "partial"};

void add_names(Page& page, std::string_view lead, std::string_view noun,
               const std::vector<std::string>& list) {
  if (!list.empty())
    page.line(fmt::format("{} {}: {}.", lead, counted(std::ssize(list), noun), some_of(list, 20)));
}

void add_landings(Page& page, const std::vector<MoveReport>& moves) {
  Rows missed;
  int on_target = 0;
  for (const auto& [planned, wave, landed, replacement, evicted] : moves) {
    on_target += landed == planned.to ? 1 : 0;
    const char* nowhere = replacement.empty() ? "(no replacement)" : "(Pending)";
    if (landed != planned.to && (evicted || !replacement.empty()))
      missed.push_back({std::to_string(wave), planned.pod, planned.to, landed.empty() ? nowhere : landed});
  }
  page.line(fmt::format("Of {}, {} landed as planned, {} did not, and {} not made.",
                        counted(std::ssize(moves), "move"), on_target, missed.size(),
                        fmt::format("{} {}", moves.size() - on_target - missed.size(),
                                    moves.size() - on_target - missed.size() == 1 ? "was" : "were")));
  if (!missed.empty()) page.excerpt("rlll", {"wave", "pod", "planned", "actual"}, std::move(missed), 20);
}

void add_differences(Page& page, const std::string& heading, const std::vector<std::string>& differences) {
  Rows rows;
  for (const std::string& difference : differences) rows.push_back({difference});
  if (!rows.empty()) page.excerpt("l", {heading}, std::move(rows), 20);
}

void add_nodes_left(Page& page, std::string_view lead, const std::vector<Blocker>& left) {
  if (left.empty()) return;
  page.line(lead);
  Rows rows;
  for (const auto& [node, pod, reason, detail] : left)
    rows.push_back({node, pod, detail.empty() ? reason : fmt::format("{}: {}", reason, detail)});
  page.excerpt("lll", {"node", "blocked by", "reason"}, std::move(rows), 20);
}

constexpr std::array<std::string_view, 4> node_state_names = {"kept", "given-back", "unavailable",
                                                              "unsettled"};

std::string_view state_name(const AddedNode& node) {
  return node_state_names.at(static_cast<std::size_t>(node.state));
}

/// Every one is listed, as each costs money.
void add_node_changes(Page& page, const std::vector<AddedNode>& added,
                      const std::vector<std::string>& removed, const std::vector<Blocker>& not_removed) {
  Rows rows{{"new node", "real name or key", "type", "zone", "state", ""}};
  for (const AddedNode& node : added) {
    rows.push_back({node.planned, node.name.empty() ? node.key : node.name, node.instance_type, node.zone,
                    std::string(state_name(node)), node.detail});
  }
  if (!added.empty()) page.table("llllll", std::move(rows));
  add_names(page, "Removed", "node", removed);
  add_nodes_left(page, "These nodes were not removed:", not_removed);
  if (std::ranges::count(added, AddedNode::State::unsettled, &AddedNode::state) > 0)
    page.line(
        "An unsettled node may be running and paid for. `stowage apply --abort` with its --provider gives it "
        "back.");
}

Json blocker_as_json(const Blocker& blocker) {
  return Json::object({{"node", blocker.node},
                       {"pod", Json::null_if_empty(blocker.pod)},
                       {"reason", blocker.reason},
                       {"detail", Json::null_if_empty(blocker.detail)}});
}

Json added_node_json(const AddedNode& node) {
  return Json::object({{"planned", node.planned},
                       {"name", Json::null_if_empty(node.name)},
                       {"instance_type", node.instance_type},
                       {"zone", Json::null_if_empty(node.zone)},
                       {"key", Json::null_if_empty(node.key)},
                       {"state", state_name(node)},
                       {"detail", Json::null_if_empty(node.detail)}});
}

void add_planned_purchase(Page& page, const ApplyPreview& preview) {
  const Plan& plan = preview.plan;
  if (plan.provision.empty()) return;
  page.line(
      fmt::format("It buys {} through {}.", counted(std::ssize(plan.provision), "node"), preview.provider));
  const Money money(false);
  Rows rows{{"wave", "node", "type", "zone", "like", money.heading()}};
  for (const Provision& node : plan.provision) {
    const InstanceType type = node.type.value_or(InstanceType{});
    const std::optional<double>& price = node.spot ? type.spot_price : type.price;
    rows.push_back({std::to_string(node.wave), node.node, node.instance_type + (node.spot ? " (spot)" : ""),
                    node.zone, node.like, price ? sum_of_money(money.shown(*price)) : "unknown"});
  }
  page.table("rllllr", std::move(rows));
  const std::optional<Purchase>& purchase = plan.notes.purchase;
  if (!purchase) return;
  page.line(fmt::format("New nodes cost {}.", money.words(purchase->price)));
  if (purchase->overlap_hours == 0) return;
  const auto minutes = [](double hours) {
    return counted(static_cast<std::int64_t>(std::ceil(60 * hours)), "minute");
  };
  page.line(fmt::format("Old and new overlap for about {}, which costs {}. {}",
                        minutes(purchase->overlap_hours), sum_of_money(purchase->overlap_cost()),
                        purchase->payback_hours ? fmt::format("The saving pays that back in {}.",
                                                              minutes(*purchase->payback_hours))
                                                : "The plan saves nothing that would pay that back."));
}

void add_planned_release(Page& page, const ApplyPreview& preview) {
  std::vector<std::string> nodes = preview.plan.release;
  if (preview.provider.empty()) return add_names(page, "It cordons, and does not delete,", "node", nodes);
  for (const Blocker& blocker : preview.not_removed) std::erase(nodes, blocker.node);
  add_names(page, fmt::format("It empties, and then removes through {},", preview.provider), "node", nodes);
  add_nodes_left(page, "It cordons these nodes, but cannot remove them:", preview.not_removed);
}

void add_still_detached(Page& page, const std::vector<std::string>& pods) {
  if (pods.empty()) return;
  page.section(
      fmt::format("Still detached: {}. No ReplicaSet took {} back, and an eviction was not safe or was "
                  "refused. Run `stowage apply "
                  "--abort` once other pods serve.",
                  some_of(pods, 20), pods.size() == 1 ? "it" : "them"));
}

void add_planned_moves(Page& page, const Plan& plan) {
  Rows rows;
  int first = 0;
  for (std::size_t wave = 0; wave < plan.waves.size(); ++wave) {
    for (const Move& move : plan.waves[wave]) {
      first += move.start_first ? 1 : 0;
      rows.push_back({std::to_string(wave + 1), move.pod, move.from.empty() ? "(Pending)" : move.from,
                      move.to, move.start_first ? "starts first" : ""});
    }
  }
  page.line(fmt::format(
      "It has {} to make, in {}.{}", counted(std::ssize(rows), "move"),
      counted(std::ranges::count_if(plan.waves, [](const Wave& wave) { return !wave.empty(); }), "wave"),
      first == 0 ? "" : fmt::format(" In {} of them the new pod starts first.", first)));
  if (rows.empty()) return;
  constexpr std::size_t shown = 30;
  const std::size_t more = rows.size() - std::min(rows.size(), shown);
  rows.resize(rows.size() - more);
  rows.insert(rows.begin(), {"wave", "pod", "from", "to", ""});
  page.table("rllll", std::move(rows));
  if (more > 0) page.command(fmt::format("and {} more, which --dry-run --json lists", more));
}

std::string preview_lead(const ApplyPreview& preview) {
  if (preview.resumes)
    return fmt::format("Resuming on {}. The rest is verified once the moves under way have ended.",
                       preview.cluster);
  return preview.differences.empty()
             ? fmt::format("The plan holds on {}.", preview.cluster)
             : fmt::format("The plan no longer holds on {}, so its moves have been planned again.",
                           preview.cluster);
}

}  // namespace

std::string preview_text(const ApplyPreview& preview) {
  const Plan& plan = preview.plan;
  Page page;
  page.line(preview_lead(preview));
  add_differences(page, "differences", preview.differences);
  add_planned_moves(page, plan);
  const std::vector<std::string>& down = plan.notes.outages;
  page.line(down.empty() ? "No workload goes down."
                         : fmt::format("{} {} down: {}.", counted(std::ssize(down), "workload"),
                                       down.size() == 1 ? "goes" : "go", some_of(down, down.size())));
  std::vector<std::string> jobs(plan.creates.size());
  std::ranges::transform(plan.creates, jobs.begin(), &Creation::job);
  add_names(page, "It creates or scales up", "job", jobs);
  add_names(page, "It force-deletes", "stuck pod", plan.cleanup);
  add_planned_purchase(page, preview);
  add_planned_release(page, preview);
  add_nodes_left(page, "These nodes cannot be released at present:", preview.left);
  if (preview.most_moves) {
    page.line(
        "Whenever the cluster changes, it plans again for the approved nodes, under the plan's settings.");
    page.line(fmt::format("It makes at most {} in all.", counted(*preview.most_moves, "move")));
  }
  page.line(preview.steering.empty()
                ? "Without steering, it only drains those nodes and fatal ones. The scheduler decides where "
                  "pods land, so the "
                  "plan's packing, hot spots and spread are given up, and the drain stops if room runs out."
                : fmt::format("New pods are steered by {}.", preview.steering));
  return page.text();
}

std::string apply_report_text(const ApplyReport& report) {
  Page page;
  if (report.outcome == Outcome::dry_run || report.outcome == Outcome::declined) {
    page.line(report.reason.empty() ? "Nothing was changed."
                                    : fmt::format("Nothing was changed: {}.", report.reason));
    if (!report.reason.empty()) add_differences(page, "why", report.differences);
    return page.text();
  }
  if (report.outcome == Outcome::stale) {
    page.line(fmt::format("The plan is stale, and nothing was changed: {}.", report.reason));
    add_differences(page, "differences", report.differences);
    page.line("If it releases nodes, --repair plans its moves again.");
    return page.text();
  }
  page.line(report.outcome == Outcome::done ? "The plan was carried out."
                                            : fmt::format("Stopped: {}.", report.reason));
  if (report.repairs > 0)
    page.line(fmt::format("Its moves were planned again {}.",
                          report.repairs == 1 ? "once" : counted(report.repairs, "time")));
  add_landings(page, report.moves);
  add_differences(page, "why", report.differences);
  add_nodes_left(page, "These nodes are left:", report.left);
  add_names(page, "It was planned to take down", "workload", report.outages);
  add_names(page, "Cleared", "stuck pod", report.cleared);
  add_node_changes(page, report.added, report.removed, report.not_removed);
  add_names(page, "You can now switch off", "cordoned node", report.released);
  add_names(page, "Our cordon stays on", "node", report.cordoned);
  add_still_detached(page, report.detached);
  if (report.left_behind) {
    page.section(
        "The clean-up could not finish, so pods may still be held by our gate, or detached. Run `stowage "
        "apply --abort` "
        "as soon as the API server answers.");
  } else if (!report.cordoned.empty()) {
    page.section("--resume carries on, and `stowage apply --abort` lifts our cordons.");
  } else if (report.outcome == Outcome::deadline) {
    page.section("--resume carries on.");
  }
  return page.text();
}

std::string apply_report_json(const ApplyReport& report) {
  const auto move_json = [](const MoveReport& move) {
    return Json::object({{"pod", move.planned.pod},
                         {"wave", move.wave},
                         {"from", Json::null_if_empty(move.planned.from)},
                         {"to", move.planned.to},
                         {"start_first", move.planned.start_first},
                         {"evicted", move.evicted},
                         {"landed", Json::null_if_empty(move.landed)},
                         {"replacement", Json::null_if_empty(move.replacement)}});
  };
  return Json::object({{"outcome", outcome_names.at(static_cast<std::size_t>(report.outcome))},
                       {"reason", Json::null_if_empty(report.reason)},
                       {"differences", Json::list(report.differences)},
                       {"moves", Json::list(report.moves, move_json)},
                       {"cleared", Json::list(report.cleared)},
                       {"released", Json::list(report.released)},
                       {"cordoned", Json::list(report.cordoned)},
                       {"left_behind", report.left_behind},
                       {"outages", Json::list(report.outages)},
                       {"detached", Json::list(report.detached)},
                       {"repairs", report.repairs},
                       {"left", Json::list(report.left, blocker_as_json)},
                       {"added", Json::list(report.added, added_node_json)},
                       {"removed", Json::list(report.removed)},
                       {"not_removed", Json::list(report.not_removed, blocker_as_json)}})
      .text();
}

std::string abort_report_text(const AbortReport& report, const std::vector<std::string>& further_lines) {
  Page page;
  if (report.removed_admission) page.line("Removed our admission configuration.");
  add_names(page, "Removed our gate from", "pod", report.ungated);
  add_names(page, "Lifted our cordon from", "node", report.uncordoned);
  add_names(page, "Handed back", "detached pod", report.handed_back);
  add_names(page, "Evicted", "detached pod", report.evicted);
  add_node_changes(page, report.added, report.removed, report.not_removed);
  for (const std::string& line : further_lines) page.line(line);
  add_still_detached(page, report.detached);
  if (page.text().empty()) page.line("Nothing of ours was left in the cluster.");
  return page.text();
}

std::string abort_report_json(const AbortReport& report) {
  return Json::object({{"removed_admission", report.removed_admission},
                       {"ungated", Json::list(report.ungated)},
                       {"uncordoned", Json::list(report.uncordoned)},
                       {"handed_back", Json::list(report.handed_back)},
                       {"evicted", Json::list(report.evicted)},
                       {"detached", Json::list(report.detached)},
                       {"added", Json::list(report.added, added_node_json)},
                       {"removed", Json::list(report.removed)},
                       {"not_removed", Json::list(report.not_removed, blocker_as_json)}})
      .text();
}

}  // namespace stowage
