#include "planner/market/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "cluster/capacity_type.hpp"
#include "cluster/platform.hpp"
#include "models/rules/capacity.hpp"

namespace stowage {
namespace {

/// Real pods pack worse than a fluid.
constexpr double room_to_spare = 1.3;

/// A fluid would take a sliver of the largest type there is. So a node that costs the whole bound counts as
/// dearer by this share.
constexpr double cost_of_lumps = 0.5;

std::vector<PodId> homeless_pods(const Problem& problem) {
  std::vector<PodId> pods;
  std::ranges::copy_if(problem.movable(), std::back_inserter(pods), [&](PodId pod) {
    const PodFacts& facts = problem.pod(pod);
    return facts.needs_node && (facts.home == no_node || problem.node(facts.home).grade == Grade::fatal);
  });
  return pods;
}

/// How many pods of a class an absent node has room for.
double pods_that_fit(const Placement& start, NodeId node, ClassId kind) {
  const Sizes& sizes = start.problem().sizes();
  if (!fits(start, node, kind, sizes.nothing())) return 0;
  Amount pods = start.problem().pod_count();
  for (int column = 0; column < sizes.width(); ++column) {
    if (const Amount asked = sizes.request(kind)[column]; asked > 0)
      pods = std::min(pods, (sizes.limit(node)[column] - start.requested(node)[column]) / asked);
  }
  return static_cast<double>(pods);
}

/// What a node is like but for its size and zone.
struct Shape {
  std::string_view pool;
  std::string_view architecture;
  bool spot = false;
  long memory = 0;  ///< Each step is twice the memory for a core.

  auto operator<=>(const Shape&) const = default;
};

Shape shape_of(const Node& node) {
  const auto cpu = static_cast<double>(std::max<Amount>(amount_of(node.allocatable, "cpu"), 1));
  const auto memory = static_cast<double>(std::max<Amount>(amount_of(node.allocatable, "memory"), 1));
  return {node.pool, architecture_of(node), capacity_type_of(node.labels) == CapacityType::spot,
          std::lround(std::log2(memory / gibibyte / (cpu / 1000)))};
}

class Shortlister {
 public:
  Shortlister(std::span<const Offer> offers, const Relaxation& relaxation, const Effort& limit)
      : offers_(offers),
        start_(relaxation.model().start()),
        problem_(start_.problem()),
        copies_(offers.size()) {
    Relaxation::Terms terms = relaxation.at_prices();
    terms.exact = false;
    terms.spare = 0.5;
    for (double& cost : terms.node_costs)
      cost *= 1 + cost_of_lumps * cost / std::max(relaxation.price_bound(), 1e-9);
    const Relaxation::Program program = relaxation.program_for(terms);
    Simplex simplex(program.lines, for_simplex(limit));
    if (simplex.solve() == Simplex::Result::optimal) {
      const std::span<const double> taken = simplex.columns().subspan(program.first_node);
      taken_.assign(taken.begin(), taken.end());
    } else {
      taken_.assign(problem_.existing_count(), 1);
      taken_.resize(problem_.node_count());
    }
    for (const Offer& offer : offers) zones_[offer.group].insert(offer.provision.zone);
  }

  /// The relaxation knows little of spread, so a type that it takes in one zone is offered in all.
  void add_what_is_taken() {
    const auto type_of = [](const Offer& offer) {
      return std::tuple(offer.group, std::string_view(offer.provision.instance_type), offer.provision.spot);
    };
    std::map<std::tuple<int, std::string_view, bool>, double> totals;
    for (std::size_t at = 0; at < offers_.size(); ++at) totals[type_of(offers_[at])] += taken_[node_of(at)];
    for (std::size_t at = 0; at < offers_.size(); ++at) {
      const double mean =
          totals[type_of(offers_[at])] / static_cast<double>(zones_[offers_[at].group].size());
      if (mean > 1e-6) raise(at, room_to_spare * std::max(mean, taken_[node_of(at)]) + 0.5);
    }
  }

  /// Whole nodes leave a remainder that a node of some other size fits best. So each shape that is taken,
  /// old or new, and each next to it, gets its best type in each size.
  void add_other_sizes() {
    std::map<Shape, Use> uses;
    for (NodeId node = 0; node < problem_.node_count(); ++node) {
      if (taken_[node] < 1e-6) continue;
      Use& use = uses[shape_of(problem_.snapshot().nodes[node])];
      use.nodes += taken_[node];
      use.price += taken_[node] * problem_.node(node).price;
      use.dearest = std::max(use.dearest, problem_.node(node).price);
    }
    for (const auto& [rung, at] : best_of_each_size()) {
      const auto zones = static_cast<double>(zones_[offers_[at].group].size());
      const double price = problem_.node(node_of(at)).price;
      for (const long step : {-1, 0, 1}) {
        Shape shape = std::get<Shape>(rung);
        shape.memory += step;
        const auto use = uses.find(shape);
        if (use == uses.end()) continue;
        const double a_zone = use->second.price / zones;
        const double most =
            step == 0 ? std::max(1.5 * a_zone, use->second.dearest) : std::min(use->second.dearest, a_zone);
        if (price <= most)
          raise(at, step == 0 ? std::min({use->second.nodes / zones, a_zone / price, 3.0}) : 1);
      }
    }
  }

  /// Enough for the pods that have no node to get new ones, whatever else happens.
  void add_for_homeless_pods() {
    std::map<ClassId, double> counts;
    for (const PodId pod : homeless_pods(problem_)) ++counts[problem_.pod(pod).kind];
    std::vector<double> shared(offers_.size());
    for (const auto& [kind, pods] : counts) {
      const Constraints& asks = problem_.kind(kind).constraints;
      const bool alone = !asks.anti_affinity.empty() || !asks.host_ports.empty();
      const auto cheapest = cheapest_by_zone(kind, alone ? 1 : pods);
      const double in_a_zone =
          std::ceil(pods / static_cast<double>(std::max<std::size_t>(cheapest.size(), 1)));
      for (const auto& [zone, choice] : cheapest) {
        const std::size_t at = choice.second;
        raise(at, shared[at] += in_a_zone / pods_that_fit(start_, node_of(at), kind));
        if (alone) raise(at, in_a_zone);
      }
    }
  }

  std::vector<int> copies() && { return std::move(copies_); }

 private:
  struct Use {
    double nodes = 0;
    double price = 0;
    double dearest = 0;
  };

  using Rung = std::tuple<int, std::string_view, Shape, long>;

  NodeId node_of(std::size_t offer) const { return problem_.existing_count() + static_cast<NodeId>(offer); }
  void raise(std::size_t offer, double copies) {
    copies_[offer] = std::max(copies_[offer], static_cast<int>(std::ceil(copies - 1e-6)));
  }

  std::map<Rung, std::size_t> best_of_each_size() const {
    const auto cores = [&](std::size_t at) {
      return static_cast<double>(
                 std::max<Amount>(amount_of(problem_.snapshot().nodes[node_of(at)].allocatable, "cpu"), 1)) /
             1000;
    };
    const auto per_core = [&](std::size_t at) { return problem_.node(node_of(at)).price / cores(at); };
    std::map<Rung, std::size_t> best;
    for (std::size_t at = 0; at < offers_.size(); ++at) {
      const Rung rung{offers_[at].group, offers_[at].provision.zone,
                      shape_of(problem_.snapshot().nodes[node_of(at)]), std::lround(std::log2(cores(at)))};
      std::size_t& known = best.try_emplace(rung, at).first->second;
      if (per_core(at) < per_core(known)) known = at;
    }
    return best;
  }

  /// By zone: what `pods` pods of the class cost at least, and on which offer.
  std::map<int, std::pair<double, std::size_t>> cheapest_by_zone(ClassId kind, double pods) const {
    std::map<int, std::pair<double, std::size_t>> cheapest;
    for (const NodeId node : problem_.candidate_nodes(kind)) {
      const double room = problem_.is_new(node) ? pods_that_fit(start_, node, kind) : 0;
      if (room == 0) continue;
      // Spot nodes are capped, so one of those is no sure place.
      const bool spot = offers_[node - problem_.existing_count()].provision.spot;
      const std::pair<double, std::size_t> choice(
          std::ceil(pods / room) * problem_.node(node).price * (spot ? 1e3 : 1),
          node - problem_.existing_count());
      auto& known = cheapest.try_emplace(problem_.node(node).zone, choice).first->second;
      known = std::min(known, choice);
    }
    return cheapest;
  }

  std::span<const Offer> offers_;
  const Placement& start_;
  const Problem& problem_;
  std::vector<double> taken_;                        ///< By node, in the relaxation's optimum.
  std::map<int, std::set<std::string_view>> zones_;  ///< By group.
  std::vector<int> copies_;
};

}  // namespace

Layout hopeful_layout(const Model& model) {
  const Problem& problem = model.problem();
  Layout layout;
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) layout.node_of.push_back(problem.pod(pod).home);
  for (const PodId pod : homeless_pods(problem)) {
    const ClassId kind = problem.pod(pod).kind;
    const auto takes_it = [&](NodeId node) {
      return problem.is_new(node) && pods_that_fit(model.start(), node, kind) > 0;
    };
    const std::span<const NodeId> nodes = problem.candidate_nodes(kind);
    if (const auto node = std::ranges::find_if(nodes, takes_it); node != nodes.end())
      layout.node_of[pod] = *node;
  }
  return layout;
}

std::vector<int> copies_to_offer(std::span<const Offer> offers, const Relaxation& relaxation,
                                 const Effort& limit) {
  Shortlister shortlister(offers, relaxation, limit);
  shortlister.add_what_is_taken();
  shortlister.add_other_sizes();
  shortlister.add_for_homeless_pods();
  return std::move(shortlister).copies();
}

}  // namespace stowage
