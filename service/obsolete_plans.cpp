#include "service/obsolete_plans.hpp"

#include <algorithm>

#include "cluster/input_error.hpp"
#include "formats/plan/plan_file.hpp"
#include "models/model.hpp"
#include "models/node_health.hpp"
#include "planner/replay.hpp"
#include "scheduler/heat.hpp"

namespace stowage::service {
namespace {

std::string what_has_passed(const PlanAccount& account, const Snapshot& snapshot, const Settings& settings) {
  const std::vector<NodeHealth> health = assess_nodes(snapshot, settings);
  for (const std::string& name : account.fatal_nodes) {
    const auto node = snapshot.find_node(name);
    if (node && health[*node].grade != Grade::fatal) return name + " is no longer fatal";
  }
  if (account.hot_nodes.empty()) return "";
  const Model model(snapshot, settings);
  for (const std::string& name : account.hot_nodes) {
    const auto node = snapshot.find_node(name);
    if (node && !is_above(heat_of(model.start(), *node).share, Balance{}.threshold))
      return name + " is no longer overloaded";
  }
  return "";
}

}  // namespace

std::string why_obsolete(const PlanRecord& record, const Snapshot& snapshot) {
  try {
    const Plan plan = parse_plan(record.plan, "a stored plan");
    const Settings settings = plan.settings.value_or(Settings{});
    if (std::string passed = what_has_passed(record.account, snapshot, settings); !passed.empty())
      return passed;
    // Such a plan is repaired as it is applied, so the everyday changes of pods do it no harm.
    if (!plan.release.empty()) {
      const auto is_there = [&](const std::string& node) { return snapshot.find_node(node).has_value(); };
      return std::ranges::any_of(plan.release, is_there) ? "" : "the nodes that it releases have gone";
    }
    // An agent's snapshot has no catalog to replay a purchase with.
    if (!plan.provision.empty()) return "";
    const Verdict verdict = verify_with(Scoring::objectives, snapshot, settings, plan, nullptr);
    return verdict.violation ? verdict.violation->message : "";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::vector<Id> drop_obsolete_plans(Service& service, const std::string& cluster, const Snapshot& snapshot) {
  std::vector<Id> dropped;
  for (const PlanRecord& plan :
       service.call([&](Engine& engine, Time) { return engine.store.open_plans(cluster); })) {
    const std::string why = why_obsolete(plan, snapshot);
    if (why.empty()) continue;
    service.run([&](Engine& engine, Time now) { engine.proposals.drop_as_obsolete(plan.id, why, now); });
    dropped.push_back(plan.id);
  }
  return dropped;
}

}  // namespace stowage::service
