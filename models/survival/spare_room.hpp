#pragma once

#include <memory>
#include <vector>

#include "models/rules/rule_type.hpp"
#include "models/survival/survival.hpp"

namespace stowage {

/// The part of survival that is a sum, and so is quick enough to ask of every trial move and to give to the
/// linear program. Whatever is lost, the kept nodes that some pods are confined to must have room for all of
/// them. It follows from the rehearsals, but does not stand in for them.
struct SpareRoom {
  std::unique_ptr<Rule> rule;
  std::vector<SupplyFloor> floors;
};

SpareRoom spare_room_for(const Placement& start, const Survival& survival);

}  // namespace stowage
