#pragma once

#include <string>

#include "formats/health/history_reader.hpp"
#include "statistics/health_fit/health_fit.hpp"

namespace stowage {

/// `loaded.split` is the one that the fit used.
std::string health_fit_text(const LoadedHistory& loaded, const HealthFit& fit);
std::string health_fit_json(const LoadedHistory& loaded, const HealthFit& fit);

}  // namespace stowage
