#pragma once

#include <string>

#include "service/loop/ledger.hpp"
#include "service/loop/sightings.hpp"

// A loop's records as JSON, for the database and for the cluster. A member that the text lacks has its
// default, so new ones need no migration. Enumerations go by position.

namespace stowage::service {

std::string stored_form(const Ledger& ledger);
std::string stored_form(const Sightings& sightings);
std::string stored_form(const RoundRecord& round);

/// Empty text gives the defaults. They throw InputError for text that is damaged.
Ledger parse_ledger(const std::string& text);
Sightings parse_sightings(const std::string& text);
RoundRecord parse_round(const std::string& text);

}  // namespace stowage::service
