#pragma once

#include <span>

#include "sizing/advice.hpp"

namespace stowage {

std::span<const SizeRange> ranges_in(const SizingFacts& facts, std::string_view space);

/// Turns each container's evidence into advice, as far as it can be judged without the rest of its pod.
void size_containers(WorkloadAdvice& workload, std::span<const SizeRange> ranges,
                     const BySizedResource<Caution>& caution, const SizingPolicy& policy);

}  // namespace stowage
