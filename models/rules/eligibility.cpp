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
  for (const std::string& claim : problem.kind(kind).example->claims) {
    const auto volume = snapshot.volumes.find(claim);
    if (volume == snapshot.volumes.end()) continue;
    for (const NodeAffinity& reach : volume->second.reach) {
      if (!reach.matches(host.name, host.labels))
        return Refusal{"volume", "its volume is out of the node's reach"};
    }
  }
  return std::nullopt;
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
  return misplacement(problem, kind, node);
}

}  // namespace stowage
