#include "models/queues/tenancy.hpp"

#include <numeric>
#include <set>

#include <fmt/format.h>

#include "cluster/traits.hpp"

namespace stowage {
namespace {

std::string_view label_of(const Pod& pod, std::string_view key) {
  const auto found = pod.labels.find(key);
  return found == pod.labels.end() ? std::string_view() : std::string_view(found->second);
}

}  // namespace

Tenancy::Tenancy(const Snapshot& snapshot, const Settings& settings)
    : snapshot_(snapshot),
      settings_(settings),
      partitions_(snapshot, settings.partitions),
      queues_(settings.queues) {}

Tenancy::Key Tenancy::key_of(const Pod& pod) const {
  if (!in_force()) return {};
  const std::string_view queue = label_of(pod, queue_label);
  const auto node = snapshot_.find_node(pod.node);
  return {queue.empty() ? label_of(pod, settings_.own_queue_label) : queue, label_of(pod, partition_label),
          node ? partitions_.of(*node) : -1};
}

/// A pod asks for a partition by selecting nodes with its label.
std::vector<std::string> Tenancy::labels_selected_by(const Constraints& constraints) const {
  std::set<std::string> labels;
  const auto gather = [&](const Selector& selector) {
    for (const Requirement& each : selector.requirements) {
      if (each.key != settings_.partitions.node_label) continue;
      if (each.op == Requirement::Operator::in) labels.insert(each.values.begin(), each.values.end());
      if (each.op != Requirement::Operator::exists) continue;
      for (int partition = 0; partition < partitions_.count(); ++partition)
        labels.insert(partitions_.label(partition));
    }
  };
  gather(constraints.node_selector);
  if (labels.empty() && constraints.node_affinity) {
    for (const NodeTerm& term : constraints.node_affinity->terms) gather(term.labels);
  }
  return {labels.begin(), labels.end()};
}

void Tenancy::permit(Tenant& tenant, const std::vector<std::string>& labels) const {
  std::string refusal;
  for (const std::string& label : labels) {
    const auto partition = partitions_.find(label);
    if (partition != default_partition && !queues_.may_use(tenant.queue, label)) {
      refusal = fmt::format("queue {} cannot use the label {}", queues_[tenant.queue].path, label);
    } else if (partition) {
      if (!tenant.may_run_in(*partition)) tenant.permitted.push_back(*partition);
    } else if (refusal.empty()) {
      refusal = fmt::format("no node has the partition label {}", label);
    }
  }
  std::ranges::sort(tenant.permitted);
  if (tenant.permitted.empty()) tenant.refusal = std::move(refusal);
}

Tenant Tenancy::tenant_of(const Pod& pod) const {
  Tenant tenant;
  const bool stands_for_containers = !traits_of(snapshot_).lists_pods && pod.workload.empty();
  if (!in_force() || pod.node_bound || stands_for_containers) {
    tenant.permitted.resize(partitions_.count());
    std::iota(tenant.permitted.begin(), tenant.permitted.end(), 0);
    tenant.open = tenant.permitted;
    return tenant;
  }

  const auto [queue, label, present] = key_of(pod);
  if (!queues_.empty()) {
    auto found = queues_.find(queue);
    tenant.queue = found.queue;
    tenant.queue_problem = std::move(found.problem);
  }
  std::vector<std::string> labels =
      label.empty() ? labels_selected_by(pod.constraints) : std::vector{std::string(label)};
  const std::string& fallback = queues_[tenant.queue].default_label;
  if (labels.empty() && !fallback.empty()) labels = {fallback};
  tenant.unlabelled = labels.empty();
  permit(tenant, labels);
  for (int partition = 0; tenant.unlabelled && partition < partitions_.count(); ++partition) {
    if (partition == default_partition || partitions_.lends(partition)) tenant.permitted.push_back(partition);
  }

  tenant.open = tenant.permitted;
  if (tenant.may_run_in(present)) tenant.open = {present};
  if (tenant.borrows(present)) tenant.open = {default_partition, present};
  tenant.roams = tenant.open != std::vector{present} && !pod.terminating();
  return tenant;
}

}  // namespace stowage
