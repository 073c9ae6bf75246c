#include "formats/kubernetes/node_object.hpp"

#include <algorithm>
#include <array>

#include "cluster/phrases.hpp"
#include "cluster/sorted_set.hpp"
#include "formats/kubernetes/marks.hpp"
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

Node read_node(Field object) {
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
  node.control_plane = node.labels.contains("node-role.kubernetes.io/control-plane") ||
                       node.labels.contains("node-role.kubernetes.io/master");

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
  read_conditions(status, node);
  for (const Field each : status["addresses"].items()) node.addresses.emplace_back(each["address"].text());
  make_sorted_set(node.addresses);
  return node;
}

VolumeLimits read_volume_limits(Field object) {
  VolumeLimits limits;
  for (const Field driver : object["spec"]["drivers"].items()) {
    if (const Field count = driver["allocatable"]["count"]) {
      limits.emplace(driver["name"].required_text(), count.integer(0));
    }
  }
  return limits;
}

}  // namespace stowage
