#include "models/rules/eligibility.hpp"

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
  if (!host.ready) return Refusal{"node-state", "the node is not Ready"};
  if (host.cordoned) return Refusal{"node-state", "the node is cordoned"};
  if (host.being_removed) return Refusal{"node-state", "another tool is removing the node"};
  if (!problem.node(node).takes_pods) return Refusal{"node-state", "the node is graded fatal"};
  if (const Taint* taint = repelling_taint(problem.kind(kind).constraints.tolerations, host)) {
    return refusal_by(*taint);
  }
  if (auto refusal = misplacement(problem, kind, node)) return refusal;
  if (problem.kind(kind).tenant.may_enter(problem.tenancy().partitions().of(node))) return std::nullopt;
  return Refusal{"partition", "it would leave the partition that it runs in"};
}

}  // namespace stowage
