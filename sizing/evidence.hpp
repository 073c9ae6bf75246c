#pragma once

#include "sizing/advice.hpp"

namespace stowage {

/// Adds each workload that has usage or an OOM kill to `advice`, with what was measured of its containers and
/// no change yet.
void gather_evidence(const Snapshot& snapshot, const Usage& usage, const SizingFacts& facts,
                     const SizingPolicy& policy, SizingAdvice& advice);

}  // namespace stowage
