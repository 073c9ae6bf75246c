#include "live/providers/machine_deployment.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/providers/objects.hpp"
#include "live/providers/provider.hpp"

namespace stowage {

using nlohmann::json;

MachineDeployment::MachineDeployment(const PatientApi& api, std::string group, std::string name)
    : api_(api),
      group_(std::move(group)),
      name_(std::move(name)),
      object_(fetch_object(api, object_path(group_, "machinedeployments", name_))) {
  if (!exists()) return;
  const auto parts = [&](std::string_view resource) {
    const std::string selector =
        fmt::format("{}={}", machine_deployment_label, metadata_text(object_, "name"));
    return fetch_objects(
        api, fmt::format("{}/namespaces/{}/{}?labelSelector={}", group_,
                         url_escaped(metadata_text(object_, "namespace")), resource, url_escaped(selector)));
  };
  for (const json& set : parts("machinesets")) {
    if (const int size = integer_in(member(set, "spec"), "replicas"); size > 0) set_sizes_.push_back(size);
  }
  machines_ = parts("machines");
  std::erase_if(machines_, is_being_deleted);
  std::ranges::stable_sort(machines_, {},
                           [](const json& each) { return metadata_text(each, "creationTimestamp"); });
}

int MachineDeployment::replicas() const { return integer_in(member(object_, "spec"), "replicas"); }

void MachineDeployment::refuse(std::string_view why) const {
  throw ProviderRefusal(fmt::format("the MachineDeployment {} {}", name_, why));
}

void MachineDeployment::require_scalable() const {
  if (!exists() || is_being_deleted(object_)) refuse("has gone");
  const json& metadata = member(object_, "metadata");
  const json& annotations = member(metadata, "annotations");
  if (member(member(object_, "spec"), "paused") == true || annotations.contains("cluster.x-k8s.io/paused") ||
      text_in(condition_of(object_, "Paused"), "status") == "True")
    refuse("is paused");
  if (annotations.contains("cluster.x-k8s.io/replicas-managed-by"))
    refuse("has its replicas managed elsewhere");
  // A ClusterClass or a GitOps controller applies its own count again and again.
  for (const json& entry : member(metadata, "managedFields")) {
    const std::string manager = text_in(entry, "manager");
    if (text_in(entry, "operation") == "Apply" && manager != "kubectl" &&
        member(member(entry, "fieldsV1"), "f:spec").contains("f:replicas"))
      refuse(fmt::format("has its replicas set by {}, which would undo a change; leave them out there",
                         manager));
  }
  std::set<std::string> sets;
  for (const json& machine : machines_) sets.insert(label_text(machine, "cluster.x-k8s.io/set-name"));
  // It would then choose by itself which MachineSet grows or shrinks.
  if (set_sizes_.size() > 1 || sets.size() > 1) refuse("is being rolled out");
}

void MachineDeployment::require_room(int change) const {
  const char* side = change > 0 ? "max" : "min";
  const auto bound = parse_number<int>(annotation_of(
      object_, fmt::format("cluster.x-k8s.io/cluster-api-autoscaler-node-group-{}-size", side)));
  if (bound && change != 0 && (change > 0 ? replicas() + change > *bound : replicas() + change < *bound))
    refuse(fmt::format("has a {}-size of {}, and would have {} replicas", side, *bound, replicas() + change));
}

bool MachineDeployment::is_steady() const {
  return integer_in(member(object_, "status"), "observedGeneration") >=
             integer_in(member(object_, "metadata"), "generation") &&
         set_sizes_ == std::vector{replicas()} && std::ssize(machines_) == replicas();
}

bool MachineDeployment::patch(const std::string& path, const json& object, json changes) const {
  changes["metadata"]["resourceVersion"] = metadata_text(object, "resourceVersion");
  const ApiReply reply = api_.send({"PATCH", path, changes.dump(), merge_patch});
  if (!reply.ok() && reply.status != 409 && reply.status != 404)
    refuse("could not be changed: " + reply.message());
  return reply.ok();
}

bool MachineDeployment::change(int replicas_by, json annotations) const {
  json changes = {{"metadata", {{"annotations", std::move(annotations)}}}};
  if (replicas_by != 0) changes["spec"]["replicas"] = replicas() + replicas_by;
  return patch(object_path(group_, "machinedeployments", name_), object_, std::move(changes));
}

bool MachineDeployment::annotate(const json& machine, const std::string& key, const json& value) const {
  const std::string name = metadata_text(machine, "namespace") + "/" + metadata_text(machine, "name");
  return patch(object_path(group_, "machines", name), machine,
               {{"metadata", {{"annotations", {{key, value}}}}}});
}

}  // namespace stowage
