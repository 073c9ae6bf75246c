#include "models/stuck_pods.hpp"

namespace stowage {

std::optional<Stuck> stuck(const Snapshot& snapshot, const Limits& limits, const Pod& pod) {
  if (!pod.terminating()) return std::nullopt;
  const auto node = snapshot.find_node(pod.node);
  if (node && !snapshot.nodes[*node].ready) {
    // The node may still be running it, and two pods with one identity can corrupt their data.
    if (!pod.unknown_controller.empty() && pod.controller != Controller::stateful_set) {
      return Stuck{Stuck::Cause::dead_node,
                   "its controller may start another in its name, and the node may still be running it"};
    }
    const bool stateful = pod.controller == Controller::stateful_set;
    return Stuck{
        Stuck::Cause::dead_node,
        stateful ? "its StatefulSet has no replacement yet, and the node may still be running it" : ""};
  }
  if (!pod.finalizers.empty()) return Stuck{Stuck::Cause::finalizer};
  const auto late = static_cast<double>(snapshot.time - *pod.deleted - pod.grace_seconds);
  if (late > limits.stuck_after_seconds) return Stuck{Stuck::Cause::overdue};
  return std::nullopt;
}

}  // namespace stowage
