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

constexpr const char* reserving_taint = "stowage/reserved";

bool has_our_annotations(const json& node) { return !annotation_of(node, values_before).empty(); }

const json& taints_in(const json& node) { return member(member(node, "spec"), "taints"); }

json taints_of_others(const json& node) {
  json taints = json::array();
  for (const json& taint : taints_in(node)) {
    if (text_in(taint, "key") != reserving_taint) taints.push_back(taint);
  }
  return taints;
}

bool is_reserved(const json& node) { return taints_of_others(node).size() != taints_in(node).size(); }

bool has_our_marks(const json& node) { return has_our_annotations(node) || is_reserved(node); }

json marking_patch(const json& node) {
  if (has_our_annotations(node)) return nullptr;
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

json reserving_patch(const json& node) {
  json patch = marking_patch(node);
  if (is_reserved(node)) return patch;
  json& taints = patch["spec"]["taints"] = taints_of_others(node);
  taints.push_back({{"key", reserving_taint}, {"effect", "PreferNoSchedule"}});
  return patch;
}

json unmarking_patch(const json& node) {
  json patch;
  if (has_our_annotations(node)) patch["metadata"]["annotations"] = unmarked_annotations(node);
  if (is_reserved(node)) patch["spec"]["taints"] = taints_of_others(node);
  return patch;
}

}  // namespace

void add_marks(json& annotations) {
  const json patch = marking_patch({{"metadata", {{"annotations", annotations}}}});
  if (!patch.is_null()) annotations.merge_patch(patch.at("metadata").at("annotations"));
}

/// What someone else has set since is theirs, and stays. But Karpenter sets all that it copies from a claim.
json unmarked_annotations(const json& object) {
  if (!has_our_annotations(object)) return nullptr;
  const json before = json::parse(annotation_of(object, values_before), nullptr, false);
  const bool were_copied = is_set_by_another(object, {"metadata", "annotations", values_before});
  json annotations = {{values_before, nullptr}};
  for (const char* key : autoscaler_keys) {
    if (before.contains(key) && annotation_of(object, key) == "true" &&
        (were_copied || !is_set_by_another(object, {"metadata", "annotations", key})))
      annotations[key] = before[key].is_string() ? before[key] : json();
  }
  return annotations;
}

void mark_as_reserved(const PatientApi& api, const std::string& node) {
  change_node(api, node, reserving_patch);
}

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
