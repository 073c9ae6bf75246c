#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "apps/text/page.hpp"

// Loops and rounds for people, from the documents of the service's API.

namespace stowage {

/// One line of a log: for a person, or the document itself.
std::string round_line(const std::string& document, bool as_json);

void add_loops(const nlohmann::json& loops, Page& page);

/// The latest first.
std::string rounds_text(const nlohmann::json& rounds);

}  // namespace stowage
