#pragma once

#include <boost/serialization/array.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <boost/serialization/version.hpp>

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
void serialize(Archive& archive, stowage::PlanSteps& plan, unsigned version) {
  stowage::PackedWaves waves = stowage::packed(plan.waves);
  archive & plan.cleanup & waves & plan.release & plan.left_pending & plan.left_on_fatal_nodes &
      plan.under_floor;
  if (Archive::is_loading::value) plan.waves = stowage::unpacked(waves);
  if (version > 0) archive & plan.provision;
}

template <typename Archive>
void serialize(Archive& archive, stowage::PlanSummary& plan, unsigned version) {
  archive & plan.id & plan.nodes & plan.moves & plan.waves & plan.left_pending & plan.left_on_fatal_nodes &
      plan.objectives;
  if (version == 0) return;
  stowage::Purchase purchase = plan.purchase.value_or(stowage::Purchase{});
  double payback = purchase.payback_hours.value_or(-1);
  archive & purchase.nodes & purchase.price & purchase.overlap_hours & payback;
  if (payback >= 0) purchase.payback_hours = payback;
  if (Archive::is_loading::value && purchase.nodes > 0) plan.purchase = purchase;
}

/// A node of a shortlist. Its type is in the snapshot's catalog.
template <typename Archive>
void serialize(Archive& archive, stowage::Provision& node, unsigned /*version*/) {
  archive & node.node & node.instance_type & node.zone & node.like & node.spot;
}

}  // namespace boost::serialization

// Release 0.1 wrote version 0, which has no new nodes.
BOOST_CLASS_VERSION(stowage::PlanSteps, 1)
BOOST_CLASS_VERSION(stowage::PlanSummary, 1)
