#include "live/apply/autoscaler_marks.hpp"

#include <array>

#include "live/apply/node_changes.hpp"
#include "live/client/members.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr const char* values_before = "stowage/before-apply";
constexpr std::array autoscaler_keys{"karpenter.sh/do-not-disrupt",
                                     "cluster-autoscaler.kubernetes.io/scale-down-disabled"};

bool has_our_marks(const json& node) { return !annotation_of(node, values_before).empty(); }

json marking_patch(const json& node) {
  if (has_our_marks(node)) return nullptr;
  json before = json::object();
  json annotations;
  for (const char* key : autoscaler_keys) {
    if (annotation_of(node, key) == "true") continue;
    before[key] = member(member(member(node, "metadata"), "annotations"), key);
    annotations[key] = "true";
  }
  if (before.empty()) return nullptr;
  annotations[values_before] = before.dump();
  return {{"metadata", {{"annotations", annotations}}}};
}

/// What someone else has set since is theirs, and stays.
json unmarking_patch(const json& node) {
  if (!has_our_marks(node)) return nullptr;
  const json before = json::parse(annotation_of(node, values_before), nullptr, false);
  json annotations = {{values_before, nullptr}};
  for (const char* key : autoscaler_keys) {
    if (before.contains(key) && annotation_of(node, key) == "true" &&
        !is_set_by_another(node, {"metadata", "annotations", key}))
      annotations[key] = before[key].is_string() ? before[key] : json();
  }
  return {{"metadata", {{"annotations", annotations}}}};
}

}  // namespace

void mark_as_needed(const PatientApi& api, const std::string& node) { change_node(api, node, marking_patch); }

void remove_marks(const PatientApi& api, const std::string& node) { change_node(api, node, unmarking_patch); }

int remove_all_marks(const PatientApi& api) {
  const std::vector<std::string> nodes = nodes_where(api, "/api/v1/nodes", has_our_marks);
  for (const std::string& node : nodes) remove_marks(api, node);
  return static_cast<int>(nodes.size());
}

bool hide_marks(json& node) {
  const json patch = unmarking_patch(node);
  if (!patch.is_null()) node.merge_patch(patch);
  return !patch.is_null();
}

}  // namespace stowage
