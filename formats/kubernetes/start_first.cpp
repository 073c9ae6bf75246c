#include "formats/kubernetes/start_first.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cluster/deployment.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

template <typename Value>
const auto& in_namespace(const Surroundings::Table<Value>& table, std::string_view space) {
  static const typename Surroundings::Table<Value>::mapped_type none;
  const auto found = table.find(space);
  return found == table.end() ? none : found->second;
}

/// "shop/Deployment/web", or empty.
std::string deployment_of_pod(const Pod& pod) {
  const auto hash = pod.labels.find(template_hash_label);
  return hash == pod.labels.end() ? "" : deployment_above(pod.workload, hash->second);
}

/// A selector that can tell a pod from the same pod without its template hash.
struct HashWatcher {
  Selector selector;
  std::string objection;
  bool adopts = false;  ///< It is trouble if it matches at all, and not only if its answer changes.
};

class StartFirstJudge {
 public:
  /// `deployments` has an entry for each pod, and must outlive the judge.
  StartFirstJudge(const Surroundings& surroundings, const Snapshot& snapshot,
                  std::span<const std::string> deployments)
      : surroundings_(surroundings), snapshot_(snapshot) {
    find_watchers();
    for (std::size_t at = 0; at < deployments.size(); ++at) {
      const Pod& pod = snapshot.pods[at];
      if (!pod.terminating() && !deployments[at].empty()) replica_sets_[deployments[at]].insert(pod.workload);
    }
  }

  /// Empty when the pod may start first.
  std::string objection(const Pod& pod, const PodDetails& details, const std::string& deployment) const {
    if (const auto found = surroundings_.unreadable.find(pod.space); found != surroundings_.unreadable.end())
      return fmt::format("the {} in its namespace cannot be read", found->second);
    const auto& deployments = in_namespace(surroundings_.deployments, pod.space);
    const auto own = deployments.find(deployment.substr(deployment.rfind('/') + 1));
    if (own == deployments.end()) return std::string(deployment_not_listed);
    if (!own->second.value.empty()) return own->second.value;
    if (!pod.unknown_controller.empty()) return "it is governed by " + pod.unknown_controller;
    if (const auto sets = replica_sets_.find(deployment);
        sets != replica_sets_.end() && sets->second.size() > 1)
      return "its Deployment has pods of several ReplicaSets";
    // Such a claim is made for each pod, and no quota of claims is checked.
    if (!details.ephemeral_claims.empty()) return "it has an ephemeral volume";
    for (const std::string& claim : pod.claims) {
      const auto volume = snapshot_.volumes.find(claim);
      if (volume == snapshot_.volumes.end() || volume->second.single_node)
        return fmt::format("its claim {} is not one that several nodes can mount", claim);
    }
    return objection_of_watchers(pod);
  }

 private:
  void find_watchers() {
    for (const auto& [space, services] : surroundings_.services) {
      for (const auto& [name, service] : services) {
        if (!service.value.contains(template_hash_label)) continue;
        watchers_[space].push_back({Selector::equal_to(service.value),
                                    fmt::format("the Service {} selects it by pod-template-hash", name)});
      }
    }
    for (const Budget& budget : snapshot_.budgets) {
      if (!budget.selector ||
          std::ranges::count(budget.selector->requirements, template_hash_label, &Requirement::key) == 0)
        continue;
      watchers_[budget.space].push_back(
          {*budget.selector, fmt::format("the budget {} selects on pod-template-hash", budget.name)});
    }
    for (const auto& [space, adopters] : surroundings_.adopters) {
      for (const auto& [name, adopter] : adopters)
        watchers_[space].push_back(
            {adopter.value, fmt::format("the {} would adopt the old pod", name), true});
    }
  }

  std::string objection_of_watchers(const Pod& pod) const {
    const auto watchers = watchers_.find(pod.space);
    if (watchers == watchers_.end()) return "";
    Labels detached = pod.labels;
    detached.erase(std::string(template_hash_label));
    for (const HashWatcher& each : watchers->second) {
      const bool before = !each.adopts && each.selector.matches(pod.labels);
      if (before != each.selector.matches(detached)) return each.objection;
    }
    return "";
  }

  const Surroundings& surroundings_;
  const Snapshot& snapshot_;
  std::map<std::string, std::vector<HashWatcher>> watchers_;  ///< By namespace.
  std::unordered_map<std::string_view, std::set<std::string_view>>
      replica_sets_;  ///< With pods, by Deployment.
};

std::string quota_entry(std::string_view space, std::string_view quota, std::string_view resource) {
  return fmt::format("{}/{} {}", space, quota, resource);
}

/// Whether a count or a percentage is given, and reads as `never` says.
template <typename Never>
bool says_never(Field field, Never never) {
  if (!field) return false;
  std::string_view text = field.text();
  const bool percent = text.ends_with('%');
  if (percent) text.remove_suffix(1);
  const auto number = parse_number<int>(text);
  return !number || never(*number, percent);
}

}  // namespace

bool budget_yields(Field object) try {
  const Field spec = object["spec"];
  const Field status = object["status"];
  if (says_never(spec["maxUnavailable"], [](int most, bool) { return most <= 0; }) ||
      says_never(spec["minAvailable"], [](int least, bool percent) { return percent && least >= 100; }))
    return false;
  // Its controller then leaves the counts as they last were.
  const auto condition = find_condition(status, "DisruptionAllowed");
  if (condition && (*condition)["reason"].text() == "SyncFailed") return false;
  return status["currentHealthy"].integer(0) >= status["desiredHealthy"].integer(1);
} catch (const InputError&) {
  return false;
}

void judge_starting_first(const Surroundings& surroundings, std::span<const PodDetails> details,
                          std::span<const std::string> warnings, Snapshot& snapshot) {
  for (const auto& [space, quotas] : surroundings.quotas) {
    for (const auto& [name, quota] : quotas) {
      for (const auto& [resource, room] : quota.value.room)
        snapshot.quota_room.emplace(quota_entry(space, name, resource), room);
    }
  }
  const bool blind = std::ranges::any_of(
      warnings, [](const std::string& each) { return each.find(none_starts_first) != std::string::npos; });
  std::vector<std::string> deployments(snapshot.pods.size());
  for_each_in_parallel(deployments.size(),
                       [&](std::size_t at) { deployments[at] = deployment_of_pod(snapshot.pods[at]); });
  const StartFirstJudge judge(surroundings, snapshot, deployments);
  for_each_in_parallel(deployments.size(), [&](std::size_t at) {
    Pod& pod = snapshot.pods[at];
    const std::string& deployment = deployments[at];
    if (deployment.empty()) return;
    pod.why_not_first = blind ? "Deployments, Services or quotas could not be listed"
                              : judge.objection(pod, details[at], deployment);
    pod.may_start_first = pod.why_not_first.empty();
    if (!pod.may_start_first) return;
    for (const auto& [name, quota] : in_namespace(surroundings.quotas, pod.space)) {
      for (const auto& [resource, amount] : use_of(quota.value, pod, details[at]))
        pod.quota_use.emplace(quota_entry(pod.space, name, resource), amount);
    }
  });
}

}  // namespace stowage
