#include <algorithm>

#include <fmt/format.h>

#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// Few pods have host ports, so looking through a node's pods costs less than keeping counters would.
class HostPorts final : public Cloned<HostPorts, Rule> {
 public:
  explicit HostPorts(const Problem& problem) : problem_(&problem) {}

  std::string_view name() const override { return "host-port"; }
  bool concerns(ClassId kind) const override { return !problem_->kind(kind).constraints.host_ports.empty(); }

  bool admits(const Placement& placement, PodId pod, NodeId node) const override {
    return taken(placement, pod, node) == nullptr;
  }

  std::string explain(const Placement& placement, PodId pod, NodeId node) const override {
    const HostPort& port = *taken(placement, pod, node);
    return fmt::format("host port {}/{} is taken", port.port, port.protocol);
  }

  bool broken_on(const Placement& placement, NodeId node) const override {
    return std::ranges::any_of(placement.pods_on(node),
                               [&](PodId pod) { return !admits(placement, pod, node); });
  }

 private:
  const HostPort* taken(const Placement& placement, PodId pod, NodeId node) const {
    for (const HostPort& port : problem_->kind_of(pod).constraints.host_ports) {
      for (const PodId other : placement.pods_on(node)) {
        const auto clashes = [&](const HostPort& theirs) { return port.clashes(theirs); };
        if (other != pod && std::ranges::any_of(problem_->kind_of(other).constraints.host_ports, clashes))
          return &port;
      }
    }
    return nullptr;
  }

  const Problem* problem_;
};

std::unique_ptr<Rule> make_host_port_rule(const Placement& start) {
  const auto has_ports = [](const PodClass& kind) { return !kind.constraints.host_ports.empty(); };
  if (std::ranges::none_of(start.problem().classes(), has_ports)) return nullptr;
  return std::make_unique<HostPorts>(start.problem());
}

}  // namespace

RuleType host_ports_rule() {
  return {.name = "host-port",
          .make = make_host_port_rule,
          .bears_on = [](const NewPod& arrival) { return !arrival.pod.constraints.host_ports.empty(); },
          .general_reason = "a host port that it needs is taken",
          .mending_is_a_wish = true};
}

}  // namespace stowage
