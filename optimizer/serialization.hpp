#pragma once

#include <boost/serialization/array.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "cluster/packed_waves.hpp"
#include "cluster/settings_members.hpp"
#include "planner/outcome.hpp"

// How plans and their scores go through Boost.Serialization. A heavy header.

namespace stowage {

template <>
inline constexpr auto members_of<Outcome> =
    list_members(&Outcome::steps, &Outcome::summary, &Outcome::undone, &Outcome::own_cost);

}  // namespace stowage

namespace boost::serialization {

template <typename Archive, stowage::HasMembers Value>
void serialize(Archive& archive, Value& value, unsigned /*version*/) {
  stowage::for_each_member<Value>([&](unsigned /*position*/, auto member) { archive&(value.*member); });
}

// A plan's outages and exposure are left out. They are worked out for the front alone, when a run ends.

template <typename Archive>
void serialize(Archive& archive, stowage::PlanSteps& plan, unsigned /*version*/) {
  stowage::PackedWaves waves = stowage::packed(plan.waves);
  archive & plan.cleanup & waves & plan.release & plan.left_pending & plan.left_on_fatal_nodes &
      plan.under_floor;
  if (Archive::is_loading::value) plan.waves = stowage::unpacked(waves);
}

template <typename Archive>
void serialize(Archive& archive, stowage::PlanSummary& plan, unsigned /*version*/) {
  archive & plan.id & plan.nodes & plan.moves & plan.waves & plan.left_pending & plan.left_on_fatal_nodes &
      plan.objectives;
}

}  // namespace boost::serialization
