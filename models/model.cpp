#include "models/model.hpp"

#include <algorithm>

#include "models/objectives/objectives.hpp"
#include "models/rules/rule_type.hpp"
#include "models/survival/spare_room.hpp"

namespace stowage {

Model::Model(const Snapshot& snapshot, const Settings& settings, const Extensions* extensions,
             const Confines* confines)
    : problem_(snapshot, settings, confines), start_(problem_), ceilings_(ceilings_of(problem_)) {
  const Extensions none;
  const Extensions& own = extensions != nullptr ? *extensions : none;
  for (const RuleType& type : rule_types()) rules_.push_back(type.make(start_));
  for (const auto& make : own.rules) rules_.push_back(make(start_));
  std::erase(rules_, nullptr);
  if (settings.survive != Survive::none || !problem_.future_replicas().empty()) {
    survival_ = std::make_shared<const Survival>(start_, rules_);
    if (auto rule = spare_room_for(start_, *survival_).rule) rules_.push_back(std::move(rule));
  }
  for (const auto make : objective_terms) terms_.push_back(make(start_));
  for (const auto& make : own.costs) own_costs_.push_back(make(start_));
  std::erase(own_costs_, nullptr);
}

std::vector<SupplyFloor> Model::supply_floors() const {
  std::vector<SupplyFloor> floors;
  for (const RuleType& type : rule_types()) {
    if (type.supply_floors != nullptr)
      std::ranges::move(type.supply_floors(start_), std::back_inserter(floors));
  }
  if (survival_) std::ranges::move(spare_room_for(start_, *survival_).floors, std::back_inserter(floors));
  return floors;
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
