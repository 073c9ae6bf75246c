#include "planner/duties.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "models/rules/capacity.hpp"
#include "planner/aim.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/moves/packer.hpp"

namespace stowage {
namespace {

constexpr int attempts_a_pod = 24;
constexpr int candidates_a_pod = 200;

Aim fewest_moves() {
  Aim aim{.move_price = 1};
  aim.weights[Objective::loss] = 1e-3;
  return aim;
}

class Housing {
 public:
  Housing(const Model& model, std::uint64_t seed, const Effort& effort)
      : state_(model, costs_of(model, fewest_moves())),
        random_(seed),
        packer_(state_, random_, 1),
        meter_(effort, state_.work()) {
    state_.set_all_spare(true);
    for (PodId pod = 0; pod < model.problem().pod_count(); ++pod) {
      if (model.problem().pod(pod).clearable) state_.lift(pod);
    }
  }

  /// Houses what it can of `pods`, in order. One pod's coming can let in another, by affinity or spread.
  void house(std::vector<PodId> pods) {
    pods_ = pods;
    for (bool progress = true; progress && !pods.empty();) {
      std::vector<bool> hopeless(state_.problem().class_count());
      progress = 0 < std::erase_if(pods, [&](PodId pod) {
                   const ClassId kind = state_.problem().pod(pod).kind;
                   if (!hopeless[kind]) hopeless[kind] = !house(pod);
                   return !hopeless[kind];
                 });
    }
  }

  Layout layout() const { return {state_.layout().node_of, {}}; }

 private:
  bool house(PodId pod) {
    // Making room for an earlier pod may have moved this one already.
    const NodeId now = state_.placement().node_of(pod);
    if (now != no_node && now != state_.problem().pod(pod).home) return true;
    if (transact(pod, [&] { return put_where_it_fits(pod); })) return true;
    return make_room_for(pod) || buy_for(pod);
  }

  bool make_room_for(PodId pod) {
    if (meter_.spent()) return false;
    std::vector<NodeId> hosts = possible_hosts(pod);
    for (int attempt = 0; attempt < attempts_a_pod && !hosts.empty() && !meter_.spent(); ++attempt) {
      const NodeId host = hosts[attempt / 2 % hosts.size()];
      const bool housed =
          transact(pod, [&] { return attempt % 2 == 0 ? crowd_onto(pod, host) : clear_for(pod, host); });
      if (housed) return true;
    }
    return false;
  }

  /// How many typical pods of those still to be housed an absent node would take.
  double use_of(NodeId node, const std::map<ClassId, double>& waiting) const {
    const Problem& problem = state_.problem();
    const Sizes& sizes = problem.sizes();
    std::vector<double> demand(sizes.width());
    for (const auto& [kind, pods] : waiting) {
      if (!problem.candidates(kind).contains(node) || !fits(state_.placement(), node, kind, sizes.nothing()))
        continue;
      const double together = problem.kind(kind).constraints.anti_affinity.empty() ? pods : 1;
      for (int column = 0; column < sizes.width(); ++column)
        demand[column] += together * static_cast<double>(sizes.request(kind)[column]);
    }
    double share = 1;
    double bulk = 1e-9;
    for (int column = 0; column < sizes.width(); ++column) {
      if (demand[column] > 0)
        share = std::min(share, room_on(state_.placement(), node, column) / demand[column]);
      bulk += demand[column] / sizes.columns()[column].typical;
    }
    return share * bulk;
  }

  /// Tries the absent nodes that have room for the pod, first those that cost least for their use.
  bool buy_for(PodId pod) {
    const Problem& problem = state_.problem();
    const Placement& placement = state_.placement();
    const ClassId kind = problem.pod(pod).kind;
    const auto expects_it = [&](const Standby& standby) {
      return std::ranges::count(standby.expected, pod) > 0;
    };
    if (!problem.has_new_nodes() || std::ranges::any_of(problem.standbys(), expects_it)) return false;
    std::map<ClassId, double> waiting;
    for (const PodId other : pods_) {
      if (placement.node_of(other) == problem.pod(other).home) ++waiting[problem.pod(other).kind];
    }
    std::vector<std::pair<double, NodeId>> offers;
    std::map<std::tuple<int, int, double>, double> uses;
    for (const NodeId node : problem.candidate_nodes(kind)) {
      const NodeFacts& facts = problem.node(node);
      if (!problem.is_new(node) || placement.kept(node) ||
          !fits(placement, node, kind, problem.sizes().nothing()))
        continue;
      const auto [use, fresh] = uses.try_emplace({facts.pool, facts.zone, facts.price});
      if (fresh) use->second = use_of(node, waiting);
      offers.emplace_back(facts.price / use->second, node);
    }
    std::ranges::sort(offers);
    return std::ranges::any_of(offers, [&](const auto& offer) {
      return transact(pod, [&] {
        state_.set_spare(offer.second, true);
        if (!state_.admits(pod, offer.second)) return false;
        state_.put(pod, offer.second);
        return state_.passed_ceiling() == nullptr;
      });
    });
  }

  template <typename Place>
  bool transact(PodId pod, Place place) {
    state_.commit();
    if (state_.placement().node_of(pod) != no_node) state_.lift(pod);
    const Work patience = 4000 + 10 * std::ssize(state_.problem().movable());
    Meter errand = meter_.errand(10 * patience);
    const bool housed = place() && state_.settled() && packer_.relieve(errand, patience);
    packer_.reset();
    if (!housed) state_.revert(0);
    return housed;
  }

  bool put_where_it_fits(PodId pod) {
    NodeId node = packer_.best_fit(pod, 8);
    if (node == no_node) node = packer_.best_fit(pod, state_.problem().node_count());
    if (node != no_node) state_.put(pod, node);
    return node != no_node;
  }

  bool crowd_onto(PodId pod, NodeId host) {
    if (!state_.may_crowd(pod, host)) return false;
    packer_.crowd(pod, host);
    return true;
  }

  /// Lifts the host's pods until this one may come, and finds those other places.
  bool clear_for(PodId pod, NodeId host) {
    std::vector<PodId> pods = movable_on(state_.placement(), host);
    for (const PodId other : pods) state_.lift(other);
    if (!state_.may_rest(pod, host)) return false;
    state_.put(pod, host);
    sort_by_bulk(state_.problem(), pods);
    std::erase_if(pods, [&](PodId other) {
      const bool stays = state_.may_rest(other, host);
      if (stays) state_.put(other, host);
      return stays;
    });
    packer_.bar(host, true);
    const bool placed = packer_.place_all(pods, candidates_a_pod);
    packer_.bar(host, false);
    return placed;
  }

  /// The nodes where the pod would fit beside the held pods, those with the least to shift first.
  std::vector<NodeId> possible_hosts(PodId pod) {
    const Problem& problem = state_.problem();
    const ClassId kind = problem.pod(pod).kind;
    std::vector<std::pair<double, NodeId>> ranked;
    for (const NodeId node : problem.candidate_nodes(kind)) {
      if (!state_.placement().kept(node) || !fits_alone(problem.sizes(), node, kind)) continue;
      ranked.emplace_back(overload(state_.placement(), node, kind, problem.sizes().nothing()), node);
    }
    std::ranges::sort(ranked);
    std::vector<NodeId> hosts;
    for (auto each = ranked.begin();
         each != ranked.end() && hosts.size() < attempts_a_pod / 2 && !meter_.spent(); ++each) {
      const State::Mark start = state_.mark();
      if (state_.placement().node_of(pod) != no_node) state_.lift(pod);
      for (const PodId other : movable_on(state_.placement(), each->second)) state_.lift(other);
      if (fits(state_.placement(), each->second, kind, problem.sizes().nothing()) &&
          (state_.may_crowd(pod, each->second) || ranked.size() <= attempts_a_pod)) {
        hosts.push_back(each->second);
      }
      state_.revert(start);
    }
    return hosts;
  }

  State state_;
  Random random_;
  Packer packer_;
  Meter meter_;
  std::vector<PodId> pods_;  ///< All that are to be housed.
};

}  // namespace

void sort_by_duty(const Problem& problem, std::vector<PodId>& pods) {
  std::ranges::stable_sort(pods, {}, [&](PodId pod) {
    return std::pair(problem.pod(pod).home != no_node, -std::int64_t{problem.snapshot().pods[pod].priority});
  });
}

Layout do_duties(const Model& model, std::uint64_t seed, const Effort& effort, bool small_first) {
  const Problem& problem = model.problem();
  std::vector<PodId> pods;
  for (const PodId pod : problem.movable()) {
    const NodeId home = problem.pod(pod).home;
    if (home == no_node || problem.node(home).grade == Grade::fatal) pods.push_back(pod);
  }
  sort_by_bulk(problem, pods);
  if (small_first) std::ranges::reverse(pods);
  sort_by_duty(problem, pods);
  Housing housing(model, seed, effort);
  housing.house(std::move(pods));
  return housing.layout();
}

}  // namespace stowage
