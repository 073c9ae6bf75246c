#include "live/providers/objects.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "live/apply/rights.hpp"
#include "live/client/members.hpp"

namespace stowage {

using nlohmann::json;

json fetch_object(const PatientApi& api, const std::string& path) {
  const ApiReply reply = api.send({.path = path});
  return reply.status == 404 ? json() : reply.json();
}

std::vector<json> fetch_objects(const PatientApi& api, const std::string& path) {
  std::vector<json> objects;
  api.persist([&] {
    objects.clear();
    api.client().list(
        path, [&](json& object) { objects.push_back(std::move(object)); }, [&] { objects.clear(); });
  });
  return objects;
}

std::string metadata_text(const json& object, std::string_view key) {
  return text_in(member(object, "metadata"), key);
}

std::string label_text(const json& object, std::string_view key) {
  return text_in(member(member(object, "metadata"), "labels"), key);
}

std::string provider_id_of(const json& object) { return text_in(member(object, "spec"), "providerID"); }

bool is_being_deleted(const json& object) { return !metadata_text(object, "deletionTimestamp").empty(); }

const json& condition_of(const json& object, std::string_view type) {
  static const json none;
  const json& conditions = member(member(object, "status"), "conditions");
  const auto found = std::find_if(conditions.begin(), conditions.end(),
                                  [&](const json& each) { return text_in(each, "type") == type; });
  return found == conditions.end() ? none : *found;
}

void require_provider_rights(const PatientApi& api, const std::string& group, const std::string& resource,
                             const std::vector<std::string>& verbs, const std::string& space) {
  std::vector<std::string> missing = verbs;
  std::erase_if(missing,
                [&](const std::string& verb) { return has_right(api, verb, resource, "", group, space); });
  if (missing.empty()) return;
  throw InputError(
      fmt::format("the credentials for {} may not {} {}.{}; deploy/rbac-nodes.yaml has that role",
                  api.client().server(), fmt::join(missing, ", "), resource, group));
}

}  // namespace stowage
