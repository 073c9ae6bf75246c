#include "live/apply/node_changes.hpp"

#include <algorithm>

#include "live/client/members.hpp"

namespace stowage {

bool change_node(const PatientApi& api, const std::string& name,
                 const std::function<nlohmann::json(const nlohmann::json&)>& patch_for) {
  const std::string path = object_path("/api/v1", "nodes", name);
  for (int attempt = 0;; ++attempt) {
    const ApiReply found = api.send({.path = path});
    if (found.status == 404) return false;
    const nlohmann::json node = found.json();
    nlohmann::json patch = patch_for(node);
    // After a conflict with a request of our own whose answer was lost, the change is there already.
    if (patch.is_null()) return attempt > 0;
    patch["metadata"]["resourceVersion"] = node["metadata"]["resourceVersion"];
    const ApiReply reply = api.send({"PATCH", path, patch.dump(), merge_patch});
    if (reply.status == 404) return false;
    if (reply.status != 409 || attempt == 10) return !reply.json().is_null();
  }
}

std::vector<std::string> nodes_where(const PatientApi& api, const std::string& path,
                                     const std::function<bool(const nlohmann::json&)>& wanted) {
  std::vector<std::string> names;
  api.persist([&] {
    names.clear();
    api.client().list(
        path,
        [&](nlohmann::json& node) {
          if (wanted(node)) names.push_back(text_in(member(node, "metadata"), "name"));
        },
        [&] { names.clear(); });
  });
  return names;
}

bool is_set_by_another(const nlohmann::json& node, const std::vector<std::string>& field) {
  const nlohmann::json& managers = member(member(node, "metadata"), "managedFields");
  return std::any_of(managers.begin(), managers.end(), [&](const nlohmann::json& entry) {
    const nlohmann::json* owned = &member(entry, "fieldsV1");
    for (const std::string& key : field) owned = &member(*owned, "f:" + key);
    return text_in(entry, "manager") != "stowage" && !owned->is_null();
  });
}

}  // namespace stowage
