#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stowage {

/// `text` as one field of a comma-separated file, without the spaces around it. Text that a spreadsheet would
/// run as a formula gets a leading apostrophe, which CsvTable takes off again. Write numbers without this.
std::string csv_field(std::string_view text);

/// A field's text without the apostrophe that `csv_field` adds, or the ="..." that keeps leading zeros.
std::string_view unguarded(std::string_view field);

/// Reads "true", "yes", "1" and their like, as people and spreadsheets write them.
std::optional<bool> parse_boolean(std::string_view text);

}  // namespace stowage
