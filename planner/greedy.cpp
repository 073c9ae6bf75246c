#include "planner/greedy.hpp"

#include <algorithm>
#include <utility>

#include "models/rules/capacity.hpp"
#include "planner/aim.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/outcome.hpp"

namespace stowage {
namespace {

enum class Manner { karpenter, autoscaler };

/// Empties nodes onto the other kept ones.
class Drainer {
 public:
  Drainer(const Model& model, const Layout& start, const Effort& effort, Manner manner)
      : state_(model, costs_of(model, {})), meter_(effort, state_.work()), manner_(manner) {
    state_.adopt(start);
    state_.commit();
    hosts_.assign(state_.placement().kept_nodes().begin(), state_.placement().kept_nodes().end());
    std::ranges::sort(hosts_);
    const Problem& problem = model.problem();
    for (NodeId node = problem.existing_count(); manner == Manner::karpenter && node < problem.node_count();
         ++node)
      offers_.push_back(node);
    std::ranges::stable_sort(offers_, {}, [&](NodeId node) { return problem.node(node).price; });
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
    const auto lands = [&](PodId pod) { return first_fit(pod); };
    bool drained = false;
    NodeId bought = no_node;
    if (offers_.empty()) {
      drained = std::ranges::all_of(pods, lands) && state_.settled();
    } else {
      std::erase_if(pods, lands);
      bought = pods.empty() ? no_node : replace(nodes, pods);
      drained = bought != no_node || (pods.empty() && state_.settled());
    }
    if (drained && keep) {
      state_.commit();
      if (bought != no_node && std::ranges::count(hosts_, bought) == 0) hosts_.push_back(bought);
      std::erase_if(hosts_, [&](NodeId node) { return !placement().kept(node); });
    }
    state_.revert(0);
    return drained;
  }

 private:
  /// Puts the pods on the cheapest one new node that takes them all, if that costs less than `nodes`. Returns
  /// it.
  NodeId replace(std::span<const NodeId> nodes, const std::vector<PodId>& pods) {
    const Problem& problem = state_.problem();
    double price = 0;
    for (const NodeId node : nodes) price += problem.node(node).price;
    std::vector<Amount> demand(problem.sizes().width());
    for (const PodId pod : pods) {
      const Amount* request = problem.sizes().request(problem.pod(pod).kind);
      std::transform(demand.begin(), demand.end(), request, demand.begin(), std::plus{});
    }
    const State::Mark start = state_.mark();
    for (const NodeId node : offers_) {
      if (problem.node(node).price >= price * (1 - 1e-9) || spent()) break;
      if (placement().kept(node) || !has_room(node, demand)) continue;
      // One arrival can open a place elsewhere, under a spread.
      const auto lands = [&](PodId pod) {
        if (first_fit(pod)) return true;
        const bool admitted = state_.admits(pod, node);
        if (admitted) state_.put(pod, node);
        return admitted;
      };
      if (std::ranges::all_of(pods, lands) && state_.settled() && state_.passed_ceiling() == nullptr)
        return node;
      state_.revert(start);
    }
    return no_node;
  }

  bool has_room(NodeId node, std::span<const Amount> demand) const {
    for (int column = 0; column < std::ssize(demand); ++column) {
      if (placement().requested(node)[column] + demand[column] > state_.problem().sizes().limit(node)[column])
        return false;
    }
    return true;
  }

  bool takes_standby_room(PodId pod, NodeId node) const {
    return state_.problem().node(node).standby && state_.estimate({pod, no_node, node}) > 0;
  }

  bool first_fit(PodId pod) {
    const ClassId kind = state_.problem().pod(pod).kind;
    const ClassId nothing = state_.problem().sizes().nothing();
    std::size_t at = manner_ == Manner::autoscaler && turn_ < hosts_.size() ? turn_ : 0;
    for (std::size_t tried = 0; tried < hosts_.size(); ++tried, at = at + 1 < hosts_.size() ? at + 1 : 0) {
      const NodeId node = hosts_[at];
      if (!requests_fit(placement(), node, kind, nothing) || !placement().kept(node) ||
          !state_.admits(pod, node) || takes_standby_room(pod, node))
        continue;
      state_.put(pod, node);
      turn_ = at + 1;
      state_.work() += static_cast<Work>(tried);
      return true;
    }
    state_.work() += std::ssize(hosts_);
    return false;
  }

  State state_;
  Meter meter_;
  Manner manner_;
  std::vector<NodeId> hosts_;
  std::vector<NodeId> offers_;  ///< The new nodes that it may use, the cheapest first.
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
                                                 const Effort& effort, CandidateOrder order) {
  constexpr std::size_t most_at_once = 100;
  Drainer drainer(model, start, effort, Manner::karpenter);
  const auto cost = [&](NodeId node) {
    const double pods = drainer.placement().tenants(node);
    return order == CandidateOrder::by_pods ? pods : -model.problem().node(node).price / (1 + pods);
  };
  // Free room only shrinks, so a node that could not be emptied alone is not tried again.
  // A new node brings room, though, so with those it goes round until nothing has changed.
  std::vector<bool> failed(model.problem().node_count());
  for (bool changed = false; !drainer.spent();) {
    std::vector<NodeId> nodes = drainer.candidates(cost);
    std::erase_if(nodes, [&](NodeId node) { return failed[node]; });
    if (nodes.empty() && !(std::exchange(changed, false) && model.problem().has_new_nodes())) break;
    if (nodes.empty()) {
      failed.assign(failed.size(), false);
      continue;
    }
    const std::span<const NodeId> front = std::span(nodes).first(std::min(nodes.size(), most_at_once));
    if (const std::size_t length = longest_prefix(drainer, front); length > 0) {
      drainer.drain(front.first(length), true);
      changed = true;
      continue;
    }
    for (const NodeId& node : nodes) {
      failed[node] = drainer.spent() || !drainer.drain({&node, 1}, true);
      changed |= !failed[node];
      if (!failed[node]) break;
    }
  }
  return drainer.result();
}

std::optional<Layout> scale_down_like_autoscaler(const Model& model, const Layout& start, double threshold,
                                                 const Effort& effort) {
  Drainer drainer(model, start, effort, Manner::autoscaler);
  const auto share = [&](NodeId node) { return busiest_share(drainer.placement(), node); };
  for (const NodeId& node : drainer.candidates(share)) {
    if (!drainer.spent() && (threshold >= 1 || share(node) < threshold)) drainer.drain({&node, 1}, true);
  }
  return drainer.result();
}

}  // namespace stowage
