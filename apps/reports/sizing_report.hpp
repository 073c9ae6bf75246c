#pragma once

#include "apps/text/money.hpp"
#include "apps/text/page.hpp"
#include "sizing/advice.hpp"

namespace stowage {

/// What `rightsize` prints for a person.
void add_sizing_advice(Page& page, const SizingAdvice& advice, const SizingPolicy& policy, Money money);

/// For a run that is a what-if, its ladder of prices and the workloads that matter most. Otherwise nothing.
void add_sizing_worth(Page& page, const RunSummary& run);

/// Null for a run that is no what-if.
Json sizing_worth_json(const RunSummary& run);

/// Adds nothing unless the settings assume sizes.
void add_what_if_notice(Page& page, const Settings& settings);

}  // namespace stowage
