#include "live/apply/pod_view.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/family.hpp"
#include "live/client/members.hpp"
#include "live/steering/steering.hpp"

namespace stowage {
namespace {

void read_detachment(const nlohmann::json& pod, const std::string& space, PodView& view) {
  const nlohmann::json& labels = member(member(pod, "metadata"), "labels");
  if (!labels.contains(detached_label)) return;
  const std::string replica_set = annotation_of(pod, detached_from_mark);
  const std::string workload = fmt::format("{}/ReplicaSet/{}", space, replica_set);
  std::string deployment = deployment_above(workload, replica_set.substr(replica_set.rfind('-') + 1));
  // A copy of a marked pod that has another controller is none of ours.
  if (deployment.empty() || (!view.workload.empty() && view.workload != workload)) return;
  view.detached_for = annotation_of(pod, detached_for_mark);
  if (view.detached_for.empty()) return;
  view.workload = workload;
  view.deployment = std::move(deployment);
  view.owner_version = "apps/v1";
  view.detached = !labels.contains(template_hash_label);
}

}  // namespace

PodView view_of(const nlohmann::json& pod) {
  const nlohmann::json& metadata = member(pod, "metadata");
  const nlohmann::json& spec = member(pod, "spec");
  const nlohmann::json& status = member(pod, "status");
  const std::string space = text_in(metadata, "namespace");
  PodView view{.uid = text_in(metadata, "uid"),
               .name = space + "/" + text_in(metadata, "name"),
               .node = text_in(spec, "nodeName"),
               .nominated = text_in(status, "nominatedNodeName"),
               .mark = annotation_of(pod, move_mark),
               .version = text_in(metadata, "resourceVersion"),
               .created = text_in(metadata, "creationTimestamp"),
               .terminating = !text_in(metadata, "deletionTimestamp").empty(),
               .succeeded = text_in(status, "phase") == "Succeeded",
               .failed = text_in(status, "phase") == "Failed"};
  for (const nlohmann::json& owner : member(metadata, "ownerReferences")) {
    if (member(owner, "controller") != true) continue;
    view.workload = fmt::format("{}/{}/{}", space, text_in(owner, "kind"), text_in(owner, "name"));
    view.owner_version = text_in(owner, "apiVersion");
    const nlohmann::json& labels = member(metadata, "labels");
    view.deployment =
        owner_above(view.workload, text_in(labels, template_hash_label), text_in(labels, rollout_hash_label));
  }
  read_detachment(pod, space, view);
  for (const nlohmann::json& gate : member(spec, "schedulingGates"))
    view.gated |= text_in(gate, "name") == steering_gate;
  for (const nlohmann::json& condition : member(status, "conditions")) {
    const std::string type = text_in(condition, "type");
    view.ready |= type == "Ready" && text_in(condition, "status") == "True";
    if (type == "PodScheduled" && text_in(condition, "reason") == "Unschedulable" && view.node.empty())
      view.unschedulable = text_in(condition, "message");
  }
  return view;
}

}  // namespace stowage
