#include "optimizer/earlier_run.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "optimizer/archive.hpp"
#include "optimizer/choose.hpp"
#include "optimizer/work_budget.hpp"
#include "planner/bounds/whole_nodes.hpp"
#include "planner/market/market.hpp"
#include "planner/random.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

/// The share of the pods, and of the nodes, that may come, go or move before a run is out of date.
constexpr double most_change = 0.05;

/// Mending a plan takes time in proportion to the pods.
int plans_to_mend(const Problem& problem) { return std::clamp(40'000 / (problem.pod_count() + 1), 12, 64); }

bool differs(double now, double then) { return std::abs(now - then) > most_change * std::abs(then); }

double share_changed(std::span<const std::int32_t> matches, int count_now) {
  const auto same =
      static_cast<double>(std::ranges::count_if(matches, [](std::int32_t id) { return id >= 0; }));
  return 1 -
         same / std::max<double>({static_cast<double>(matches.size()), static_cast<double>(count_now), 1});
}

bool is_whole(const Run& run) {
  const auto is_node = [&](NodeId node) { return node >= 0 && node < std::ssize(run.roster.nodes); };
  const auto is_step = [&](const PlanSteps::Step& step) {
    return step.pod >= 0 && step.pod < std::ssize(run.roster.pods) && is_node(step.to);
  };
  const auto is_plan = [&](const PlanSteps& plan) {
    return std::ranges::all_of(plan.release, is_node) &&
           std::ranges::all_of(plan.provision, is_node, &PlanSteps::NewNode::node) &&
           std::ranges::all_of(plan.waves,
                               [&](const auto& wave) { return std::ranges::all_of(wave, is_step); });
  };
  return run.roster.new_nodes.size() <= run.roster.nodes.size() &&
         run.steps.size() == run.summary.plans.size() && std::ranges::all_of(run.steps, is_plan) &&
         std::ranges::all_of(run.roster.pods,
                             [&](const Roster::Entry& pod) { return pod.node == -1 || is_node(pod.node); });
}

}  // namespace

EarlierRun::EarlierRun(const Run& run, const Model& model, std::span<const Provision> shortlist)
    : run_(run), model_(model) {
  if (!is_whole(run))
    throw InputError("the run to start from has steps that do not go with its plans and names");
  const Problem& problem = model.problem();
  for (const std::string& name : std::span(run.roster.nodes).first(existing_then()))
    nodes_.push_back(problem.snapshot().find_node(name).value_or(no_node));
  std::vector<bool> matched(shortlist.size());
  for (const Provision& then : run.roster.new_nodes) {
    std::size_t at = 0;
    while (at < shortlist.size() && (matched[at] || !is_same_offer(problem.snapshot(), then, shortlist[at])))
      ++at;
    nodes_.push_back(at == shortlist.size() ? no_node : problem.existing_count() + static_cast<NodeId>(at));
    if (at < shortlist.size()) matched[at] = true;
  }
  for (const Roster::Entry& entry : run.roster.pods) {
    const auto found = problem.snapshot().find_pod(entry.name);
    const bool stayed = found && problem.pod(*found).home == (entry.node < 0 ? no_node : nodes_[entry.node]);
    pods_.push_back(stayed ? *found : no_pod);
  }
}

/// A plan's nodes should cost what they did, but for those that have gone.
bool EarlierRun::prices_have_changed() const {
  for (std::size_t id = 0; id < run_.steps.size(); ++id) {
    std::vector<bool> released(existing_then());
    released.resize(nodes_.size(), true);
    for (const PlanSteps::NewNode& added : run_.steps[id].provision) released[added.node] = false;
    for (const NodeId node : run_.steps[id].release) released[node] = true;
    double price = 0;
    for (std::size_t node = 0; node < nodes_.size(); ++node)
      price += released[node] || nodes_[node] == no_node ? 0 : model_.problem().node(nodes_[node]).price;
    if (differs(price, run_.summary.plans[id].objectives[Objective::resource])) return true;
  }
  return false;
}

bool EarlierRun::blockers_have_changed() const {
  std::map<std::string, int> sides;
  for (const Blocker& blocker : run_.summary.blockers) sides[blocker.node] |= 1;
  for (const Blocker& blocker : blockers_of(model_.problem())) sides[blocker.node] |= 2;
  const auto changed = std::ranges::count_if(sides, [](const auto& node) { return node.second != 3; });
  return static_cast<double>(changed) > most_change * model_.problem().existing_count();
}

std::optional<std::string> EarlierRun::why_stale(const PlanSummary& today,
                                                 const Relaxation& relaxation) const {
  const Problem& problem = model_.problem();
  const RunSummary& then = run_.summary;
  // Mending a mended run would let the plans drift ever further from a search's.
  if (then.stop != RunSummary::Stop::finished || then.evaluations <= 2 * WorkBudget::batch ||
      then.plans.size() < 2)
    return "it was no whole search";
  Settings settings = then.settings;
  settings.search = problem.settings().search;
  settings.choose = problem.settings().choose;
  if (settings != problem.settings()) return "it had other settings";
  for (const auto& [what, share] :
       {std::pair("nodes", share_changed(std::span(nodes_).first(existing_then()), problem.existing_count())),
        std::pair("pods", share_changed(pods_, problem.pod_count()))}) {
    if (share > most_change) return fmt::format("{:.0f}% of the {} have changed", 100 * share, what);
  }
  if (prices_have_changed()) return "the nodes' prices have changed";
  if (blockers_have_changed()) return "other nodes are blocked now";
  for (const Objective objective : {Objective::utilization, Objective::health}) {
    if (differs(today.objectives[objective], then.plans.front().objectives[objective]))
      return fmt::format("the cluster's {} has changed", name_of(objective));
  }
  if (then.price_bound &&
      whole_node_bound(relaxation, *then.price_bound, {}) < *then.price_bound * (1 - most_change))
    return "the lower bound on price has fallen";
  return std::nullopt;
}

/// The cheapest comes first. The others are what a front of so few plans would keep, and what the strategies
/// would choose.
std::vector<int> EarlierRun::chosen_plans(std::span<const Aim> aims) const {
  Archive::Shape shape{run_.summary.resolution, plans_to_mend(model_.problem()), {aims.begin(), aims.end()}};
  for (double& resolution : shape.resolution.values) resolution = std::max(resolution, 1e-12);
  Archive few(std::move(shape), {});
  for (std::size_t id = 1; id < run_.steps.size(); ++id) {
    Outcome plan{.summary = run_.summary.plans[id]};
    plan.summary.id = static_cast<int>(id);
    few.offer(std::move(plan));
  }
  few.thin();
  std::vector<int> ids;
  for (const Outcome& plan : few.plans()) ids.push_back(plan.summary.id);
  if (ids.empty()) return ids;
  RunSummary limited = run_.summary;
  limited.settings.choose = model_.problem().settings().choose;
  for (const auto& [name, weights] : strategies_of(limited.settings)) {
    const int id = choose(limited, weights);
    if (id > 0 && id < std::ssize(run_.steps) && std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
  }
  return ids;
}

PlanSteps EarlierRun::translated(const PlanSteps& steps) const {
  PlanSteps ours{.waves = {{}}};
  for (const auto& wave : steps.waves) {
    for (const PlanSteps::Step& step : wave) {
      if (pods_[step.pod] != no_pod && nodes_[step.to] != no_node)
        ours.waves.front().push_back({pods_[step.pod], nodes_[step.to]});
    }
  }
  for (const NodeId node : steps.release) {
    if (nodes_[node] != no_node) ours.release.push_back(nodes_[node]);
  }
  for (const PlanSteps::NewNode& added : steps.provision) {
    if (nodes_[added.node] != no_node) ours.provision.push_back({nodes_[added.node]});
  }
  return ours;
}

std::vector<Task> EarlierRun::tasks(const PolicySpace& space, std::span<const Aim> aims,
                                    Work policy_work) const {
  std::vector<Task> tasks;
  const auto add = [&](int id, Aim aim, Work work) {
    tasks.push_back({.kind = Task::Kind::imitate,
                     .aim = std::move(aim),
                     .parent = translated(run_.steps[id]),
                     .seed = Random::stream(model_.problem().settings().search.seed, tasks.size()),
                     .work = work});
  };
  const std::vector<int> ids = chosen_plans(aims);
  if (ids.empty()) return tasks;
  add(ids.front(), space.extreme(Objective::resource), 2 * policy_work);
  for (const Aim& aim : aims) {
    add(std::ranges::min(ids, {}, [&](int id) { return cost_under(aim, run_.summary.plans[id]); }), aim,
        policy_work / 2);
  }
  // What each plan was made for is not known, and more work might undo that, so all are also just mended.
  for (const int id : ids) add(id, space.extreme(Objective::loss), 0);
  return tasks;
}

}  // namespace stowage
