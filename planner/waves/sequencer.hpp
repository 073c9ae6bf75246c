#pragma once

#include <optional>

#include "planner/outcome.hpp"

namespace stowage {

/// Whether to place Pending pods, and rescue those on fatal nodes, where the moves happen to make room.
enum class Chances { seize, leave };

/// Orders the moves to an end state into few waves, breaking cycles through a third node, and scores the
/// result.
///
/// A move that cannot be ordered is given another target if its node was to be emptied, and is otherwise
/// dropped; so the plan is always legal, but may end elsewhere than asked. None when even that leaves a rule
/// unsettled. More nodes are kept where survival needs them.
std::optional<Outcome> sequence(const Model& model, Layout end, Chances chances = Chances::seize);

}  // namespace stowage
