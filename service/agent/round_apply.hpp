#pragma once

#include "live/apply.hpp"
#include "service/agent/work.hpp"

// What is particular to the apply of a round's plan, which nobody watches.

namespace stowage {

/// It repairs, within the round's bounds.
ApplyOptions options_for_round(ApplyOptions options, const AgentTask& task);

/// The service stops the loop when it hears "failed". So that is for whatever went wrong, and not for a
/// cluster that has merely changed.
TaskNews news_of_round(const ApplyReport& report, bool was_begun);

/// Whether it has left no cordon on a node that is in use, and no order open.
bool has_ended_in_order(const ApplyReport& report);

/// The reason, and the first differences.
std::string reason_of(const ApplyReport& report);

}  // namespace stowage
