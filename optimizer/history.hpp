#pragma once

#include <span>

#include "cluster/run.hpp"

// What a run's history says of where it stands. It has an entry for each batch, and a batch that adds no
// evaluation, after the baselines, is a round of local search. So a resumed run needs no other state.

namespace stowage {

using Batches = std::span<const RunSummary::Progress>;

/// How many rounds of local search have followed the last batch of policies.
int rounds_since_policies(Batches history);

/// How many batches of policies have followed the last round of local search.
int batches_since_round(Batches history);

/// Whether the last 16 evaluations added next to no hypervolume.
bool has_stalled(Batches history);

}  // namespace stowage
