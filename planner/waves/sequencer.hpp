#pragma once

#include <optional>

#include "planner/outcome.hpp"

namespace stowage {

/// Orders the moves to an end state into few waves, breaking cycles through a third node, and scores the
/// result.
///
/// A move that cannot be ordered is given another target if its node was to be emptied, and is otherwise
/// dropped; so the plan is always legal, but may end elsewhere than asked. None when even that leaves a rule
/// unsettled.
std::optional<Outcome> sequence(const Model& model, Layout end);

}  // namespace stowage
