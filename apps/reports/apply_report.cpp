#include "apps/reports/apply_report.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include <fmt/format.h>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

using Outcome = ApplyReport::Outcome;

constexpr std::array<std::string_view, 6> outcome_names = {"done",  "dry-run", "declined",
                                                           "stale", "stopped", "interrupted"};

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

}  // namespace

std::string preview_text(const ApplyPreview& preview) {
  const Plan& plan = preview.plan;
  Page page;
  page.line(preview.resumes
                ? fmt::format("Resuming on {}. The rest is verified once the moves under way have ended.",
                              preview.cluster)
                : fmt::format("The plan holds on {}.", preview.cluster));
  Rows rows;
  for (std::size_t wave = 0; wave < plan.waves.size(); ++wave) {
    for (const Move& move : plan.waves[wave])
      rows.push_back(
          {std::to_string(wave + 1), move.pod, move.from.empty() ? "(Pending)" : move.from, move.to});
  }
  page.line(fmt::format(
      "It has {} to make, in {}.", counted(std::ssize(rows), "move"),
      counted(std::ranges::count_if(plan.waves, [](const Wave& wave) { return !wave.empty(); }), "wave")));
  if (constexpr std::size_t shown = 30; !rows.empty()) {
    const std::size_t more = rows.size() - std::min(rows.size(), shown);
    rows.resize(rows.size() - more);
    rows.insert(rows.begin(), {"wave", "pod", "from", "to"});
    page.table("rlll", std::move(rows));
    if (more > 0) page.command(fmt::format("and {} more, which the plan file lists", more));
  }
  std::vector<std::string> jobs(plan.creates.size());
  std::ranges::transform(plan.creates, jobs.begin(), &Creation::job);
  add_names(page, "It creates or scales up", "job", jobs);
  add_names(page, "It force-deletes", "stuck pod", plan.cleanup);
  add_names(page, "It cordons, and does not delete,", "node", plan.release);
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
    page.line("Nothing was changed.");
    return page.text();
  }
  if (report.outcome == Outcome::stale) {
    page.line(fmt::format("The plan is stale, and nothing was changed: {}.", report.reason));
    Rows rows;
    for (const std::string& difference : report.differences) rows.push_back({difference});
    page.excerpt("l", {"differences"}, std::move(rows), 20);
    return page.text();
  }
  page.line(report.outcome == Outcome::done ? "The plan was carried out."
                                            : fmt::format("Stopped: {}.", report.reason));
  add_landings(page, report.moves);
  Rows remarks;
  for (const std::string& difference : report.differences) remarks.push_back({difference});
  if (!remarks.empty()) page.excerpt("l", {"why"}, std::move(remarks), 20);
  add_names(page, "Cleared", "stuck pod", report.cleared);
  add_names(page, "You can now switch off", "cordoned node", report.released);
  add_names(page, "Our cordon stays on", "node", report.cordoned);
  if (report.left_behind) {
    page.section(
        "The clean-up could not finish, so pods may still be held by our gate. Run `stowage apply --abort` "
        "as soon as the API server answers.");
  } else if (!report.cordoned.empty()) {
    page.section("--resume carries on, and `stowage apply --abort` lifts our cordons.");
  }
  return page.text();
}

std::string apply_report_json(const ApplyReport& report) {
  const auto move_json = [](const MoveReport& move) {
    return Json::object({{"pod", move.planned.pod},
                         {"wave", move.wave},
                         {"from", Json::null_if_empty(move.planned.from)},
                         {"to", move.planned.to},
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
                       {"left_behind", report.left_behind}})
      .text();
}

std::string abort_report_text(const AbortReport& report, const std::vector<std::string>& further_lines) {
  Page page;
  if (report.removed_admission) page.line("Removed our admission configuration.");
  add_names(page, "Removed our gate from", "pod", report.ungated);
  add_names(page, "Lifted our cordon from", "node", report.uncordoned);
  for (const std::string& line : further_lines) page.line(line);
  if (page.text().empty()) page.line("Nothing of ours was left in the cluster.");
  return page.text();
}

std::string abort_report_json(const AbortReport& report) {
  return Json::object({{"removed_admission", report.removed_admission},
                       {"ungated", Json::list(report.ungated)},
                       {"uncordoned", Json::list(report.uncordoned)}})
      .text();
}

}  // namespace stowage
