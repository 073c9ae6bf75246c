#pragma once

#include <memory>
#include <string>

#include "formats/input/byte_stream.hpp"

// The one place where bytes become text. iconv decodes them. Which encoding it is told is fixed by what
// release 0.1 read, since a library's detector guesses, and would read some of those files differently.

namespace stowage {

/// Decodes UTF-16, and drops byte-order marks. Other bytes pass unchecked.
std::unique_ptr<ByteStream> as_utf8(std::unique_ptr<ByteStream> bytes, const std::string& name);

/// A table that is not UTF-8 already is taken for Windows-1252, which spreadsheets write. Throws InputError
/// when it is neither. A part of a table whose other parts are not UTF-8 has no `may_be_utf8`.
std::string table_as_utf8(std::string bytes, const std::string& name, bool may_be_utf8 = true);

}  // namespace stowage
