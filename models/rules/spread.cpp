#include <algorithm>

#include <fmt/format.h>

#include "models/counters/spreads.hpp"
#include "models/rules/apart_floors.hpp"
#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// Hard topology spread. The scheduler checks only the domain that a pod enters, so a legal move can still
/// raise the skew by draining another. Our own plans never end with a skew above both the limit and the
/// snapshot's.
class HardSpread final : public Cloned<HardSpread, Rule> {
 public:
  HardSpread(const Placement& start, Spreads spreads) : spreads_(std::move(spreads)) {
    for_each_placed(start,
                    [&](PodId pod, NodeId node) { spreads_.count(start.problem().pod(pod).kind, node, 1); });
    for (int id = 0; id < spreads_.size(); ++id) {
      tolerated_.push_back(std::max(spreads_.skew(id), spreads_.spread(id).max_skew));
    }
  }

  std::string_view name() const override { return "topology-spread"; }
  Scope scope() const override { return Scope::cluster; }
  bool concerns(ClassId kind) const override { return !spreads_.roles(kind).empty(); }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    const ClassId kind = placement.problem().pod(pod).kind;
    worsened_ -= worsened_for(kind);
    spreads_.count(kind, node, change);
    worsened_ += worsened_for(kind);
  }

  void count_present(const Placement& /*placement*/, NodeId node, int change) override {
    for (const auto& [id, before] : spreads_.count_present(node, change))
      worsened_ += (spreads_.skew(id) > tolerated_[id] ? 1 : 0) - (before > tolerated_[id] ? 1 : 0);
  }

  bool admits(const Placement& placement, PodId pod, NodeId node) const override {
    return refusing(placement.problem().pod(pod).kind, node) == nullptr;
  }

  std::string explain(const Placement& placement, PodId pod, NodeId node) const override {
    const Spreads::Role& role = *refusing(placement.problem().pod(pod).kind, node);
    const Spreads::Spread& spread = spreads_.spread(role.spread);
    const int domain = spread.topology->domain_of[node];
    if (domain < 0) return fmt::format("the node has no label {}", spread.topology->key);
    return fmt::format("the skew over {} would be {}, and the most allowed is {}", spread.topology->key,
                       skew_with(role, domain), spread.max_skew);
  }

  bool settled(const Placement& /*placement*/) const override { return worsened_ == 0; }
  bool blames(ClassId kind) const override { return worsened_for(kind) > 0; }

 private:
  int skew_with(const Spreads::Role& role, int domain) const {
    return spreads_.count_in(role.spread, domain) + (role.member ? 1 : 0) - spreads_.least(role.spread);
  }

  const Spreads::Role* refusing(ClassId kind, NodeId node) const {
    for (const Spreads::Role& role : spreads_.roles(kind)) {
      if (!role.owner) continue;
      const Spreads::Spread& spread = spreads_.spread(role.spread);
      const int domain = spread.topology->domain_of[node];
      if (domain < 0 || skew_with(role, domain) > spread.max_skew) return &role;
    }
    return nullptr;
  }

  int worsened_for(ClassId kind) const {
    int worsened = 0;
    for (const Spreads::Role& role : spreads_.roles(kind)) {
      worsened += spreads_.skew(role.spread) > tolerated_[role.spread] ? 1 : 0;
    }
    return worsened;
  }

  Spreads spreads_;
  std::vector<int> tolerated_;
  int worsened_ = 0;
};

std::unique_ptr<Rule> make_spread_rule(const Placement& start) {
  Spreads spreads(start.problem(), true);
  return spreads.size() == 0 ? nullptr : std::make_unique<HardSpread>(start, std::move(spreads));
}

}  // namespace

RuleType spread_rule() {
  return {.name = "topology-spread",
          .make = make_spread_rule,
          .bears_on =
              [](const NewPod& arrival) {
                return std::ranges::any_of(arrival.pod.constraints.spread, &SpreadConstraint::hard);
              },
          .watches =
              [](const Constraints& constraints, std::set<Selector>& selectors) {
                for (const SpreadConstraint& spread : constraints.spread) {
                  if (spread.hard && spread.selector) selectors.insert(*spread.selector);
                }
              },
          .supply_floors = floors_for_spread_over_hosts,
          .general_reason = "its topology spread would be broken"};
}

}  // namespace stowage
