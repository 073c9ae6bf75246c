#include "live/apply/cordons.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "live/client/members.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr const char* cordon_mark = "stowage/cordoned-for";

bool is_cordoned(const json& node) { return member(member(node, "spec"), "unschedulable") == true; }

/// Someone may have lifted our cordon and set their own, which leaves our annotation but not our claim to the
/// field.
bool is_ours(const json& node, const std::string& plan_id) {
  const json& metadata = member(node, "metadata");
  const std::string mark = annotation_of(node, cordon_mark);
  const auto is_anothers = [](const json& entry) {
    return text_in(entry, "manager") != "stowage" &&
           member(member(entry, "fieldsV1"), "f:spec").contains("f:unschedulable");
  };
  const json& managers = member(metadata, "managedFields");
  return is_cordoned(node) && !mark.empty() && (plan_id.empty() || mark == plan_id) &&
         std::none_of(managers.begin(), managers.end(), is_anothers);
}

/// Sets or lifts the cordon if `due` says so of the node, on condition that the node has not changed since.
template <typename Due>
bool set_cordon(const PatientApi& api, const std::string& name, const json& mark, Due due) {
  const std::string path = object_path("/api/v1", "nodes", name);
  for (int attempt = 0;; ++attempt) {
    const ApiReply found = api.send({.path = path});
    if (found.status == 404) return false;
    const json node = found.json();
    if (!due(node)) return false;
    const json patch = {
        {"metadata",
         {{"resourceVersion", node["metadata"]["resourceVersion"]}, {"annotations", {{cordon_mark, mark}}}}},
        {"spec", {{"unschedulable", mark.is_null() ? json() : json(true)}}}};
    const ApiReply reply = api.send({"PATCH", path, patch.dump(), merge_patch});
    if (reply.status != 409 || attempt == 10) return !reply.json().is_null();
  }
}

}  // namespace

void cordon(const PatientApi& api, const std::string& node, const std::string& plan_id) {
  set_cordon(api, node, plan_id, [](const json& object) { return !is_cordoned(object); });
}

std::vector<std::string> our_cordons(const PatientApi& api, const std::string& plan_id) {
  std::vector<std::string> names;
  api.persist([&] {
    names.clear();
    api.client().list(
        "/api/v1/nodes?fieldSelector=spec.unschedulable%3Dtrue",
        [&](json& node) {
          if (is_ours(node, plan_id)) names.push_back(text_in(member(node, "metadata"), "name"));
        },
        [&] { names.clear(); });
  });
  return names;
}

std::vector<std::string> uncordon_ours(const PatientApi& api, const std::string& plan_id) {
  std::vector<std::string> names = our_cordons(api, plan_id);
  std::erase_if(names, [&](const std::string& name) {
    return !set_cordon(api, name, nullptr, [&](const json& node) { return is_ours(node, plan_id); });
  });
  return names;
}

}  // namespace stowage
