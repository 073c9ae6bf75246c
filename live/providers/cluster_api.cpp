// Adds and removes nodes by the replicas of MachineDeployments. Each change of replicas sets an annotation in
// the same request, by which a later process knows that it has been made.

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/capacity_type.hpp"
#include "cluster/input_error.hpp"
#include "cluster/new_nodes.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/providers/machine_deployment.hpp"
#include "live/providers/newcomers.hpp"
#include "live/providers/objects.hpp"
#include "live/providers/provider.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr const char* machine_group = "cluster.x-k8s.io";
constexpr std::string_view lowered_prefix = "stowage/lowered-";
constexpr const char* marked_by_us = "stowage";

/// For Cluster API's controllers to act on a change.
constexpr Seconds controller_patience{60};

std::string raised_mark(const NodeOrder& order) { return "stowage/raised-" + order.key; }
std::string lowered_mark(const std::string& uid) { return std::string(lowered_prefix) + uid; }

std::string node_name_of(const json& machine) {
  return text_in(member(member(machine, "status"), "nodeRef"), "name");
}

std::string group_of(const json& machine) {
  return metadata_text(machine, "namespace") + "/" + label_text(machine, machine_deployment_label);
}

template <typename Test>
json machine_where(const MachineDeployment& deployment, Test test) {
  const auto found = std::ranges::find_if(deployment.machines(), test);
  return found == deployment.machines().end() ? json() : *found;
}

std::vector<Taint> lasting_taints(const Node& node) {
  std::vector<Taint> taints = node.taints;
  std::erase_if(taints, is_transient);
  return taints;
}

/// For one that has no node to go by: what it tells cluster-autoscaler for scaling from zero.
Labels declared_labels(const json& deployment) {
  const json& machine = member(member(deployment, "spec"), "template");
  Labels labels;
  for (const auto& [key, value] : member(member(machine, "metadata"), "labels").items()) {
    if (!key.starts_with(machine_group)) labels[key] = value.get<std::string>();
  }
  if (const std::string zone = text_in(member(machine, "spec"), "failureDomain"); !zone.empty())
    labels["topology.kubernetes.io/zone"] = zone;
  const std::string list = annotation_of(deployment, "capacity.cluster-autoscaler.kubernetes.io/labels");
  for (const std::string_view item : list_items(list, ",")) {
    if (const std::size_t sign = item.find('='); sign != std::string_view::npos)
      labels[std::string(item.substr(0, sign))] = item.substr(sign + 1);
  }
  return labels;
}

bool makes(const MachineDeployment& deployment, const NodeRequest& request, const Snapshot& snapshot) {
  const Node& wanted = request.promised;
  const auto is_priced_alike = [&](const Labels& labels) {
    return (capacity_type_of(labels) == CapacityType::spot) == request.order.spot;
  };
  const auto agrees = [&](const auto& label) {
    const auto own = wanted.labels.find(label.first);
    return own == wanted.labels.end() || own->second == label.second;
  };
  bool has_nodes = false;
  for (const json& machine : deployment.machines()) {
    const auto at = snapshot.find_node(node_name_of(machine));
    if (!at || !snapshot.nodes[*at].ready) continue;
    const Node& node = snapshot.nodes[*at];
    has_nodes = true;
    // One that spans zones could put the next Machine in any.
    if (node.instance_type != wanted.instance_type || node.zone != wanted.zone || node.pool != wanted.pool ||
        !is_priced_alike(node.labels))
      return false;
  }
  if (has_nodes) {
    return std::ranges::any_of(deployment.machines(), [&](const json& machine) {
      const auto at = snapshot.find_node(node_name_of(machine));
      return at && lasting_taints(snapshot.nodes[*at]) == wanted.taints;
    });
  }
  Labels labels = declared_labels(deployment.object());
  return is_priced_alike(labels) && std::ranges::all_of(labels, agrees) &&
         labels["node.kubernetes.io/instance-type"] == wanted.instance_type &&
         labels["topology.kubernetes.io/zone"] == wanted.zone;
}

class ClusterApi final : public Provider {
 public:
  ClusterApi(const ApplyOptions& options, const PatientApi& workload)
      : workload_(workload),
        own_client_(options.provider.management ? std::make_unique<KubeClient>(*options.provider.management)
                                                : nullptr),
        api_(own_client_ ? *own_client_ : workload.client(), workload.patience(), nullptr),
        patience_(std::min(controller_patience, options.provider.node_timeout)) {}

  std::string name() const override { return "cluster-api"; }

  void assign(std::span<NodeRequest> requests, const Snapshot& snapshot) override {
    Fleets fleets;
    joining_.clear();
    for (NodeRequest& request : requests) {
      if (!request.order.group.empty()) continue;
      try {
        request.order.group = choose(request, snapshot, fleets);
        ++joining_[request.order.group];
      } catch (const ProviderRefusal& refusal) {
        request.obstacle = refusal.what();
      }
    }
  }

  std::string add(const NodeRequest& request) override {
    const std::string mark = raised_mark(request.order);
    joining_.clear();
    repeat(request.order.group, "keeps changing", [&](const MachineDeployment& deployment) {
      if (!annotation_of(deployment.object(), mark).empty()) return true;
      deployment.require_scalable();
      deployment.require_room(1);
      return deployment.change(1, {{mark, horizon_of(deployment.machines()).dump()}});
    });
    return "";
  }

  Delivery follow(const NodeOrder& order) override {
    const MachineDeployment deployment = read(order.group);
    if (!deployment.exists())
      return {.failure = fmt::format("the MachineDeployment {} has gone", order.group)};
    const json machine = machine_for(order, deployment).value_or(json());
    if (machine.is_null()) return {.awaited = fmt::format("{} has made no Machine for it", order.group)};
    const json& status = member(machine, "status");
    const std::string failure = text_in(status, "failureMessage") +
                                text_in(member(member(status, "deprecated"), "v1beta1"), "failureMessage");
    const std::string name = metadata_text(machine, "name");
    Delivery delivery{node_name_of(machine)};
    if (!failure.empty() || text_in(status, "phase") == "Failed")
      delivery.failure =
          fmt::format("the Machine {} has failed{}", name, failure.empty() ? "" : ": " + failure);
    if (delivery.node.empty()) {
      const std::string message = text_in(condition_of(machine, "InfrastructureReady"), "message");
      delivery.awaited =
          fmt::format("the Machine {} has no node{}", name, message.empty() ? "" : ": " + message);
    }
    return delivery;
  }

  void keep(const NodeOrder& order) override {
    repeat(order.group, "keeps changing", [&](const MachineDeployment& deployment) {
      return annotation_of(deployment.object(), raised_mark(order)).empty() ||
             deployment.change(0, {{raised_mark(order), nullptr}});
    });
  }

  void give_back(const NodeOrder& order, const json& node) override {
    json machine;
    repeat(order.group, "keeps changing", [&](const MachineDeployment& deployment) {
      const auto own = machine_for(order, deployment);
      machine = own.value_or(json());
      if (!own) return false;
      if (!machine.is_null() || annotation_of(deployment.object(), raised_mark(order)).empty()) return true;
      // No Machine has been made. If none is lacking either, someone has lowered the replicas for us.
      const bool lacks_one = std::ssize(deployment.machines()) < deployment.replicas();
      return deployment.change(lacks_one ? -1 : 0, {{raised_mark(order), nullptr}});
    });
    if (machine.is_null()) return;
    if (node.is_null() && fetch_node(node_name_of(machine)).is_object())
      throw ProviderRefusal("its node has just registered");
    take_away(machine, raised_mark(order));
  }

  void check_removal(const json& node) override {
    const json machine = machine_of(node);
    if (is_being_deleted(machine)) return;
    const MachineDeployment deployment = read(group_of(machine));
    if (!annotation_of(deployment.object(), lowered_mark(metadata_text(machine, "uid"))).empty()) return;
    deployment.require_scalable();
    std::set<std::string>& leaving = leaving_[group_of(machine)];
    std::erase_if(leaving, [&](const std::string& uid) { return machine_by_uid(deployment, uid).is_null(); });
    std::set<std::string> with_it = leaving;
    with_it.insert(metadata_text(machine, "uid"));
    deployment.require_room(std::min(0, joining_[group_of(machine)] - static_cast<int>(with_it.size())));
    for (const json& other : deployment.machines()) {
      if (annotation_of(other, delete_machine_mark) != marked_by_us)
        refuse_if_rival(deployment, other, machine);
    }
    leaving = std::move(with_it);
  }

  void remove(const json& node) override { take_away(machine_of(node), ""); }

 private:
  /// The MachineDeployments of each cluster, by "namespace/cluster".
  using Fleets = std::map<std::string, std::map<std::string, MachineDeployment>>;

  /// v1beta2 came with Cluster API 1.11, and v1beta1 is to go with 1.16.
  const std::string& group() {
    for (const char* version : {"v1beta2", "v1beta1"}) {
      const std::string path = fmt::format("/apis/{}/{}", machine_group, version);
      if (group_.empty() && api_.send({.path = path}).ok()) group_ = path;
    }
    if (!group_.empty()) return group_;
    throw InputError(
        fmt::format("{} serves no Cluster API; give the cluster that has the Machines with "
                    "--management-kubeconfig or --management-context",
                    api_.client().server()));
  }

  MachineDeployment read(const std::string& name) { return {api_, group(), name}; }

  json fetch_node(const std::string& name) const {
    return name.empty() ? json() : fetch_object(workload_, object_path("/api/v1", "nodes", name));
  }

  /// Reads it afresh until `step` says that it is done.
  void repeat(const std::string& name, std::string_view otherwise,
              const std::function<bool(const MachineDeployment&)>& step) {
    for (const Moment start = now();; std::this_thread::sleep_for(std::chrono::milliseconds(250))) {
      const MachineDeployment deployment = read(name);
      if (step(deployment)) return;
      if (now() - start > patience_) deployment.refuse(otherwise);
    }
  }

  json machine_of(const json& node) {
    const std::string space = annotation_of(node, "cluster.x-k8s.io/cluster-namespace");
    const std::string name = annotation_of(node, "cluster.x-k8s.io/machine");
    if (space.empty() || name.empty())
      throw ProviderRefusal(metadata_text(node, "name") + " names no Machine");
    group();
    if (!permitted_.contains(space)) {
      for (const char* resource : {"machines", "machinedeployments"})
        require_provider_rights(api_, machine_group, resource, {"get", "list", "patch"}, space);
      require_provider_rights(api_, machine_group, "machinesets", {"list"}, space);
      permitted_.insert(space);
    }
    json machine = fetch_object(api_, object_path(group(), "machines", space + "/" + name));
    if (provider_id_of(machine).empty() || provider_id_of(machine) != provider_id_of(node)) {
      throw ProviderRefusal(fmt::format("there is no Machine {}/{} with the providerID of {}", space, name,
                                        metadata_text(node, "name")));
    }
    if (label_text(machine, machine_deployment_label).empty())
      throw ProviderRefusal(fmt::format("the Machine {}/{} is in no MachineDeployment", space, name));
    return machine;
  }

  const std::map<std::string, MachineDeployment>& fleet_of(const json& machine, Fleets& fleets) {
    const std::string space = metadata_text(machine, "namespace");
    const std::string cluster = text_in(member(machine, "spec"), "clusterName");
    const auto [fleet, is_new] = fleets.try_emplace(space + "/" + cluster);
    if (!is_new) return fleet->second;
    for (const json& each : fetch_objects(
             api_, fmt::format("{}/namespaces/{}/machinedeployments", group(), url_escaped(space)))) {
      const std::string name = space + "/" + metadata_text(each, "name");
      if (text_in(member(each, "spec"), "clusterName") == cluster) fleet->second.emplace(name, read(name));
    }
    return fleet->second;
  }

  /// That of the node which it is to be like comes first.
  std::string choose(const NodeRequest& request, const Snapshot& snapshot, Fleets& fleets) {
    const json like = machine_of(fetch_node(request.promised.like));
    const auto& fleet = fleet_of(like, fleets);
    std::vector<std::string> names;
    for (const auto& [name, deployment] : fleet) {
      if (makes(deployment, request, snapshot))
        names.insert(name == group_of(like) ? names.begin() : names.end(), name);
    }
    std::string obstacle;
    for (const std::string& name : names) {
      try {
        fleet.at(name).require_scalable();
        fleet.at(name).require_room(joining_[name] + 1);
        return name;
      } catch (const ProviderRefusal& refusal) {
        if (obstacle.empty()) obstacle = refusal.what();
      }
    }
    if (!obstacle.empty()) throw ProviderRefusal(obstacle);
    throw ProviderRefusal(fmt::format("no MachineDeployment makes {} {} in {} with the pool and taints of {}",
                                      request.order.spot ? "spot" : "on-demand", request.order.instance_type,
                                      request.order.zone.empty() ? "no zone" : request.order.zone,
                                      request.promised.like));
  }

  /// The Machine that is marked as the order's. Else it marks one that is newer than the order, as they are
  /// all alike. Null when there is none, and nothing when the marking has to be tried again.
  static std::optional<json> machine_for(const NodeOrder& order, const MachineDeployment& deployment) {
    json machine = machine_where(
        deployment, [&](const json& each) { return annotation_of(each, order_mark) == order.key; });
    if (!machine.is_null()) return machine;
    const json horizon = json::parse(annotation_of(deployment.object(), raised_mark(order)), nullptr, false);
    machine = machine_where(deployment, [&](const json& each) {
      return annotation_of(each, order_mark).empty() && is_newcomer(each, horizon);
    });
    if (!machine.is_null() && !deployment.annotate(machine, order_mark, order.key)) return std::nullopt;
    return machine;
  }

  static json machine_by_uid(const MachineDeployment& deployment, const std::string& uid) {
    return machine_where(deployment, [&](const json& each) { return metadata_text(each, "uid") == uid; });
  }

  static void refuse_if_rival(const MachineDeployment& deployment, const json& other, const json& machine) {
    if (metadata_text(other, "uid") != metadata_text(machine, "uid") &&
        member(member(other, "metadata"), "annotations").contains(delete_machine_mark)) {
      deployment.refuse(fmt::format("might delete the Machine {} instead, which has the annotation {}",
                                    metadata_text(other, "name"), delete_machine_mark));
    }
  }

  /// One step of `take_away`. Says whether the Machine is being deleted.
  static bool lower_for(const MachineDeployment& deployment, const std::string& uid, json marks) {
    const json machine = machine_by_uid(deployment, uid);
    const bool is_lowered = !annotation_of(deployment.object(), lowered_mark(uid)).empty();
    if (machine.is_null()) {
      marks[lowered_mark(uid)] = nullptr;
      return !is_lowered || deployment.change(0, marks);
    }
    if (is_lowered) return false;
    deployment.require_scalable();
    for (const json& other : deployment.machines()) refuse_if_rival(deployment, other, machine);
    if (!deployment.is_steady()) return false;
    if (!member(member(machine, "metadata"), "annotations").contains(delete_machine_mark)) {
      // The controller reads Machines from a cache, which must have the mark before the replicas fall.
      if (deployment.annotate(machine, delete_machine_mark, marked_by_us))
        std::this_thread::sleep_for(std::chrono::milliseconds(750));
      return false;
    }
    marks[lowered_mark(uid)] = metadata_text(machine, "name");
    deployment.change(-1, marks);
    return false;
  }

  /// `raised` is the annotation to drop with the replica, if any.
  void take_away(const json& machine, const std::string& raised) {
    const std::string uid = metadata_text(machine, "uid");
    json marks = json::object();
    if (!raised.empty()) marks[raised] = nullptr;
    try {
      repeat(group_of(machine), "is still scaling, or its controller does not run",
             [&](const MachineDeployment& deployment) { return lower_for(deployment, uid, marks); });
    } catch (const ProviderRefusal&) {
      // Our mark would stand in the way of the next Machine.
      const MachineDeployment deployment = read(group_of(machine));
      const json marked = machine_by_uid(deployment, uid);
      if (annotation_of(marked, delete_machine_mark) == marked_by_us &&
          annotation_of(deployment.object(), lowered_mark(uid)).empty())
        deployment.annotate(marked, delete_machine_mark, nullptr);
      throw;
    }
  }

  const PatientApi& workload_;
  std::unique_ptr<KubeClient> own_client_;
  PatientApi api_;
  Seconds patience_;
  std::string group_;
  std::set<std::string> permitted_;     ///< Namespaces.
  std::map<std::string, int> joining_;  ///< By MachineDeployment: assigned, and not yet asked for.
  std::map<std::string, std::set<std::string>> leaving_;  ///< The UIDs that `check_removal` has passed.
};

}  // namespace

std::unique_ptr<Provider> make_cluster_api(const ApplyOptions& options, const PatientApi& api) {
  return std::make_unique<ClusterApi>(options, api);
}

}  // namespace stowage
