#pragma once

#include "cluster/settings.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

Binding bind_health(HealthSettings& health);

/// The parts of a model, which a config and a model file spell alike.
Binding bind_log_odds(double& value);
Binding bind_terms(std::vector<HealthModel::Term>& terms);

}  // namespace stowage
