#include <algorithm>

#include <fmt/format.h>

#include "models/counters/relations.hpp"
#include "models/rules/apart_floors.hpp"
#include "models/rules/rule_type.hpp"

namespace stowage {
namespace {

/// Required pod anti-affinity, both ways: the newcomer's terms, and those of the pods already there.
class AntiAffinity final : public Cloned<AntiAffinity, Rule> {
 public:
  explicit AntiAffinity(Relations relations) : relations_(std::move(relations)) {}

  std::string_view name() const override { return "pod-anti-affinity"; }
  Scope scope() const override { return Scope::cluster; }
  bool concerns(ClassId kind) const override { return !relations_.roles(kind).empty(); }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    relations_.count(placement.problem().pod(pod).kind, node, change);
  }

  bool admits(const Placement& placement, PodId pod, NodeId node) const override {
    return clash(placement.problem().pod(pod).kind, node) == nullptr;
  }

  std::string explain(const Placement& placement, PodId pod, NodeId node) const override {
    const Problem& problem = placement.problem();
    const Relations::Role& mine = *clash(problem.pod(pod).kind, node);
    std::string other;
    for_each_placed(placement, [&](PodId each, NodeId where) {
      if (!other.empty() || relations_.domain(mine.relation, where) != relations_.domain(mine.relation, node))
        return;
      for (const Relations::Role& role : relations_.roles(problem.pod(each).kind)) {
        if (role.relation != mine.relation || !((mine.owner && role.member) || (mine.member && role.owner)))
          continue;
        other = each < problem.pod_count() ? problem.snapshot().pods[each].name
                                           : "an evicted pod that is expected to stick";
      }
    });
    return fmt::format("it may not share a {} with {}", relations_.relation(mine.relation).topology->key,
                       other);
  }

 private:
  const Relations::Role* clash(ClassId kind, NodeId node) const {
    for (const Relations::Role& role : relations_.roles(kind)) {
      const int domain = relations_.domain(role.relation, node);
      if (domain < 0) continue;
      const Relations::Cell cell = relations_.cell(role.relation, domain);
      if ((role.owner && cell.members > 0) || (role.member && cell.owners() > 0)) return &role;
    }
    return nullptr;
  }

  Relations relations_;
};

std::unique_ptr<Rule> make_anti_affinity_rule(const Placement& start) {
  Relations relations(start.problem(), Relations::Kind::required_anti_affinity);
  if (relations.empty()) return nullptr;
  auto rule = std::make_unique<AntiAffinity>(std::move(relations));
  for_each_placed(start, [&](PodId pod, NodeId node) { rule->count(start, pod, node, 1); });
  return rule;
}

}  // namespace

RuleType anti_affinity_rule() {
  return {.name = "pod-anti-affinity",
          .make = make_anti_affinity_rule,
          .bears_on = [](const NewPod& arrival) { return !arrival.pod.constraints.anti_affinity.empty(); },
          .watches =
              [](const Constraints& constraints, std::set<Selector>& selectors) {
                for (const PodTerm& term : constraints.anti_affinity) {
                  if (term.selector) selectors.insert(*term.selector);
                }
              },
          .supply_floors = floors_for_pods_apart,
          .general_reason = "anti-affinity keeps it from a pod there"};
}

}  // namespace stowage
