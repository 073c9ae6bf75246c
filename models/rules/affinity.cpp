#include <algorithm>

#include <fmt/format.h>

#include "models/counters/relations.hpp"
#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// Required pod affinity. An arrival needs company, and at the end no pod may have lost its own.
///
/// The scheduler would take a Terminating pod for company, and never looks back. We do not, because that pod
/// is about to go. The end is checked twice: before the released nodes go with their node-bound pods, and
/// after.
class Affinity final : public Cloned<Affinity, Rule> {
 public:
  Affinity(const Placement& start, const Relations& relations) : present_(relations), lasting_(relations) {
    const Problem& problem = start.problem();
    Relations today = relations;
    for_each_placed(start, [&](PodId pod, NodeId node) { today.count(problem.pod(pod).kind, node, 1); });
    std::vector<bool> excused(problem.pod_and_ghost_count());
    for_each_placed(start, [&](PodId pod, NodeId node) {
      excused[pod] = lacking(today, problem.pod(pod).kind, node, 1) != nullptr;
    });
    excused_ = std::make_shared<const std::vector<bool>>(std::move(excused));
    for_each_placed(start, [&](PodId pod, NodeId node) { count(start, pod, node, 1); });
  }

  std::string_view name() const override { return "pod-affinity"; }
  Scope scope() const override { return Scope::cluster; }
  bool concerns(ClassId kind) const override { return !present_.roles(kind).empty(); }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    const PodFacts& facts = placement.problem().pod(pod);
    present_.count(facts.kind, node, change, obliged(placement.problem(), pod, node));
    if (facts.needs_node || placement.kept(node)) count_lasting(placement.problem(), pod, node, change);
  }

  void count_kept(const Placement& placement, NodeId node, int change) override {
    for (const PodId pod : placement.pods_on(node)) {
      if (!placement.problem().pod(pod).needs_node) count_lasting(placement.problem(), pod, node, change);
    }
  }

  bool admits(const Placement& placement, PodId pod, NodeId node) const override {
    const ClassId kind = placement.problem().pod(pod).kind;
    if (lacking(present_, kind, node, 0) != nullptr) return false;
    // The scheduler lets no pod go first while a Terminating one of its kind is about.
    return std::ranges::none_of(present_.roles(kind), [&](const Relations::Role& role) {
      return role.owner && present_.members(role.relation) == 0 && present_.leaving(role.relation) > 0;
    });
  }

  std::string explain(const Placement& placement, PodId pod, NodeId node) const override {
    const Relations::Role* role = lacking(present_, placement.problem().pod(pod).kind, node, 0);
    if (role == nullptr) return "the only pods that it may run beside are Terminating";
    return fmt::format("no running pod that it needs is in the node's {}",
                       present_.relation(role->relation).topology->key);
  }

  bool settled(const Placement& /*placement*/) const override {
    return present_.unmet() == 0 && lasting_.unmet() == 0;
  }

  bool blames(ClassId kind) const override {
    return std::ranges::any_of(lasting_.roles(kind), [&](const Relations::Role& role) {
      return present_.unmet(role.relation) > 0 || lasting_.unmet(role.relation) > 0;
    });
  }

  std::optional<std::string> complaint(const Placement& placement) const override {
    const Problem& problem = placement.problem();
    for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
      const NodeId node = placement.node_of(pod);
      if (node == no_node || !obliged(problem, pod, node)) continue;
      const auto alone_in = [&](const Relations& counts) {
        return lacking(counts, problem.pod(pod).kind, node, 1) != nullptr;
      };
      if (!alone_in(present_) && !(placement.kept(node) && alone_in(lasting_))) continue;
      return fmt::format("{} loses the pod that its required affinity names",
                         problem.snapshot().pods[pod].name);
    }
    return std::nullopt;
  }

 private:
  /// A term for which a pod on `node` has no company. `counted` is 1 when the pod is among the counts itself.
  static const Relations::Role* lacking(const Relations& relations, ClassId kind, NodeId node, int counted) {
    const Relations::Role* alone = nullptr;
    bool first_of_its_kind = true;
    for (const Relations::Role& role : relations.roles(kind)) {
      if (!role.owner) continue;
      const int domain = relations.domain(role.relation, node);
      if (domain < 0) return &role;
      const int self = role.member ? counted : 0;
      first_of_its_kind &= role.member && relations.members(role.relation) == self;
      if (relations.cell(role.relation, domain).members == self) alone = &role;
    }
    return first_of_its_kind ? nullptr : alone;
  }

  /// A pod that had no company in the snapshot may stay as it is.
  bool obliged(const Problem& problem, PodId pod, NodeId node) const {
    return !(*excused_)[pod] || node != problem.pod(pod).home;
  }

  void count_lasting(const Problem& problem, PodId pod, NodeId node, int change) {
    lasting_.count(problem.pod(pod).kind, node, change, obliged(problem, pod, node));
  }

  Relations present_;
  Relations lasting_;
  std::shared_ptr<const std::vector<bool>> excused_;
};

std::unique_ptr<Rule> make_affinity_rule(const Placement& start) {
  const Relations relations(start.problem(), Relations::Kind::required_affinity);
  return relations.empty() ? nullptr : std::make_unique<Affinity>(start, relations);
}

}  // namespace

RuleType affinity_rule() {
  return {.name = "pod-affinity",
          .make = make_affinity_rule,
          .bears_on = [](const NewPod& arrival) { return !arrival.pod.constraints.affinity.empty(); },
          .watches =
              [](const Constraints& constraints, std::set<Selector>& selectors) {
                for (const PodTerm& term : constraints.affinity) {
                  if (term.selector) selectors.insert(*term.selector);
                }
              },
          .lapses_between_moves = true};
}

}  // namespace stowage
