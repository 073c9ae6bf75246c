#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace stowage {

class ByteStream;

/// The most text that one input may give, after decompression: when streamed, and when held in memory.
inline constexpr std::uint64_t max_streamed_bytes = std::uint64_t{16} << 30;
inline constexpr std::uint64_t max_text_bytes = std::uint64_t{1} << 30;

/// A file, or `-` for standard input, as a stream of UTF-8 with no byte-order mark. Gzip and UTF-16 are known
/// by their first bytes, whatever the file's name. Other bytes pass unchecked, so their parser validates
/// them. Throws InputError when the input is unreadable, cut short, or longer than `max_bytes` once decoded.
class Source {
 public:
  explicit Source(const std::filesystem::path& path, std::uint64_t max_bytes = max_streamed_bytes);
  Source(std::unique_ptr<ByteStream> bytes, std::string name, std::uint64_t max_bytes = max_streamed_bytes);
  ~Source();

  /// For messages: the path, or "standard input".
  const std::string& name() const { return name_; }

  /// The next `count` bytes, or all that remain, without taking them.
  std::string_view peek(std::size_t count);

  /// Takes some bytes, which stay valid until the next call. Empty only at the end.
  std::string_view next();

 private:
  std::string name_;
  std::unique_ptr<ByteStream> stream_;
  std::uint64_t max_bytes_;
  std::uint64_t taken_ = 0;
};

/// All of a Source.
std::string read_text(const std::filesystem::path& path, std::uint64_t max_bytes = max_text_bytes);

}  // namespace stowage
