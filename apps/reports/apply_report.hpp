#pragma once

#include <string>

#include "live/apply.hpp"

namespace stowage {

std::string preview_text(const ApplyPreview& preview);

/// Planned against actual.
std::string apply_report_text(const ApplyReport& report);
std::string apply_report_json(const ApplyReport& report);

std::string abort_report_text(const AbortReport& report, const std::vector<std::string>& further_lines);
std::string abort_report_json(const AbortReport& report);

}  // namespace stowage
