#include "formats/kubernetes/quotas.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace stowage {
namespace {

/// The resource that a quota's name counts of a pod: "cpu" for "limits.cpu". Empty for one of other objects.
std::string_view resource_under(std::string_view name) {
  if (name == "count/pods") return "pods";
  if (name == "requests.storage") return "";
  if (name.starts_with("requests.") || name.starts_with("limits.")) return name.substr(name.find('.') + 1);
  const bool plain =
      among(name, {"pods", "cpu", "memory", "ephemeral-storage"}) || name.starts_with("hugepages-");
  return plain ? name : "";
}

Amount quota_amount(Field quantity, std::string_view resource) {
  return quantity.quantity().amount(resource, Rounding::kubernetes).value_or(max_amount);
}

bool looks_across_namespaces(const Constraints& rules) {
  const auto crosses = [](const PodTerm& term) {
    return !term.namespaces.empty() || term.namespace_selector;
  };
  return std::ranges::any_of(rules.affinity, crosses) || std::ranges::any_of(rules.anti_affinity, crosses) ||
         std::ranges::any_of(rules.preferred_affinity, crosses, &PreferredPodTerm::term) ||
         std::ranges::any_of(rules.preferred_anti_affinity, crosses, &PreferredPodTerm::term);
}

bool has_class(const Quota::Scope& scope, const std::string& priority_class) {
  const bool listed = std::ranges::count(scope.values, priority_class) > 0;
  if (scope.op == "In") return listed;
  if (scope.op == "NotIn") return !listed;
  if (scope.op == "Exists") return !priority_class.empty();
  return scope.op != "DoesNotExist" || priority_class.empty();
}

bool may_be_in(const Quota::Scope& scope, const Pod& pod, const PodDetails& details) {
  if (scope.name == "PriorityClass") return has_class(scope, details.priority_class);
  if (scope.op != "Exists") return true;
  if (scope.name == "Terminating") return details.has_deadline;
  if (scope.name == "NotTerminating") return !details.has_deadline;
  if (scope.name == "BestEffort") return details.best_effort;
  if (scope.name == "NotBestEffort") return !details.best_effort;
  return scope.name != "CrossNamespacePodAffinity" || looks_across_namespaces(pod.constraints);
}

}  // namespace

Quota read_quota(Field object) {
  const Field spec = object["spec"];
  const Field status = object["status"];
  Quota quota;
  for (std::string& name : spec["scopes"].texts()) quota.scopes.push_back({std::move(name), "Exists"});
  for (const Field each : spec["scopeSelector"]["matchExpressions"].items()) {
    quota.scopes.push_back({std::string(each["scopeName"].text()), std::string(each["operator"].text()),
                            each["values"].texts()});
  }
  // Admission goes by the status, which soon follows the spec. So the lower of the two counts.
  for (const Field limits : {spec["hard"], status["hard"]}) {
    for (const Field hard : limits.members()) {
      const std::string_view resource = resource_under(hard.key());
      if (resource.empty()) continue;
      const Field used = status["used"][hard.key()];
      const Amount left = used ? quota_amount(hard, resource) - quota_amount(used, resource) : 0;
      Amount& room = quota.room.try_emplace(std::string(hard.key()), max_amount).first->second;
      room = std::clamp<Amount>(left, 0, room);
    }
  }
  return quota;
}

Resources use_of(const Quota& quota, const Pod& pod, const PodDetails& details) {
  Resources use;
  if (!std::ranges::all_of(quota.scopes, [&](const auto& scope) { return may_be_in(scope, pod, details); }))
    return use;
  for (const auto& [name, room] : quota.room) {
    const Amount amount =
        amount_of(name.starts_with("limits.") ? details.limits : pod.requests, resource_under(name));
    if (amount > 0) use.emplace_hint(use.end(), name, amount);
  }
  return use;
}

}  // namespace stowage
