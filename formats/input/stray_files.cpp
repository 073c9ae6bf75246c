#include "formats/input/stray_files.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <unistd.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/input/byte_stream.hpp"

namespace stowage {

Remains::Remains(const std::filesystem::path& path) {
  constexpr std::size_t examined_bytes = std::size_t{64} << 20;
  try {
    // Not a Source, which refuses some files whole. Without its zero bytes, UTF-16 reads as ASCII.
    const auto bytes = unpacked(open_file(path, path.string()), path.string());
    for (std::size_t seen = 0; seen < examined_bytes;) {
      const std::string_view chunk = bytes->next();
      if (chunk.empty()) break;
      seen += chunk.size();
      std::string piece = lower_case(chunk);
      std::erase_if(
          piece, [](unsigned char c) { return c <= ' ' || c >= 0x80 || c == '"' || c == '\'' || c == ','; });
      text_ += piece;
    }
  } catch (const InputError&) {
    // What came before the damage is all that there is to go by.
    locked_ = access(path.c_str(), F_OK) == 0 && access(path.c_str(), R_OK) != 0;
  }
}

bool Remains::mention(std::initializer_list<std::string_view> phrases) const {
  return std::ranges::any_of(phrases,
                             [&](std::string_view each) { return text_.find(each) != std::string::npos; });
}

bool name_has_word(const std::filesystem::path& path, std::span<const std::string_view> words) {
  const std::string name = lower_case(path.filename().string());
  return std::ranges::any_of(list_items(std::string_view(name).substr(0, name.find('.')), "-_ ()0123456789"),
                             [&](std::string_view word) { return among(word, words); });
}

std::string stray_warning(const InputError& error, std::string_view wanted) {
  return printable(fmt::format("Skipped a file that shows no sign of {}: {:.400}", wanted, error.what()));
}

}  // namespace stowage
