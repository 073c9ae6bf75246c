#include "live/apply/cordons.hpp"

#include <nlohmann/json.hpp>

#include "live/apply/node_changes.hpp"
#include "live/client/members.hpp"

namespace stowage {
namespace {

using nlohmann::json;

bool is_cordoned(const json& node) { return member(member(node, "spec"), "unschedulable") == true; }

/// Someone may have lifted our cordon and set their own, which leaves our annotation but not our claim to the
/// field.
bool is_ours(const json& node, const std::string& plan_id) {
  const std::string mark = annotation_of(node, cordon_mark);
  return is_cordoned(node) && !mark.empty() && (plan_id.empty() || mark == plan_id) &&
         !is_set_by_another(node, {"spec", "unschedulable"});
}

/// A null mark lifts the cordon.
json cordon_patch(const json& mark) {
  return {{"metadata", {{"annotations", {{cordon_mark, mark}}}}},
          {"spec", {{"unschedulable", mark.is_null() ? json() : json(true)}}}};
}

}  // namespace

void cordon(const PatientApi& api, const std::string& node, const std::string& plan_id) {
  change_node(api, node,
              [&](const json& object) { return is_cordoned(object) ? json() : cordon_patch(plan_id); });
}

std::vector<std::string> our_cordons(const PatientApi& api, const std::string& plan_id) {
  return nodes_where(api, "/api/v1/nodes?fieldSelector=spec.unschedulable%3Dtrue",
                     [&](const json& node) { return is_ours(node, plan_id); });
}

bool uncordon(const PatientApi& api, const std::string& node, const std::string& plan_id) {
  return change_node(api, node, [&](const json& object) {
    return is_ours(object, plan_id) ? cordon_patch(nullptr) : json();
  });
}

std::vector<std::string> uncordon_ours(const PatientApi& api, const std::string& plan_id) {
  std::vector<std::string> names = our_cordons(api, plan_id);
  std::erase_if(names, [&](const std::string& name) { return !uncordon(api, name, plan_id); });
  return names;
}

}  // namespace stowage
