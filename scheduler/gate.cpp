#include "scheduler/gate.hpp"

#include <fmt/format.h>

#include "cluster/deployment.hpp"
#include "cluster/platform.hpp"
#include "cluster/traits.hpp"
#include "models/holds.hpp"

namespace stowage {
namespace {

constexpr Amount one_pod = 1000;

/// The object that a user manages: a pod's controller, or the Deployment above its ReplicaSet.
std::string owner_of(const Pod& pod) {
  const auto hash = pod.labels.find(template_hash_label);
  const std::string deployment = hash == pod.labels.end() ? "" : deployment_above(pod.workload, hash->second);
  return deployment.empty() ? pod.workload : deployment;
}

std::pair<std::string_view, Controller> owner_for(const Job& job) {
  switch (job.kind) {
    case Job::Kind::deployment:
      return {"Deployment", Controller::replica_set};
    case Job::Kind::replica_set:
      return {"ReplicaSet", Controller::replica_set};
    case Job::Kind::stateful_set:
      return {"StatefulSet", Controller::stateful_set};
    case Job::Kind::pod:
      return {"", Controller::none};
    case Job::Kind::batch_job:
    case Job::Kind::listed:
      break;
  }
  return {"Job", job.kind == Job::Kind::listed && job.manifest.empty() ? Controller::other : Controller::job};
}

}  // namespace

Gate::Gate(const Snapshot& snapshot, const Settings& settings)
    : snapshot_(snapshot), settings_(settings), tenancy_(snapshot, settings) {
  for (const Node& node : snapshot.nodes) {
    for (const auto& [resource, amount] : node.allocatable) {
      if (!resource.starts_with(claimed_resource_prefix)) supplied_.insert(resource);
    }
  }
  for (const Pod& pod : snapshot.pods) {
    if (!pod.terminating() && !pod.workload.empty()) by_owner_[owner_of(pod)].push_back(&pod);
  }
}

Admission Gate::consider(const Job& job, std::vector<std::string>& warnings) const {
  Admission admission{{.job = job.name,
                       .pod = replica_of(job),
                       .claim_templates = job.claim_templates,
                       .manifest = job.manifest},
                      {.job = job.name, .replicas = job.replicas}};
  if (job.kind != Job::Kind::listed) count_existing(job, admission, warnings);
  const Tenant tenant = tenancy_.tenant_of(admission.creation.pod);
  JobResult& result = admission.result;
  if (tenant.queue != root_queue) result.queue = tenancy_.queues()[tenant.queue].path;
  result.refusal = refusal_of(job, tenant);
  if (result.refusal.empty()) result.refusal = clash_with_existing(job, admission, tenant);
  return admission;
}

bool Gate::take_name(const std::string& name) {
  return !snapshot_.find_pod(name) && taken_.insert(name).second;
}

std::span<const Pod* const> Gate::siblings_of(const Pod& pod) const {
  const auto found = by_owner_.find(owner_of(pod));
  return found == by_owner_.end() ? std::span<const Pod* const>() : found->second;
}

std::multiset<std::string> Gate::nodes_of(const Pod& pod) const {
  std::multiset<std::string> nodes;
  for (const Pod* sibling : siblings_of(pod)) {
    if (!sibling->node.empty()) nodes.insert(sibling->node);
  }
  return nodes;
}

/// "gpu" stands for the cluster's one kind of GPU, and "storage" for its ephemeral storage.
std::string Gate::as_supplied(const std::string& resource) const {
  if (supplied_.contains(resource) || kind_of(resource) == ResourceKind::other) return resource;
  std::vector<std::string_view> alike;
  for (const std::string_view name : supplied_) {
    const bool either_is_plain =
        resource.find('/') == std::string::npos || name.find('/') == std::string::npos;
    if (kind_of(name) == kind_of(resource) && either_is_plain) alike.push_back(name);
  }
  return alike.size() == 1 ? std::string(alike.front()) : resource;
}

Pod Gate::replica_of(const Job& job) const {
  Pod pod{.space = job.pod.space.empty() && traits_of(snapshot_).has_namespaces ? "default" : job.pod.space,
          .workload =
              job.pod.space.empty() || job.pod.space == "default" ? job.name : job.pod.space + "/" + job.name,
          .controller = Controller::other,
          .labels = job.pod.labels,
          .constraints = job.pod.constraints,
          .claims = job.pod.claims,
          .priority = job.pod.priority,
          .drivers = job.pod.drivers,
          .features = job.pod.features,
          .os = job.pod.os};
  for (const auto& [resource, amount] : job.pod.requests) {
    if (amount > 0 && resource != "pods") pod.requests[as_supplied(resource)] += amount;
  }
  // A plan's file has no place for the system, and a pod whose rules name none is taken for Linux.
  if (!pod.os.empty() && pod.os != "linux")
    pod.constraints.preferred_nodes.push_back(
        {{Selector::equal_to({{std::string(os_labels[0]), pod.os}})}, 1});
  if (supplied_.contains("pods")) pod.requests["pods"] = one_pod;
  if (!job.queue.empty()) pod.labels[std::string(queue_label)] = job.queue;
  if (!job.label.empty()) pod.labels[std::string(partition_label)] = job.label;
  if (!job.reach.group.empty()) pod.labels[std::string(group_label)] = job.reach.group;
  if (traits_of(snapshot_).has_namespaces) {
    const auto [kind, controller] = owner_for(job);
    pod.controller = controller;
    pod.workload = kind.empty() ? "" : fmt::format("{}/{}/{}", pod.space, kind, job.name);
  }
  return pod;
}

/// New replicas join those that run. Admission may add to a pod, so they are sized like those too.
void Gate::count_existing(const Job& job, Admission& admission, std::vector<std::string>& warnings) const {
  Pod& replica = admission.creation.pod;
  const auto found = by_owner_.find(replica.workload);
  if (found == by_owner_.end()) return;
  const Pod& running = *found->second.back();
  if (!has_real_names(job))
    admission.result.existing = std::min(job.replicas, static_cast<int>(found->second.size()));
  replica.workload = running.workload;
  if (const auto hash = running.labels.find(template_hash_label); hash != running.labels.end())
    replica.labels.insert(*hash);
  if (replica.requests == running.requests) return;
  for (const auto& [resource, amount] : running.requests)
    replica.requests[resource] = std::max(amount, amount_of(replica.requests, resource));
  warnings.push_back(
      fmt::format("{}: its running pods request other amounts. New ones are sized by the larger, and "
                  "no rollout is planned",
                  job.name));
}

std::string Gate::refusal_of(const Job& job, const Tenant& tenant) const {
  if (const auto features = unmodelled_features(job.pod, settings_); !features.empty())
    return fmt::format("it uses what Stowage does not model: {}", fmt::join(features, "; "));
  if (!tenant.queue_problem.empty()) return tenant.queue_problem;
  if (tenancy_.queues()[tenant.queue].stopped)
    return fmt::format("queue {} is stopped", tenancy_.queues()[tenant.queue].path);
  if (!job.label.empty() && settings_.partitions.node_label.empty() && !tenant.refusal.starts_with("queue")) {
    return fmt::format(
        "it asks for the label {}, but no node label is set as the partition; set partitions.node_label",
        job.label);
  }

  return tenant.refusal;
}

std::string Gate::clash_with_existing(const Job& job, const Admission& admission,
                                      const Tenant& tenant) const {
  if (admission.result.existing == job.replicas) return "";
  for (const Pod* pod : siblings_of(admission.creation.pod)) {
    const auto node = snapshot_.find_node(pod->node);
    if (!node && job.gang) return fmt::format("it is a gang, and its pod {} is Pending", pod->name);
    if (!node || tenant.may_run_in(tenancy_.partitions().of(*node))) continue;
    return fmt::format("it would span partitions: its pod {} runs in {}", pod->name,
                       tenancy_.partitions().describe(tenancy_.partitions().of(*node)));
  }
  return "";
}

void Gate::name_replicas(const Job& job, Admission& admission) const {
  Creation& creation = admission.creation;
  const bool plain =
      creation.pod.space.empty() || (!traits_of(snapshot_).has_namespaces && job.kind != Job::Kind::listed);
  const std::string stem = plain ? job.name : creation.pod.space + "/" + job.name;
  for (int index = 0; admission.result.existing + std::ssize(creation.names) < job.replicas; ++index) {
    std::string name = job.kind == Job::Kind::pod ? stem : fmt::format("{}-{}", stem, index);
    const auto holder = snapshot_.find_pod(name);
    if (!holder && !taken_.contains(name)) {
      creation.names.push_back(std::move(name));
    } else if (holder && has_real_names(job) && snapshot_.pods[*holder].workload == creation.pod.workload) {
      ++admission.result.existing;
    } else if (has_real_names(job)) {
      admission.result.refusal = fmt::format("another pod has the name {}", name);
      creation.names.clear();
      return;
    }
  }
}

}  // namespace stowage
