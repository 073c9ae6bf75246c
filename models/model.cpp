#include "models/model.hpp"

#include "models/objectives/objectives.hpp"
#include "models/rules/rule_type.hpp"

namespace stowage {

Model::Model(const Snapshot& snapshot, const Settings& settings, const Extensions* extensions)
    : problem_(snapshot, settings), start_(problem_) {
  const Extensions none;
  const Extensions& own = extensions != nullptr ? *extensions : none;
  for (const RuleType& type : rule_types()) rules_.push_back(type.make(start_));
  for (const auto& make : own.rules) rules_.push_back(make(start_));
  std::erase(rules_, nullptr);
  for (const auto make : objective_terms) terms_.push_back(make(start_));
  for (const auto& make : own.costs) own_costs_.push_back(make(start_));
  std::erase(own_costs_, nullptr);
}

Objectives Model::score(const Placement& placement) const {
  Objectives scores;
  for (const Objective objective : all_objectives) {
    // Adding zero turns -0 into 0.
    scores[objective] = sense_of(objective) * term(objective).full(placement) + 0.0;
  }
  return scores;
}

}  // namespace stowage
