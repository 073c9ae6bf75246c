#pragma once

#include "service/engine/engine.hpp"

namespace stowage::service {

/// In Prometheus's text format.
std::string metrics_of(Engine& engine, Time now);

}  // namespace stowage::service
