#pragma once

#include <boost/serialization/array.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "cluster/settings_members.hpp"
#include "planner/outcome.hpp"

// How plans and their scores go through Boost.Serialization. A heavy header.

namespace stowage {

template <>
inline constexpr auto members_of<PlanSteps> =
    list_members(&PlanSteps::cleanup, &PlanSteps::waves, &PlanSteps::release, &PlanSteps::left_pending,
                 &PlanSteps::left_on_fatal_nodes, &PlanSteps::under_floor);

template <>
inline constexpr auto members_of<PlanSteps::Step> = list_members(&PlanSteps::Step::pod, &PlanSteps::Step::to);

template <>
inline constexpr auto members_of<PlanSummary> =
    list_members(&PlanSummary::id, &PlanSummary::nodes, &PlanSummary::moves, &PlanSummary::waves,
                 &PlanSummary::left_pending, &PlanSummary::left_on_fatal_nodes, &PlanSummary::objectives);

template <>
inline constexpr auto members_of<Outcome> =
    list_members(&Outcome::steps, &Outcome::summary, &Outcome::undone, &Outcome::own_cost);

}  // namespace stowage

namespace boost::serialization {

template <typename Archive, stowage::HasMembers Value>
void serialize(Archive& archive, Value& value, unsigned /*version*/) {
  stowage::for_each_member<Value>([&](unsigned /*position*/, auto member) { archive&(value.*member); });
}

}  // namespace boost::serialization
