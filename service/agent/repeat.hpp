#pragma once

#include <string_view>

#include "live/apply.hpp"

namespace stowage {

/// Repeats a step until `stopped`. A failure is told once to the options' `warn`, however long it lasts.
void repeat(std::string_view what, std::chrono::duration<double> period, const ApplyOptions& options,
            const std::function<bool()>& stopped, const std::function<void()>& step);

}  // namespace stowage
