#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv/records.hpp"

namespace stowage {

/// How a file was saved, and where its table is.
struct CsvLayout {
  char separator = ',';
  std::vector<std::string> header;  ///< Empty when the file is.
  int header_line = 0;
  CsvRecords::Position body;
};

/// Looks at the first rows only. The header is the widest that holds one of `keys`, and failing that the
/// first that is about as wide as the table. Throws InputError when what stands above it looks like data.
CsvLayout find_layout(std::string_view text, std::span<const std::string_view> keys, const std::string& file);

/// The decimal mark that the file's unambiguous numbers use: '.', ',', '?' when both occur, or 0 when
/// neither.
char find_decimal_mark(CsvRecords records);

}  // namespace stowage
