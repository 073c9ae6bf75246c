#include <algorithm>
#include <set>

#include "cluster/new_nodes.hpp"
#include "cluster/steps.hpp"
#include "models/node_health.hpp"
#include "models/provision/daemons.hpp"
#include "planner/verify.hpp"

namespace stowage {
namespace {

/// A snapshot, as a picture that steps take effect on.
class SnapshotEditor {
 public:
  SnapshotEditor(Snapshot snapshot, const Settings& settings)
      : snapshot_(std::move(snapshot)), health_(assess_nodes(snapshot_, settings)) {}

  void lift(std::string_view pod) { cleared_.insert(pod); }

  void evict(std::string_view name) {
    const Pod& pod = pod_named(name);
    const auto from = snapshot_.find_node(pod.node);
    if (!from || (pod.finalizers.empty() && health_[*from].grade != Grade::fatal)) return;
    Pod& ghost = further_pods_.emplace_back(pod);
    ghost.name += " (evicted)";
    ghost.deleted = snapshot_.time;
  }

  void detach(std::string_view name) { evict(name); }

  void put(std::string_view name, std::string_view node) {
    Pod& pod = pod_named(name);
    pod.node = node;
    pod.ready = true;
    pod.restarts = 0;
    pod.uid.clear();
  }

  void set_spare(std::string_view node, bool spare) {
    if (!spare) released_.insert(node);
  }

  Snapshot result() && {
    materialize();
    std::ranges::move(further_pods_, std::back_inserter(snapshot_.pods));
    std::ranges::sort(snapshot_.pods, {}, &Pod::name);
    std::erase_if(snapshot_.pods, [&](const Pod& pod) {
      return cleared_.contains(pod.name) || released_.contains(pod.node);
    });
    std::erase_if(snapshot_.nodes, [&](const Node& node) { return released_.contains(node.name); });
    return std::move(snapshot_);
  }

 private:
  void materialize() {
    const std::span<Node> added = std::span(snapshot_.nodes).subspan(existing_count(snapshot_));
    if (added.empty()) return;
    const DaemonFinder daemons(snapshot_);
    for (const Node& node : added) {
      for (const Pod* example : daemons.for_absent(node)) {
        Pod& pod = further_pods_.emplace_back(*example);
        pod.name += "@" + node.name;
        pod.uid.clear();
        pod.node = node.name;
        pod.ready = true;
        pod.restarts = 0;
        pod.constraints.node_affinity.reset();
      }
      const auto load = snapshot_.forecast.nodes.find(node.like);
      if (load != snapshot_.forecast.nodes.end()) snapshot_.forecast.nodes.emplace(node.name, load->second);
    }
    for (Node& node : added) node.like.clear();
    std::ranges::sort(snapshot_.nodes, {}, &Node::name);
  }

  Pod& pod_named(std::string_view name) { return snapshot_.pods.at(snapshot_.find_pod(name).value()); }

  Snapshot snapshot_;
  std::vector<NodeHealth> health_;
  std::vector<Pod> further_pods_;
  std::set<std::string_view> cleared_;
  std::set<std::string_view> released_;
};

}  // namespace

Snapshot after(Snapshot snapshot, const Plan& plan) {
  SnapshotEditor editor(
      with_absent_nodes(with_created_pods(std::move(snapshot), plan.creates), plan.provision),
      plan.settings.value_or(Settings{}));
  for (const std::vector<NamedStep>& wave : steps_of(plan)) {
    for (const NamedStep& step : wave) take_effect(step, editor);
  }
  return std::move(editor).result();
}

}  // namespace stowage
