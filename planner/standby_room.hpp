#pragma once

#include <memory>

#include "models/term.hpp"

namespace stowage {

/// A cost of 1 for each standby node on which the room that it is kept for has been taken. Null when no node
/// is kept for room.
std::unique_ptr<Term> make_standby_room_term(const Placement& start);

}  // namespace stowage
