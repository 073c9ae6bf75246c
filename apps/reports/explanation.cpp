#include "apps/reports/explanation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include <fmt/format.h>

#include "apps/workflows/scheduling_run.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::array<std::string_view, 4> node_verdicts = {"released", "cannot", "not-worth-it",
                                                           "no-room-found"};
constexpr std::array<std::string_view, 7> pod_verdicts = {"moves", "placed",  "cleared", "stays",
                                                          "held",  "pending", "stranded"};

Json variant_json(const std::optional<Variant>& variant, Money money) {
  if (!variant) return {};
  return Json::object({{"freed", Json::list(variant->freed, std::identity())},
                       {"moves", variant->moves},
                       {"objectives", variant->objectives},
                       {"monthly_saving", money.monthly(-variant->objectives[Objective::resource])}});
}

void add_causes(Page& page, const std::vector<Cause>& causes) {
  if (causes.empty()) return;
  page.gap();
  page.excerpt("lll", {"pod", "reason", "smallest change"}, cause_rows(causes), 20);
}

void add_obstacles(Page& page, std::string_view pod, const std::vector<Obstacle>& obstacles) {
  if (obstacles.empty()) return;
  Rows rows;
  for (const Obstacle& each : obstacles) rows.push_back({std::to_string(each.nodes), each.rule, each.reason});
  page.section(fmt::format("What keeps {} off each node:", pod));
  page.excerpt("rll", {"nodes", "rule", "reason"}, std::move(rows), 20);
}

/// "saves 6 for 3 more moves, and worsens occupancy by 0.4".
std::string effects_of(const Variant& variant, Money money) {
  std::vector<std::string> worse;
  for (const Objective each :
       {Objective::occupancy, Objective::health, Objective::quality, Objective::residual}) {
    if (sense_of(each) * variant.objectives[each] > 1e-9)
      worse.push_back(fmt::format("{} by {:.3g}", name_of(each), std::abs(variant.objectives[each])));
  }
  return fmt::format("saves {} for {}{}", money.words(-variant.objectives[Objective::resource]),
                     variant.moves > 0 ? counted(variant.moves, "more move") : "no more moves",
                     worse.empty() ? "" : fmt::format(", and worsens {}", fmt::join(worse, ", ")));
}

std::string new_node_headline(int plan, const NodeInRun& node, const NodeAnswer& answer, Money money) {
  std::string fate = "No way was found to do without it.";
  if (answer.verdict == NodeAnswer::Verdict::released) fate = "It releases it again at the end.";
  if (answer.verdict == NodeAnswer::Verdict::not_worth)
    fate = fmt::format("Doing without it {}.", effects_of(*answer.variant, money));
  return fmt::format("Plan {} adds {}: {}. It costs {}. {}", plan, node.name, description_of(*node.added),
                     money.words(answer.price), fate);
}

std::string headline_of(int plan, const std::string& node, const NodeAnswer& answer, Money money) {
  switch (answer.verdict) {
    case NodeAnswer::Verdict::released:
      return fmt::format("Plan {} releases {}, which saves {} and moves {} off it.", plan, node,
                         money.words(answer.price), counted(answer.departures, "pod"));
    case NodeAnswer::Verdict::cannot:
      return fmt::format("{} cannot be released, by plan {} or any other under these settings. It costs {}.",
                         node, plan, money.words(answer.price));
    case NodeAnswer::Verdict::not_worth:
      return fmt::format("{} can be released, but plan {} does not find it worth it: doing so as well {}.",
                         node, plan, effects_of(*answer.variant, money));
    case NodeAnswer::Verdict::no_room:
      break;
  }
  return fmt::format(
      "Nothing holds {}, but plan {} needs it: no way was found to release it as well. It costs {}.", node,
      plan, money.words(answer.price));
}

std::string claim_of(const BlockerGroup& group, Money money) {
  if (group.variant)
    return fmt::format("frees {} of them, as planned and verified: that {}", group.variant->freed.size(),
                       effects_of(*group.variant, money));
  if (group.planned) return "a search with that change freed none";
  return group.remedy.empty() ? "" : "at most the price";
}

std::string nodes_at_end(const PlanSummary& plan) {
  if (!plan.purchase) return "keeps " + counted(plan.nodes, "node");
  return fmt::format("adds {} and ends with {}", counted(plan.purchase->nodes, "node"), plan.nodes);
}

/// A node that has several reasons counts under each.
void add_totals(Page& page, const std::vector<BlockerGroup>& groups, Money money) {
  std::map<std::string, std::pair<double, std::size_t>> totals;
  for (const BlockerGroup& group : groups) {
    for (const std::string& reason : group.reasons) {
      totals[reason].first += group.price;
      totals[reason].second += group.nodes.size();
    }
  }
  std::vector<std::pair<std::string, std::pair<double, std::size_t>>> ranked(totals.begin(), totals.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.second; });
  Rows rows = {{money.heading(), "nodes", "reason"}};
  for (const auto& [reason, total] : ranked)
    rows.push_back(
        {money.cell(total.first, ranked.front().second.first), std::to_string(total.second), reason});
  page.section("By each reason, alone or with others:");
  page.table("rrl", std::move(rows));
}

}  // namespace

Rows cause_rows(const std::vector<Cause>& causes) {
  Rows rows;
  for (const Cause& each : causes) {
    rows.push_back({each.pod.empty() ? "(the node)" : each.pod,
                    each.detail.empty() ? each.reason : fmt::format("{}: {}", each.reason, each.detail),
                    each.remedy.empty() ? "none" : each.remedy});
  }
  return rows;
}

Json causes_json(const std::vector<Cause>& causes) {
  return Json::list(causes, [](const Cause& each) {
    return Json::object({{"reason", each.reason},
                         {"pod", Json::null_if_empty(each.pod)},
                         {"detail", Json::null_if_empty(each.detail)},
                         {"remedy", Json::null_if_empty(each.remedy)}});
  });
}

Explanation explanation_of(int plan, const NodeInRun& node, const NodeAnswer& answer, Money money) {
  const std::vector<int>& releasing = node.releasing;
  Page page;
  page.line(node.added ? new_node_headline(plan, node, answer, money)
                       : headline_of(plan, node.name, answer, money));
  if (answer.arrivals > 0)
    page.line(fmt::format("The plan brings {} to it.", counted(answer.arrivals, "pod")));
  add_causes(page, answer.causes);
  if (!answer.causes.empty()) add_obstacles(page, answer.causes.front().pod, answer.obstacles);
  const auto is_allowance = [](const Cause& cause) { return cause.remedy.starts_with("--allow"); };
  if (answer.verdict == NodeAnswer::Verdict::cannot && std::ranges::all_of(answer.causes, is_allowance)) {
    page.section(
        answer.variant
            ? fmt::format("With that allowed, releasing it as well was planned and verified. It {}.",
                          effects_of(*answer.variant, money))
            : "With that allowed, no way was found to release it beside this plan's other releases.");
  }
  std::vector<std::string> ids(releasing.size());
  std::ranges::transform(releasing, ids.begin(), [](int id) { return std::to_string(id); });
  if (!ids.empty())
    page.section(
        fmt::format("It is released by {} {}.", ids.size() == 1 ? "plan" : "plans", some_of(ids, 8)));
  return {std::move(page),
          Json::object({{"plan", plan},
                        {"node", node.name},
                        {"added", node.added ? group_json(*node.added) : Json()},
                        {"verdict", node_verdicts.at(static_cast<std::size_t>(answer.verdict))},
                        {"price", answer.price},
                        {"monthly_price", money.monthly(answer.price)},
                        {"arrivals", answer.arrivals},
                        {"departures", answer.departures},
                        {"causes", causes_json(answer.causes)},
                        {"obstacles", obstacles_json(answer.obstacles)},
                        {"variant", variant_json(answer.variant, money)},
                        {"released_by", Json::list(releasing, std::identity())}})};
}

Explanation explanation_of(int plan, const std::string& pod, const PodAnswer& answer) {
  std::vector<std::string> legs;
  legs.reserve(answer.route.size());
  for (const auto& [wave, to] : answer.route) legs.push_back(fmt::format("to {} in wave {}", to, wave));
  std::string fate = answer.node.empty() ? "stays Pending" : "stays on " + answer.node;
  if (answer.verdict == PodAnswer::Verdict::cleared) fate = "is cleared from " + answer.node;
  if (!legs.empty())
    fate = fmt::format("goes{} {}", answer.node.empty() ? "" : " from " + answer.node,
                       fmt::join(legs, ", and then "));
  Page page;
  page.line(fmt::format("In plan {}, {} {}: {}.", plan, pod, fate, answer.why));
  add_causes(page, answer.causes);
  add_obstacles(page, "it", answer.obstacles);
  const auto step_json = [](const PodAnswer::Step& step) {
    return Json::object({{"wave", step.wave}, {"to", step.to}});
  };
  return {std::move(page),
          Json::object({{"plan", plan},
                        {"pod", pod},
                        {"verdict", pod_verdicts.at(static_cast<std::size_t>(answer.verdict))},
                        {"node", Json::null_if_empty(answer.node)},
                        {"route", Json::list(answer.route, step_json)},
                        {"why", answer.why},
                        {"causes", causes_json(answer.causes)},
                        {"obstacles", obstacles_json(answer.obstacles)}})};
}

Explanation explanation_of(const PlanSummary& plan, const std::vector<BlockerGroup>& groups, Money money) {
  Rows rows;
  int nodes = 0;
  double price = 0;
  for (const BlockerGroup& group : groups) {
    nodes += static_cast<int>(group.nodes.size());
    price += group.price;
    rows.push_back({money.cell(group.price, groups.front().price), std::to_string(group.nodes.size()),
                    fmt::to_string(fmt::join(group.reasons, ", ")),
                    group.remedy.empty() ? "none" : group.remedy, claim_of(group, money)});
  }
  Page page;
  page.line(fmt::format("Plan {} {}, at a price of {}. {}", plan.id, nodes_at_end(plan),
                        money.words(plan.objectives[Objective::resource]),
                        rows.empty() ? "No hold or rule ties a pod to any of them."
                                     : fmt::format("{} of them, at a price of {}, must stay in every plan.",
                                                   nodes, money.words(price))));
  if (!rows.empty()) {
    page.gap();
    page.excerpt("rrlll", {money.heading(), "nodes", "stay only for", "smallest change", "effect"},
                 std::move(rows), 20);
    if (std::ranges::any_of(groups, [](const BlockerGroup& group) { return group.reasons.size() > 1; }))
      add_totals(page, groups, money);
    page.section(
        "--node NODE names the pods. A price is an upper limit on the saving. A planned effect is what a "
        "short search from this plan found; "
        "optimizing again may find more.");
  }
  const auto blockers_json = [&](const BlockerGroup& group) {
    return Json::object({{"reasons", Json::list(group.reasons, std::identity())},
                         {"nodes", Json::list(group.nodes, std::identity())},
                         {"price", group.price},
                         {"monthly_price", money.monthly(group.price)},
                         {"remedy", Json::null_if_empty(group.remedy)},
                         {"planned", group.planned},
                         {"variant", variant_json(group.variant, money)}});
  };
  return {std::move(page),
          Json::object({{"plan", plan.id}, {"blockers", Json::list(groups, blockers_json)}})};
}

}  // namespace stowage
