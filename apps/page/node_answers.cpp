#include "apps/page/node_answers.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "base/parallel.hpp"
#include "scheduler/explain/causes.hpp"
#include "scheduler/explain/node_answer.hpp"
#include "scheduler/explain/what_if.hpp"

namespace stowage {
namespace {

/// As `explain` prints.
constexpr std::size_t most_plans_named = 8;
constexpr std::size_t most_rows = 20;

/// A large cluster's nodes share about so many rows of causes.
constexpr std::size_t rows_in_all = 20'000;

/// A trial's time grows with the pods.
std::size_t most_trials(const Problem& problem) { return 1'500'000 / std::max(problem.pod_count(), 400); }

/// The first `most`, and beyond those the first of each further reason.
Json cause_lines(std::vector<Cause> causes, std::size_t most) {
  std::vector<Cause> named;
  std::set<std::string> reasons;
  for (Cause& cause : causes) {
    if (reasons.insert(cause.reason).second || named.size() < most) named.push_back(std::move(cause));
  }
  return Json::list(named, [](const Cause& each) {
    return Json::object(
        {{"pod", each.pod}, {"reason", each.reason}, {"detail", each.detail}, {"remedy", each.remedy}});
  });
}

Json variant_line(const std::optional<Variant>& variant, Money money) {
  if (!variant) return {};
  return Json::object({{"moves", variant->moves},
                       {"saving", money.shown(-variant->objectives[Objective::resource])},
                       {"objectives", variant->objectives}});
}

Json trial_line(const NodeAnswer& answer, Money money) {
  const auto obstacle_line = [](const Obstacle& each) {
    return Json::object({{"nodes", each.nodes}, {"rule", each.rule}, {"reason", each.reason}});
  };
  const bool is_held = answer.verdict == NodeAnswer::Verdict::cannot;
  const auto obstacles = std::span(answer.obstacles).first(std::min(answer.obstacles.size(), most_rows));
  return Json::object({{"causes", cause_lines(is_held ? std::vector<Cause>() : answer.causes, most_rows)},
                       {"obstacles", Json::list(obstacles, obstacle_line)},
                       {"variant", variant_line(answer.variant, money)}});
}

/// The nodes of which a trial could tell more than what holds them, the dearest first.
std::vector<NodeId> open_questions(const Model& model) {
  const Problem& problem = model.problem();
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const std::vector<Cause> causes = causes_keeping(model.start(), node);
    if (allowing(problem.settings(), causes) || causes.front().reason == "no-other-node")
      nodes.push_back(node);
  }
  std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) { return problem.node(node).price; });
  return nodes;
}

}  // namespace

Json page_holds(const Model& model, std::span<const PlanSteps> plans) {
  std::vector<NodeId> nodes(model.problem().node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::vector<std::vector<int>> releasing(nodes.size());
  for (int id = 0; id < std::ssize(plans); ++id) {
    for (const NodeId node : plans[id].release) releasing.at(node).push_back(id);
  }
  const std::size_t rows = std::min(rows_in_all / (nodes.size() + 1), most_rows);
  return Json::list(nodes, [&](NodeId node) {
    const std::vector<Cause> causes = causes_keeping(model.start(), node);
    const auto named = std::span(releasing[node]).first(std::min(releasing[node].size(), most_plans_named));
    return Json::object({{"causes", cause_lines(causes, rows)},
                         {"cause_count", static_cast<int>(causes.size())},
                         {"can_be_allowed", allowing(model.problem().settings(), causes).has_value()},
                         {"released_by", Json::list(named, std::identity())},
                         {"released_by_count", static_cast<int>(releasing[node].size())}});
  });
}

std::vector<PlanTrials> page_trials(const Model& model, std::span<const PlanSteps> plans,
                                    std::span<const int> ids, Money money) {
  std::size_t most = most_trials(model.problem());
  const std::vector<NodeId> questions = open_questions(model);
  std::vector<PlanTrials> all;
  for (const int id : ids) {
    std::vector<NodeId> nodes = questions;
    std::erase_if(nodes, [&](NodeId node) { return !ends_with_node(model.problem(), plans[id], node); });
    nodes.resize(std::min(nodes.size(), most));
    if (nodes.empty()) continue;
    most -= nodes.size();
    std::vector<Json> lines(nodes.size());
    for_each_in_parallel(nodes.size(), [&](std::size_t i) {
      lines[i] = trial_line(node_answer(model, plans[id], nodes[i]), money);
    });
    all.push_back({id, Json::object()});
    for (std::size_t i = 0; i < nodes.size(); ++i)
      all.back().by_node.add(std::to_string(nodes[i]), std::move(lines[i]));
  }
  return all;
}

}  // namespace stowage
