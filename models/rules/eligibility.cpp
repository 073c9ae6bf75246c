#include "models/rules/eligibility.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/node_filter.hpp"

namespace stowage {
namespace {

Refusal refusal_by(const Taint& taint) {
  return {"taint",
          fmt::format("it does not tolerate {}{}{}", taint.key, taint.value.empty() ? "" : "=", taint.value)};
}

bool reports_state(const Taint& taint) {
  return taint.key.starts_with("node.kubernetes.io/") || taint.key == "karpenter.sh/disrupted" ||
         taint.key == "ToBeDeletedByClusterAutoscaler";
}

std::optional<Refusal> partition_refusal(const Problem& problem, ClassId kind, NodeId node) {
  const Tenant& tenant = problem.kind(kind).tenant;
  const Partitions& partitions = problem.tenancy().partitions();
  const int partition = partitions.of(node);
  if (tenant.may_run_in(partition)) return std::nullopt;
  if (!tenant.refusal.empty()) return Refusal{"partition", tenant.refusal};
  if (tenant.unlabelled)
    return Refusal{"partition", partitions.describe(partition) + " takes only work that asks for it"};
  return Refusal{"partition", "it asks for " + partitions.describe(tenant.permitted.front())};
}

std::optional<Refusal> refusal_by(HostNeeds::Gap gap) {
  switch (gap.kind) {
    case HostNeeds::Gap::Kind::system:
      return Refusal{"operating-system", fmt::format("it is not known to run on {}", gap.name)};
    case HostNeeds::Gap::Kind::driver:
      return Refusal{"volume-driver", fmt::format("the node lacks its volume's driver, {}", gap.name)};
    case HostNeeds::Gap::Kind::feature:
      return Refusal{"node-feature", fmt::format("the node does not declare the feature {}", gap.name)};
    case HostNeeds::Gap::Kind::architecture:
      return Refusal{"cross-architecture", fmt::format("it is not known to run on {}", gap.name)};
    case HostNeeds::Gap::Kind::none:
      break;
  }
  return std::nullopt;
}

/// Whether a volume of the pod's gives the name of its node as its only place, as a local disk does.
bool has_a_disk_at_home(const Snapshot& snapshot, const Pod& pod) {
  const auto names_home = [&](const Requirement& each) {
    return each.op == Requirement::Operator::in && each.values.size() == 1 && each.values.front() == pod.node;
  };
  const auto is_home_only = [&](const NodeAffinity& reach) {
    return reach.terms.size() == 1 &&
           std::ranges::any_of(reach.terms.front().labels.requirements, names_home);
  };
  return std::ranges::any_of(pod.claims, [&](const std::string& claim) {
    const auto volume = snapshot.volumes.find(claim);
    return volume != snapshot.volumes.end() && std::ranges::any_of(volume->second.reach, is_home_only);
  });
}

}  // namespace

std::optional<Refusal> misplacement(const Problem& problem, ClassId kind, NodeId node) {
  const Snapshot& snapshot = problem.snapshot();
  const Constraints& asks = problem.kind(kind).constraints;
  const Node& host = snapshot.nodes[node];
  if (!wants(asks, host))
    return Refusal{"node-affinity", "the node does not match its node selector or affinity"};
  for (const Taint& taint : host.taints) {
    if (taint.effect == TaintEffect::prefer_no_schedule || reports_state(taint)) continue;
    if (!tolerates(asks.tolerations, taint)) return refusal_by(taint);
  }
  for (const std::string& claim : problem.example(kind).claims) {
    const auto volume = snapshot.volumes.find(claim);
    if (volume == snapshot.volumes.end()) continue;
    for (const NodeAffinity& reach : volume->second.reach) {
      if (!reach.matches(host.name, host.labels))
        return Refusal{"volume", "its volume is out of the node's reach"};
    }
  }
  return partition_refusal(problem, kind, node);
}

std::optional<Refusal> fixed_refusal(const Problem& problem, ClassId kind, NodeId node) {
  const Node& host = problem.snapshot().nodes[node];
  if (host.is_virtual) return Refusal{"node-state", "the node is virtual"};
  if (!host.ready) return Refusal{"node-state", "the node is not Ready"};
  if (host.cordoned) return Refusal{"node-state", "the node is cordoned"};
  if (host.being_removed) return Refusal{"node-state", "another tool is removing the node"};
  if (!problem.node(node).takes_pods) return Refusal{"node-state", "the node is graded fatal"};
  if (const Taint* taint = repelling_taint(problem.kind(kind).constraints.tolerations, host)) {
    return refusal_by(*taint);
  }
  if (auto refusal = misplacement(problem, kind, node)) return refusal;
  if (!problem.kind(kind).tenant.may_enter(problem.tenancy().partitions().of(node)))
    return Refusal{"partition", "it would leave the partition that it runs in"};
  return refusal_by(problem.kind(kind).needs.gap_on(host));
}

bool is_tied(const Problem& problem, PodId pod) {
  const PodFacts& facts = problem.pod(pod);
  // A held class has no list of eligible nodes.
  if (!problem.kind_of(pod).movable) {
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      if (node != facts.home && !fixed_refusal(problem, facts.kind, node)) return false;
    }
    return true;
  }
  const auto nodes = problem.eligible_nodes(facts.kind);
  return nodes.empty() || (nodes.size() == 1 && nodes.front() == facts.home);
}

std::optional<Refusal> tying_need(const Problem& problem, PodId pod) {
  const PodFacts& facts = problem.pod(pod);
  const HostNeeds& needs = problem.kind(facts.kind).needs;
  if (needs == HostNeeds{} || !is_tied(problem, pod)) return std::nullopt;
  // Every node may have such a pod, and trying every other node for each would take seconds.
  if (has_a_disk_at_home(problem.snapshot(), problem.snapshot().pods[pod])) return std::nullopt;
  std::optional<Refusal> found;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const HostNeeds::Gap gap = needs.gap_on(problem.snapshot().nodes[node]);
    std::optional<Refusal> refusal = refusal_by(gap);
    if (node == facts.home || !refusal ||
        fixed_refusal(problem, facts.kind, node).value().rule != refusal->rule)
      continue;
    found = std::move(refusal);
    if (gap.kind == HostNeeds::Gap::Kind::architecture) break;
  }
  return found;
}

}  // namespace stowage
