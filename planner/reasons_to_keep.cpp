#include "planner/reasons_to_keep.hpp"

#include "models/rules/rule_type.hpp"
#include "planner/resilience.hpp"

namespace stowage {

std::vector<Refusal> reasons_to_keep(const State& without_it) {
  const Placement& placement = without_it.placement();
  std::vector<Refusal> reasons;
  for (const auto& rule : without_it.rules()) {
    if (rule->settled(placement)) continue;
    const std::string_view remedy = rule_type(rule->name()).remedy;
    reasons.push_back(
        {.rule = std::string(rule->name()),
         .reason = rule->complaint(placement).value_or("its pods' spread would end worse than it is"),
         .remedy = remedy.empty() ? remedy_for_shortfall(rule->name()) : std::string(remedy)});
  }
  if (!reasons.empty()) return reasons;
  if (const Shortfall shortfall = shortfall_of(without_it, 1); shortfall.pods > 0)
    return {refusal_for(without_it.problem(), shortfall)};
  return {{"order", "its pods would fit elsewhere, but no legal order of moves was found"}};
}

}  // namespace stowage
