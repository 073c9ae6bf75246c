#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "formats/document/value.hpp"

namespace stowage {

/// Holds JSON to the limits on values and depth before any of it is parsed, in constant memory. It follows
/// only strings, comments, commas and brackets, so it is exact for valid JSON and leaves the rest to a
/// parser. Documents in a row share one limit.
class JsonLimits {
 public:
  explicit JsonLimits(std::string file, std::size_t max_depth = max_document_depth)
      : file_(std::move(file)), max_depth_(max_depth) {}

  /// Takes the next bytes, which may end anywhere. Throws InputError once a limit is passed.
  void feed(std::string_view text);

  /// Whether a list or an object is still open.
  bool unclosed() const { return depth_ > 0; }

 private:
  enum class Place { outside, string, escape, slash, line_comment, block_comment, star };

  Place after(char letter);
  Place after_token(char letter);

  std::string file_;
  std::size_t max_depth_;
  Place place_ = Place::outside;
  bool expects_value_ = true;  ///< Or a member, which has one.
  std::size_t depth_ = 0;
  std::size_t values_ = 0;
};

/// A file's text for `parse_json`, which is refused as it is read if it passes a limit.
std::string read_json_text(const std::filesystem::path& path, std::uint64_t max_bytes);

}  // namespace stowage
