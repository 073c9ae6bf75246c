#include "models/placement.hpp"

namespace stowage {

Placement::Placement(const Problem& problem)
    : problem_(&problem),
      sizes_(&problem.sizes()),
      spots_(problem.pod_and_ghost_count()),
      nodes_(problem.node_count()),
      requested_(static_cast<std::size_t>(problem.node_count()) * sizes_->width()),
      load_(sizes_->background()) {
  for (NodeId node = 0; node < problem.node_count(); ++node) update_kept(node);
  for (NodeId node = problem.existing_count(); node < problem.node_count(); ++node) {
    for (const PodId pod : problem.new_node(node).daemons) take_room(problem.pod(pod).kind, node);
  }
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    if (problem.pod(pod).home != no_node) add(pod, problem.pod(pod).home);
  }
}

double Placement::load_at(NodeId node, int column, int period) const {
  const int curve = sizes_->columns()[column].curve;
  return curve < 0 ? static_cast<double>(requested(node)[column])
                   : sizes_->amount_at(load(node, curve), curve, period);
}

double Placement::peak_load(NodeId node, int column) const {
  const int curve = sizes_->columns()[column].curve;
  if (curve < 0) return static_cast<double>(requested(node)[column]);
  return static_cast<double>(peak_of(trial(node, curve, sizes_->nothing(), sizes_->nothing()))) *
         static_cast<double>(sizes_->curves()[curve].unit);
}

void Placement::add(PodId pod, NodeId node) {
  const PodFacts& facts = problem_->pod(pod);
  Host& host = nodes_[node];
  spots_[pod] = {node, static_cast<int>(host.pods.size())};
  host.pods.push_back(pod);
  host.arrivals += facts.home == node ? 0 : 1;
  take_room(facts.kind, node);
  if (facts.needs_node && host.tenants++ == 0) update_kept(node);
}

void Placement::remove(PodId pod) {
  const PodFacts& facts = problem_->pod(pod);
  const auto [node, slot] = spots_[pod];
  Host& host = nodes_[node];
  host.pods[slot] = host.pods.back();
  spots_[host.pods[slot]].slot = slot;
  host.pods.pop_back();
  spots_[pod].node = no_node;
  host.arrivals -= facts.home == node ? 0 : 1;
  free_room(facts.kind, node);
  if (facts.needs_node && --host.tenants == 0) update_kept(node);
}

void Placement::set_spare(NodeId node, bool spare) {
  nodes_[node].spare = spare;
  update_kept(node);
}

void Placement::take_room(ClassId kind, NodeId node) {
  const int width = sizes_->width();
  const Amount* request = sizes_->request(kind);
  for (int column = 0; column < width; ++column) requested_[node * width + column] += request[column];
  if (load_.empty()) return;
  add_curve(&load_[sizes_->offset(node, 0)], sizes_->load(kind), sizes_->blocks() * sizes_->curve_count());
}

void Placement::free_room(ClassId kind, NodeId node) {
  const int width = sizes_->width();
  const Amount* request = sizes_->request(kind);
  for (int column = 0; column < width; ++column) requested_[node * width + column] -= request[column];
  if (load_.empty()) return;
  subtract_curve(&load_[sizes_->offset(node, 0)], sizes_->load(kind),
                 sizes_->blocks() * sizes_->curve_count());
}

void Placement::update_kept(NodeId node) {
  Host& host = nodes_[node];
  const bool keep = host.tenants > 0 || host.spare || problem_->node(node).pinned;
  if (keep == kept(node)) return;
  if (keep) {
    host.kept_at = static_cast<int>(kept_.size());
    kept_.push_back(node);
    return;
  }
  kept_[host.kept_at] = kept_.back();
  nodes_[kept_.back()].kept_at = host.kept_at;
  kept_.pop_back();
  host.kept_at = -1;
}

}  // namespace stowage
