#include "service/engine/accounts.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "models/node_health.hpp"

namespace stowage::service {
namespace {

constexpr std::size_t most_lines = 100;

std::vector<std::string> cut_short(std::vector<std::string> lines) {
  if (lines.size() <= most_lines) return lines;
  const std::size_t more = lines.size() - (most_lines - 1);
  lines.resize(most_lines - 1);
  lines.push_back(fmt::format("and {} more", more));
  return lines;
}

std::string alert_text(const Alert& alert) {
  return fmt::format("P{} alert {}", static_cast<int>(alert.severity), alert.name);
}

/// "node-a is fatal (not Ready)".
std::string diagnosis_of(const Node& node, const NodeHealth& health) {
  std::vector<std::string> signs = node.problems;
  if (!node.ready) signs.insert(signs.begin(), "not Ready");
  for (const Alert& alert : node.alerts) signs.push_back(alert_text(alert));
  if (signs.empty()) signs.push_back(fmt::format("health {:.0f}%", 100 * health.probability));
  return fmt::format("{} {} ({})", node.name, health.grade == Grade::fatal ? "is fatal" : "has a warning",
                     fmt::join(signs, ", "));
}

std::string stays(const std::string& pod, const std::string& node, const std::string& why) {
  return fmt::format("{} stays {}{}{}", pod, node.empty() ? "Pending" : "on " + node, why.empty() ? "" : ": ",
                     why);
}

void add_other_pending_pods(const Plan& plan, const std::set<std::string>& told, PlanAccount& account) {
  std::vector<std::string> others = plan.notes.left_pending;
  std::erase_if(others, [&](const std::string& pod) { return told.contains(pod); });
  if (others.empty()) return;
  account.undone.push_back(fmt::format("{} {} Pending: {}", counted(std::ssize(others), "pod"),
                                       others.size() == 1 ? "stays" : "stay", some_of(others, 5)));
}

std::string what_keeps_hot(const HotNode& hot) {
  std::vector<std::string> reasons;
  reasons.reserve(hot.held.size() + 1);
  for (const auto& [hold, pods] : hot.held)
    reasons.push_back(fmt::format("{} held as {}", counted(pods, "pod"), hold));
  if (hot.homeless > 0)
    reasons.push_back(fmt::format("{} that no other node takes", counted(hot.homeless, "pod")));
  return reasons.empty() ? "its load belongs to no pod" : fmt::to_string(fmt::join(reasons, "; "));
}

}  // namespace

std::vector<std::string> causes_of_grade(const Snapshot& snapshot, const Settings& settings) {
  const std::vector<NodeHealth> health = assess_nodes(snapshot, settings);
  std::vector<std::string> causes;
  const auto fatal = std::ranges::count(health, Grade::fatal, &NodeHealth::grade);
  if (grade_cluster(snapshot, settings.health, health) == Grade::fatal && fatal > 0)
    causes.push_back(fmt::format("{} of {} {} fatal", fatal, counted(std::ssize(health), "node"),
                                 fatal == 1 ? "is" : "are"));
  for (const Alert& alert : snapshot.alerts) causes.push_back("the cluster has the " + alert_text(alert));
  for (const Grade grade : {Grade::fatal, Grade::warning}) {
    for (std::size_t node = 0; node < health.size(); ++node) {
      if (health[node].grade == grade) causes.push_back(diagnosis_of(snapshot.nodes[node], health[node]));
    }
  }
  return cut_short(std::move(causes));
}

PodsOnFatalNodes pods_on_fatal_nodes(const Snapshot& snapshot, const Settings& settings) {
  const std::vector<NodeHealth> health = assess_nodes(snapshot, settings);
  PodsOnFatalNodes pods;
  for (const Pod& pod : snapshot.pods) {
    const auto node = snapshot.find_node(pod.node);
    const bool is_replaced = pod.terminating() && pod.controller != Controller::stateful_set;
    if (node && health[*node].grade == Grade::fatal && !pod.node_bound && !is_replaced)
      pods[pod.name] = pod.node;
  }
  return pods;
}

PlanAccount account_of(const Recovered& recovered, const Snapshot& snapshot, const Settings& settings) {
  PlanAccount account;
  std::set<std::string> told;
  std::set<std::string> emptied;
  int pending = 0;
  for (const Replacement& each : recovered.replacements) {
    told.insert(each.pod);
    if (each.to.empty()) {
      account.undone.push_back(
          stays(each.pod, each.from,
                each.refusal.empty() ? "no node takes it. " + describe(each.obstacles) : each.refusal));
    } else if (each.from.empty()) {
      ++pending;
    } else {
      emptied.insert(each.from);
    }
  }
  account.undone = cut_short(std::move(account.undone));
  add_other_pending_pods(recovered.plan, told, account);
  account.fatal_nodes.assign(emptied.begin(), emptied.end());

  const std::vector<NodeHealth> health = assess_nodes(snapshot, settings);
  std::vector<std::string> causes;
  for (const std::string& name : emptied) {
    const auto node = snapshot.find_node(name).value();
    causes.push_back(diagnosis_of(snapshot.nodes[node], health[node]));
  }
  std::vector<std::string> sentences;
  if (!causes.empty()) sentences.push_back(fmt::format("The node {}.", some_of(causes)));
  if (pending > 0)
    sentences.push_back(
        fmt::format("It places {} in the stead of failed or lost ones.", counted(pending, "Pending pod")));
  account.why = fmt::to_string(fmt::join(sentences, " "));
  return account;
}

PlanAccount account_of(const Rebalanced& rebalanced) {
  PlanAccount account;
  std::vector<std::string> loads;
  for (const HotNode& hot : rebalanced.hot_nodes) {
    loads.push_back(fmt::format("{} at {:.0f}%", hot.node, 100 * hot.before));
    if (hot.moves > 0) account.hot_nodes.push_back(hot.node);
    if (hot.stays_hot)
      account.undone.push_back(fmt::format("{} stays at {:.0f}% of its {}: {}", hot.node, 100 * hot.after,
                                           hot.resource, what_keeps_hot(hot)));
  }
  account.undone = cut_short(std::move(account.undone));
  account.why = fmt::format("{} {} loaded above {:.0f}%: {}.", counted(std::ssize(loads), "node"),
                            loads.size() == 1 ? "is" : "are", 100 * Balance{}.threshold, some_of(loads));
  return account;
}

PlanAccount account_of(const Plan& plan, PodsOnFatalNodes stricken) {
  std::set<std::string> emptied;
  for (const Wave& wave : plan.waves) {
    for (const Move& move : wave) {
      if (stricken.erase(move.pod) > 0) emptied.insert(move.from);
    }
  }
  PlanAccount account{.fatal_nodes = {emptied.begin(), emptied.end()}};
  for (const auto& [pod, node] : stricken) {
    const auto blocker = std::ranges::find(plan.notes.blockers, pod, &Blocker::pod);
    account.undone.push_back(
        stays(pod, "the fatal node " + node,
              blocker == plan.notes.blockers.end() ? "" : "it is held: " + blocker->reason));
  }
  account.undone = cut_short(std::move(account.undone));
  add_other_pending_pods(plan, {}, account);
  return account;
}

}  // namespace stowage::service
