#pragma once

#include <array>
#include <memory>

#include "cluster/objectives.hpp"
#include "models/term.hpp"

namespace stowage {

/// Each makes an objective's term for the snapshot's placement. docs/objectives/ has the formulas.
std::unique_ptr<Term> make_health_term(const Placement& start);
std::unique_ptr<Term> make_resource_term(const Placement& start);
std::unique_ptr<Term> make_residual_term(const Placement& start);
std::unique_ptr<Term> make_occupancy_term(const Placement& start);
std::unique_ptr<Term> make_utilization_term(const Placement& start);
std::unique_ptr<Term> make_loss_term(const Placement& start);
std::unique_ptr<Term> make_quality_term(const Placement& start);

/// In the order of `all_objectives`.
inline constexpr std::array objective_terms = {make_health_term,    make_resource_term,    make_residual_term,
                                               make_occupancy_term, make_utilization_term, make_loss_term,
                                               make_quality_term};

}  // namespace stowage
