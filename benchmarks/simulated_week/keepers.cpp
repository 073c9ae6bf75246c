#include "benchmarks/simulated_week/keepers.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "cluster/family.hpp"
#include "cluster/new_nodes.hpp"
#include "planner/greedy.hpp"
#include "planner/market/offers.hpp"
#include "planner/verify.hpp"
#include "service/loop/consolidator.hpp"

namespace stowage::week {
namespace {

class KarpenterKeeper final : public Keeper {
 public:
  explicit KarpenterKeeper(CandidateOrder order) : order_(order) {}

  void tend(World& world) override {
    if (!world.is_quiet()) return;
    const Settings settings = world.with_zones({.allow = {{Hold::sole_replica, Hold::job, Hold::empty_dir}}});
    const Snapshot& cluster = world.cluster();
    std::vector<std::string> warnings;
    std::vector<Provision> offers;
    for (const Offer& offer : offers_for(Model(cluster, settings).problem(), warnings))
      offers.push_back(offer.provision);
    name_in_order(offers, cluster, "new");
    const Snapshot wider = with_absent_nodes(cluster, offers);
    const Model model(wider, settings);
    State start(model);
    start.set_all_spare(true);
    ++tally.searches;
    const Layout end =
        consolidate_like_karpenter(model, start.layout(), {std::numeric_limits<Work>::max()}, order_).value();
    State state(model);
    state.adopt(end);
    Plan plan{.waves = {moves_to(end, wider)}};
    for (NodeId node = 0; node < model.problem().node_count(); ++node) {
      const bool is_new = model.problem().is_new(node);
      if (!is_new && !state.placement().kept(node)) plan.release.push_back(wider.nodes[node].name);
      if (is_new && state.placement().kept(node))
        plan.provision.push_back(offers[node - cluster.nodes.size()]);
    }
    if (plan.release.empty()) return;
    count(plan.waves.front(), cluster);
    const double minutes = plan.provision.empty() ? 1 : 4;
    world.carry_out(std::move(plan), minutes / 60);
  }

 private:
  static Wave moves_to(const Layout& end, const Snapshot& wider) {
    Wave moves;
    for (PodId id = 0; id < std::ssize(wider.pods); ++id) {
      const Pod& pod = wider.pods[id];
      if (!pod.node_bound && !pod.node.empty() && end.node_of[id] != no_node &&
          wider.nodes[end.node_of[id]].name != pod.node)
        moves.push_back({pod.name, pod.node, wider.nodes[end.node_of[id]].name});
    }
    return moves;
  }

  /// Only a sole replica counts as going down, as if every other workload had a budget.
  void count(const Wave& moves, const Snapshot& cluster) {
    std::map<std::string, int> replicas;
    for (const Pod& pod : cluster.pods) replicas[family_of(pod)] += pod.controller == Controller::job ? 0 : 1;
    for (const Move& move : moves)
      tally.outages += replicas[family_of(cluster.pods[cluster.find_pod(move.pod).value()])] == 1 ? 1 : 0;
    tally.evictions += static_cast<int>(moves.size());
    ++tally.actions;
  }

  CandidateOrder order_;
};

class OperateKeeper final : public Keeper {
 public:
  OperateKeeper(service::LoopPolicy policy, Settings settings)
      : policy_(std::move(policy)), settings_(std::move(settings)), consolidator_(policy_, {}) {}

  void tend(World& world) override {
    // From a Monday's midnight in 2026.
    const service::Time now(1'767'571'200 + 60.0 * world.minute());
    if (!ledger_.stopped.empty() && now - stopped_at_ > until_an_operator_comes) ledger_.resume(now);
    ledger_.forget_the_past(now);
    const Settings settings = world.with_zones(settings_);
    const service::RoundDecision decision =
        consolidator_.decide(world.cluster(), settings, {ledger_, now, true});
    tally.searches = consolidator_.searches();
    if (!decision.stop.empty()) {
      ledger_.stopped = decision.stop;
      stopped_at_ = now;
      ++tally.stops;
    }
    if (!decision.plan) return;
    const Plan& plan = *decision.plan;
    const Verdict verdict = verify(world.cluster(), settings, plan);
    if (verdict.violation)
      throw std::logic_error("a round's plan is not valid: " + verdict.violation->message);
    ++tally.actions;
    tally.evictions += decision.round.moves;
    tally.outages += static_cast<int>(verdict.outages.size());
    const double hours = plan.notes.purchase ? plan.notes.purchase->overlap_hours
                                             : static_cast<double>(plan.waves.size()) / 60;
    ledger_.grade_before = decision.grade;
    ledger_.begin(decision.round, "plan", now);
    ledger_.end(decision.round, effects_of(plan, decision.round.moves), policy_, now);
    world.carry_out(plan, hours);
  }

 private:
  static constexpr std::chrono::hours until_an_operator_comes{8};

  static service::Effects effects_of(const Plan& plan, int moves) {
    service::Effects effects{moves};
    for (const Wave& wave : plan.waves) {
      for (const Move& move : wave) {
        if (move.from.empty()) continue;
        effects.workloads.push_back(move.workload);
        effects.nodes.push_back(move.to);
      }
    }
    return effects;
  }

  service::LoopPolicy policy_;
  Settings settings_;
  service::Consolidator consolidator_;
  service::Ledger ledger_;
  service::Time stopped_at_{};
};

}  // namespace

std::unique_ptr<Keeper> like_karpenter(bool orders_by_price) {
  return std::make_unique<KarpenterKeeper>(orders_by_price ? CandidateOrder::by_price
                                                           : CandidateOrder::by_pods);
}

std::unique_ptr<Keeper> like_operate(service::LoopPolicy policy, Settings settings) {
  return std::make_unique<OperateKeeper>(std::move(policy), std::move(settings));
}

}  // namespace stowage::week
