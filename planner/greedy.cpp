#include "planner/greedy.hpp"

#include <algorithm>

#include "models/rules/capacity.hpp"
#include "planner/aim.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/outcome.hpp"

namespace stowage {
namespace {

/// Empties nodes onto the other kept ones.
class Drainer {
 public:
  Drainer(const Model& model, const Layout& start, const Effort& effort, bool round_robin)
      : state_(model, costs_of(model, {})), meter_(effort, state_.work()), round_robin_(round_robin) {
    state_.adopt(start);
    state_.commit();
    hosts_.assign(state_.placement().kept_nodes().begin(), state_.placement().kept_nodes().end());
    std::ranges::sort(hosts_);
  }

  const Placement& placement() const { return state_.placement(); }
  bool spent() { return meter_.spent(); }
  std::optional<Layout> result() { return spent() ? std::nullopt : std::optional(state_.layout()); }

  /// The nodes that nothing holds, with the least key first.
  template <typename Key>
  std::vector<NodeId> candidates(Key key) const {
    std::vector<std::pair<double, NodeId>> keyed;
    for (const NodeId node : hosts_) {
      if (can_be_emptied(placement(), node)) keyed.emplace_back(key(node), node);
    }
    std::ranges::sort(keyed);
    std::vector<NodeId> nodes(keyed.size());
    std::ranges::transform(keyed, nodes.begin(), &std::pair<double, NodeId>::second);
    return nodes;
  }

  /// Whether all the nodes can be emptied at once. With `keep`, they then are.
  bool drain(std::span<const NodeId> nodes, bool keep) {
    std::vector<PodId> pods;
    for (const NodeId node : nodes) {
      state_.set_spare(node, false);
      for (const PodId pod : movable_on(placement(), node)) {
        state_.lift(pod);
        pods.push_back(pod);
      }
    }
    sort_by_bulk(state_.problem(), pods);
    const bool drained =
        std::ranges::all_of(pods, [&](PodId pod) { return first_fit(pod); }) && state_.settled();
    if (drained && keep) {
      state_.commit();
      std::erase_if(hosts_, [&](NodeId node) { return !placement().kept(node); });
    }
    state_.revert(0);
    return drained;
  }

 private:
  bool takes_standby_room(PodId pod, NodeId node) const {
    return state_.problem().node(node).standby && state_.estimate({pod, no_node, node}) > 0;
  }

  bool first_fit(PodId pod) {
    const ClassId kind = state_.problem().pod(pod).kind;
    const ClassId nothing = state_.problem().sizes().nothing();
    std::size_t at = round_robin_ && turn_ < hosts_.size() ? turn_ : 0;
    for (std::size_t tried = 0; tried < hosts_.size(); ++tried, at = at + 1 < hosts_.size() ? at + 1 : 0) {
      const NodeId node = hosts_[at];
      if (!requests_fit(placement(), node, kind, nothing) || !placement().kept(node) ||
          !state_.admits(pod, node) || takes_standby_room(pod, node))
        continue;
      state_.put(pod, node);
      turn_ = at + 1;
      return true;
    }
    state_.work() += std::ssize(hosts_);
    return false;
  }

  State state_;
  Meter meter_;
  bool round_robin_;
  std::vector<NodeId> hosts_;
  std::size_t turn_ = 0;
};

std::size_t longest_prefix(Drainer& drainer, std::span<const NodeId> nodes) {
  if (drainer.drain(nodes, false)) return nodes.size();
  std::size_t fits = 0;
  for (std::size_t fails = nodes.size(); fails - fits > 1;) {
    const std::size_t middle = (fits + fails) / 2;
    (drainer.drain(nodes.first(middle), false) ? fits : fails) = middle;
  }
  return fits;
}

}  // namespace

std::optional<Layout> consolidate_like_karpenter(const Model& model, const Layout& start,
                                                 const Effort& effort) {
  constexpr std::size_t most_at_once = 100;
  Drainer drainer(model, start, effort, false);
  const auto cost = [&](NodeId node) {
    return -model.problem().node(node).price / (1 + drainer.placement().tenants(node));
  };
  // Free room only shrinks, so a node that could not be emptied alone is not tried again.
  std::vector<bool> failed(model.problem().node_count());
  while (!drainer.spent()) {
    std::vector<NodeId> nodes = drainer.candidates(cost);
    std::erase_if(nodes, [&](NodeId node) { return failed[node]; });
    if (nodes.empty()) break;
    const std::span<const NodeId> front = std::span(nodes).first(std::min(nodes.size(), most_at_once));
    if (const std::size_t length = longest_prefix(drainer, front); length > 0) {
      drainer.drain(front.first(length), true);
      continue;
    }
    for (const NodeId& node : nodes) {
      if (drainer.spent() || drainer.drain({&node, 1}, true)) break;
      failed[node] = true;
    }
  }
  return drainer.result();
}

std::optional<Layout> scale_down_like_autoscaler(const Model& model, const Layout& start, double threshold,
                                                 const Effort& effort) {
  Drainer drainer(model, start, effort, true);
  const auto share = [&](NodeId node) { return busiest_share(drainer.placement(), node); };
  for (const NodeId& node : drainer.candidates(share)) {
    if (!drainer.spent() && (threshold >= 1 || share(node) < threshold)) drainer.drain({&node, 1}, true);
  }
  return drainer.result();
}

}  // namespace stowage
