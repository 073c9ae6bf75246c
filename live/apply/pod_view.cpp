#include "live/apply/pod_view.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/family.hpp"
#include "live/client/members.hpp"
#include "live/steering/steering.hpp"

namespace stowage {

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
