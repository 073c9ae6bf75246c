#include "formats/input/checked_text.hpp"

#include "formats/input/source.hpp"

namespace stowage {

std::string read_checked_text(const std::filesystem::path& path, std::uint64_t max_bytes,
                              const std::function<void(std::string_view)>& check) {
  constexpr std::size_t most_held_unchecked = std::size_t{16} << 20;
  std::error_code unknown;
  const bool can_reread = path != "-" && std::filesystem::is_regular_file(path, unknown);
  std::string text;
  std::size_t size = 0;
  Source source(path, max_bytes);
  for (auto chunk = source.next(); !chunk.empty(); chunk = source.next()) {
    check(chunk);
    size += chunk.size();
    if (!can_reread || size <= most_held_unchecked) text += chunk;
  }
  if (text.size() == size) return text;
  text.clear();
  text.reserve(size);
  Source again(path, max_bytes);
  for (auto chunk = again.next(); !chunk.empty(); chunk = again.next()) text += chunk;
  return text;
}

}  // namespace stowage
