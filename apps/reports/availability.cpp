#include "apps/reports/availability.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::size_t most_outages_named = 10;
constexpr std::size_t most_excused_named = 10;

int count_moves(const Plan& plan, auto counts) {
  int total = 0;
  for (const Wave& wave : plan.waves) total += static_cast<int>(std::ranges::count_if(wave, counts));
  return total;
}

std::string outages_sentence(const Plan::Notes& notes) {
  if (!notes.exposure) return "";
  const int outages = notes.exposure->outages;
  if (outages == 0) return "No workload goes down.";
  return fmt::format("{} {} down until a new pod is Ready: {}.", counted(outages, "workload"),
                     outages == 1 ? "goes" : "go", some_of(notes.outages, most_outages_named));
}

std::string starts_sentence(int first, int moves) {
  if (first == 0) return "";
  if (first == moves) return fmt::format("{} move starts the new pod first.", moves == 1 ? "The" : "Every");
  return fmt::format("{} of the {} moves {} the new pod first.", first, moves,
                     first == 1 ? "starts" : "start");
}

std::vector<std::string> loss_row(std::string_view kind, const Stranding& worst) {
  if (worst.pods == 0) return {fmt::format("any {}", kind), "no pod"};
  const auto named = std::span(worst.examples).first(std::min<std::size_t>(worst.examples.size(), 3));
  const auto others = worst.pods - std::ssize(named);
  return {worst.lost.empty() ? "the nodes of no known zone" : fmt::format("{} {}", kind, worst.lost),
          fmt::format("{}: {}{}", counted(worst.pods, "pod"), fmt::join(named, ", "),
                      others > 0 ? fmt::format(" and {} more", others) : "")};
}

}  // namespace

void add_stranding(Page& page, std::string_view when, const Exposure& exposure,
                   std::span<const std::string> excused) {
  if (exposure.node.pods == 0 && exposure.zone.pods == 0) {
    page.section(fmt::format("{}, any one node or zone can be lost, and every pod placed again.", when));
  } else {
    page.section(fmt::format("{}, the worst loss of one node, and of one zone, would strand:", when));
    page.pairs({loss_row("node", exposure.node), loss_row("zone", exposure.zone)});
  }
  add_excused(page, excused);
}

void add_rise_in_stranding(Page& page, const Exposure& today, const Exposure& after) {
  if (after.node.pods > today.node.pods) {
    page.line(fmt::format(
        "That is worse than today, when a lost node would strand {}. `--survive node` keeps room for one.",
        counted(today.node.pods, "pod")));
  }
  if (after.zone.pods > today.zone.pods) {
    page.line(fmt::format(
        "That is worse than today, when a lost zone would strand {}. `--survive zone` keeps room for one, "
        "and the config's least_nodes keeps nodes in each.",
        counted(today.zone.pods, "pod")));
  }
}

void add_excused(Page& page, std::span<const std::string> excused) {
  if (excused.empty()) return;
  page.line(fmt::format("`--survive` excuses {} that could not be placed again today either: {}.",
                        counted(std::ssize(excused), "pod"), some_of(excused, most_excused_named)));
}

void add_availability(Page& page, const Plan& plan) {
  const int moves = count_moves(plan, [](const Move& move) { return !move.from.empty(); });
  const std::string outages = moves > 0 ? outages_sentence(plan.notes) : "";
  const std::string starts = starts_sentence(count_moves(plan, &Move::start_first), moves);
  if (!outages.empty() || !starts.empty())
    page.section(outages + (outages.empty() || starts.empty() ? "" : " ") + starts);
  if (plan.notes.exposure) add_stranding(page, "Afterwards", *plan.notes.exposure, plan.notes.excused);
}

void add_availability(Json& json, const Plan& plan) {
  json.add("start_first_moves", count_moves(plan, &Move::start_first));
  json.add("outages", Json::list(plan.notes.outages));
  json.add("exposure", Json(plan.notes.exposure));
  json.add("excused", Json::list(plan.notes.excused));
}

}  // namespace stowage
