#include "formats/kubernetes/node_object.hpp"

#include <algorithm>
#include <array>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "cluster/platform.hpp"
#include "formats/kubernetes/marks.hpp"
#include "formats/kubernetes/node_roles.hpp"
#include "formats/kubernetes/requests.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

std::string first_label(const Labels& labels, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const auto label = labels.find(key);
    if (label != labels.end() && !label->second.empty()) return label->second;
  }
  return {};
}

/// Anyone may add conditions, and some are good news when True (EtcdIsVoter), so trouble is told by its name.
bool names_trouble(std::string_view type) {
  static constexpr std::array<std::string_view, 15> words = {
      "Pressure", "Unavailable", "OutOfDisk", "Problem", "Unhealthy", "Deadlock",  "Readonly", "ReadOnly",
      "Frequent", "Corrupt",     "Error",     "Fail",    "Shutdown",  "Scheduled", "NotReady"};
  return std::ranges::any_of(
      words, [&](std::string_view word) { return type.find(word) != std::string_view::npos; });
}

void read_conditions(Field status, Node& node) {
  for (const Field condition : status["conditions"].items()) {
    const std::string type(condition["type"].required_text());
    if (type == "Ready") {
      node.ready = node.ready && is_true(condition);
    } else if (names_trouble(type)) {
      if (is_true(condition)) node.problems.push_back(type);
    } else if (type.ends_with("Ready") && condition["status"].text() == "False") {
      node.problems.push_back(type + "=False");
    }
  }
  make_sorted_set(node.problems);
}

}  // namespace

TaintEffect read_taint_effect(Field effect) {
  // In the order of the enumeration.
  const auto* found = std::ranges::find(taint_effect_names, effect.required_text());
  if (found == taint_effect_names.end())
    effect.refuse("is not a taint effect; " + suggest(effect.text(), taint_effect_names));
  return static_cast<TaintEffect>(found - taint_effect_names.begin());
}

NodeObject read_node(Field object) {
  const Field metadata = object["metadata"];
  const Field spec = object["spec"];
  const Field status = object["status"];
  Node node;
  node.name = metadata["name"].text();
  node.labels = metadata["labels"].labels();
  node.zone =
      first_label(node.labels, {"topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"});
  node.instance_type =
      first_label(node.labels, {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"});
  node.pool = first_label(
      node.labels,
      {"karpenter.sh/nodepool", "karpenter.sh/provisioner-name", "eks.amazonaws.com/nodegroup",
       "alpha.eksctl.io/nodegroup-name", "cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool",
       "agentpool", "doks.digitalocean.com/node-pool", "kops.k8s.io/instancegroup", "pool"});

  node.cordoned = spec["unschedulable"].flag();
  for (const Field taint : spec["taints"].items()) {
    node.taints.push_back({std::string(taint["key"].required_text()), std::string(taint["value"].text()),
                           read_taint_effect(taint["effect"])});
  }
  make_sorted_set(node.taints);
  read_marks(metadata["annotations"], node);
  if (metadata["deletionTimestamp"].time()) node.being_removed = true;

  node.allocatable =
      read_resources(status[status["allocatable"].members().empty() ? "capacity" : "allocatable"]);
  const Field info = status["nodeInfo"];
  node.control_plane = has_control_plane_role(node);
  node.is_virtual = is_virtual_node(node, info["kubeletVersion"].text());
  if (node.is_virtual) node.allocatable.clear();
  if (os_of(node).empty()) node.os = info["operatingSystem"].text();
  if (architecture_of(node).empty()) node.architecture = info["architecture"].text();
  read_conditions(status, node);
  for (const Field each : status["addresses"].items()) node.addresses.emplace_back(each["address"].text());
  make_sorted_set(node.addresses);
  return {std::move(node), status["declaredFeatures"].texts()};
}

CsiNode read_csi_node(Field object) {
  CsiNode result;
  for (const Field driver : object["spec"]["drivers"].items()) {
    const std::string& name = result.drivers.emplace_back(driver["name"].required_text());
    if (const Field count = driver["allocatable"]["count"]) result.limits.emplace(name, count.integer(0));
  }
  make_sorted_set(result.drivers);
  return result;
}

}  // namespace stowage
