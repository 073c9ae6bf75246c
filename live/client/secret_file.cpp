#include "live/client/secret_file.hpp"

#include <cstdint>

#include "formats/input/source.hpp"

namespace stowage {

std::string read_secret_file(const std::filesystem::path& path, const Location& where) {
  std::string text;
  try {
    text = read_text(path, std::uint64_t{16} << 20);
  } catch (const InputError&) {
    std::error_code unknown;
    throw InputError(where, std::filesystem::exists(path, unknown) ? "names a file that cannot be read"
                                                                   : "names a file that does not exist");
  }
  constexpr std::string_view blanks = " \t\r\n";
  text.erase(text.find_last_not_of(blanks) + 1);
  text.erase(0, text.find_first_not_of(blanks));
  if (text.empty()) throw InputError(where, "names an empty file");
  return text;
}

}  // namespace stowage
