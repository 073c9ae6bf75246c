#include "apps/reports/drain_report.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "apps/reports/availability.hpp"
#include "apps/reports/explanation.hpp"
#include "apps/text/money.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::size_t most_drain_rows = 40;

struct DrainMove {
  int wave = 0;  ///< From 1.
  const Move* move = nullptr;
  bool makes_room = false;  ///< The pod is from a node that is not drained.
};

std::vector<DrainMove> moves_of_drain(const Drain& drain) {
  std::vector<DrainMove> moves;
  std::set<std::string_view> leaving;  // A pod may wait on another node on its way.
  int number = 0;
  for (const Wave& wave : drain.result.plan.waves) {
    ++number;
    for (const Move& move : wave) {
      if (std::ranges::binary_search(drain.nodes, move.from)) leaving.insert(move.pod);
      moves.push_back({number, &move, !leaving.contains(move.pod)});
    }
  }
  return moves;
}

std::string drain_headline(const Drain& drain) {
  const auto& [plan, summary, emptied, left] = drain.result;
  const bool single = drain.nodes.size() == 1;
  if (emptied.empty()) {
    return single ? fmt::format("{} cannot be emptied.", drain.nodes[0])
                  : fmt::format("None of the {} nodes can be emptied.", drain.nodes.size());
  }
  const std::string which =
      emptied.size() == drain.nodes.size()
          ? some_of(emptied, 5)
          : fmt::format("{} of the {} nodes ({})", emptied.size(), drain.nodes.size(), some_of(emptied, 5));
  if (summary.moves == 0) return fmt::format("No pod has to move to empty {}.", which);
  return fmt::format("The plan empties {}, with {} in {}.", which, counted(summary.moves, "move"),
                     counted(summary.waves, "wave"));
}

void add_drain_moves(Page& page, const std::vector<DrainMove>& moves, bool making_room) {
  Rows rows;
  for (const auto& [wave, move, makes_room] : moves) {
    if (makes_room != making_room) continue;
    rows.push_back(
        {std::to_string(wave), move->pod, move->from, move->to, move->start_first ? "starts first" : ""});
  }
  if (rows.empty()) return;
  making_room ? page.section("These pods of other nodes move to make room:") : page.gap();
  page.excerpt("rllll", {"wave", "pod", "from", "to", ""}, std::move(rows), most_drain_rows);
}

void add_kept_nodes(Page& page, const std::vector<KeptNode>& nodes) {
  bool stops_one = false;
  for (const KeptNode& node : nodes) {
    page.section(node.emptied ? fmt::format("{} is emptied, but not released, because of:", node.name)
                              : fmt::format("{} is left as it is, because of:", node.name));
    page.excerpt("lll", {"pod", "reason", "smallest change"}, cause_rows(node.causes));
    stops_one |= std::ranges::count(node.causes, "--allow sole-replica", &Cause::remedy) > 0;
  }
  if (stops_one) page.section("With --allow sole-replica, such a pod's workload is down while it moves.");
}

}  // namespace

Page drain_text(const Drain& drain) {
  Page page;
  page.line(drain_headline(drain));
  if (const auto released = std::ssize(drain.result.plan.release); released > 0 && drain.saving) {
    page.line(fmt::format("Removing {} saves {}.",
                          released == 1 ? drain.result.plan.release[0] : "the " + counted(released, "node"),
                          Money(false).words(*drain.saving)));
  }
  const std::vector<DrainMove> moves = moves_of_drain(drain);
  add_drain_moves(page, moves, false);
  add_drain_moves(page, moves, true);
  if (!drain.result.emptied.empty()) add_availability(page, drain.result.plan);
  add_kept_nodes(page, drain.kept);
  return page;
}

Json drain_json(const Drain& drain) {
  const auto step_json = [](const DrainMove& each) {
    return Json::object({{"wave", each.wave},
                         {"pod", each.move->pod},
                         {"from", each.move->from},
                         {"to", each.move->to},
                         {"start_first", each.move->start_first},
                         {"makes_room", each.makes_room}});
  };
  const auto kept_json = [](const KeptNode& node) {
    return Json::object(
        {{"node", node.name}, {"emptied", node.emptied}, {"causes", causes_json(node.causes)}});
  };
  const auto& [plan, summary, emptied, left] = drain.result;
  Json json = Json::object({{"nodes", Json::list(drain.nodes)},
                            {"emptied", Json::list(emptied)},
                            {"released", Json::list(plan.release)},
                            {"kept", Json::list(drain.kept, kept_json)},
                            {"monthly_saving", Money(!drain.saving).monthly(drain.saving.value_or(0))},
                            {"moves", summary.moves},
                            {"waves", summary.waves},
                            {"steps", Json::list(moves_of_drain(drain), step_json)}});
  add_availability(json, plan);
  return json;
}

}  // namespace stowage
