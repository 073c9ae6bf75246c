#include <algorithm>
#include <map>

#include "models/class_index.hpp"
#include "models/problem.hpp"
#include "models/provision/daemons.hpp"
#include "models/provision/pool_limits.hpp"

// The part of a problem that is about its absent nodes.

namespace stowage {
namespace {

bool share_a_port(const PodClass& a, const PodClass& b) {
  return std::ranges::any_of(a.constraints.host_ports, [&](const HostPort& port) {
    return std::ranges::any_of(b.constraints.host_ports,
                               [&](const HostPort& other) { return port.clashes(other); });
  });
}

}  // namespace

void Problem::compile_new_nodes() {
  if (!has_new_nodes()) return;
  const DaemonFinder finder(snapshot_);
  std::map<const Pod*, ClassId> templates;
  const auto class_for = [&](const Pod& model) {
    const auto [entry, fresh] = templates.try_emplace(&model, class_count());
    if (fresh)
      classes_.push_back({.example = &model,
                          .constraints = model.constraints,
                          .node_bound = true,
                          .tenant = tenancy_.tenant_of(model)});
    return entry->second;
  };
  for (NodeId node = existing_count(); node < node_count(); ++node) {
    const Node& absent = snapshot_.nodes[node];
    NewNodeFacts& facts = new_nodes_.emplace_back(why_forbidden(snapshot_, settings_, absent).value_or(""));
    for (const Pod* example : finder.for_absent(absent)) {
      const ClassId kind =
          example->node.empty() ? class_for(*example) : pods_[example - snapshot_.pods.data()].kind;
      ++classes_[kind].stand_ins;
      facts.daemons.push_back(pod_and_ghost_count());
      pods_.push_back({.kind = kind, .home = node});
    }
  }
}

/// The rules see a new node's daemons only once it has a pod, which is too late for that first one.
std::map<ClassId, std::vector<NodeId>> Problem::barred_by_daemons() const {
  std::map<ClassId, std::vector<NodeId>> hosts;
  for (NodeId node = existing_count(); node < node_count(); ++node) {
    for (const PodId pod : new_node(node).daemons) hosts[pods_[pod].kind].push_back(node);
  }
  std::map<ClassId, std::vector<NodeId>> barred;
  if (hosts.empty()) return barred;
  const auto bar = [&](ClassId kind, ClassId daemon, const std::string& key) {
    std::ranges::copy_if(hosts.at(daemon), std::back_inserter(barred[kind]), [&](NodeId node) {
      return key.empty() || snapshot_.nodes[node].labels.contains(key);
    });
  };
  const ClassIndex index(snapshot_, classes_);
  for (ClassId kind = 0; kind < class_count(); ++kind) {
    for (const PodTerm& term : classes_[kind].constraints.anti_affinity) {
      for (const ClassId other : index.perhaps_named_by(term, example(kind).space)) {
        if (hosts.contains(other)) bar(kind, other, term.topology_key);
        if (hosts.contains(kind)) bar(other, kind, term.topology_key);
      }
    }
    for (const auto& [daemon, nodes] : hosts) {
      if (share_a_port(classes_[kind], classes_[daemon])) bar(kind, daemon, "");
    }
  }
  for (auto& [kind, nodes] : barred) std::ranges::sort(nodes);
  return barred;
}

}  // namespace stowage
