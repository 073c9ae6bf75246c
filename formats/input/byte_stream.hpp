#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace stowage {

/// One layer of a Source: a file, or a decoder of another layer. Errors are InputErrors that give the name.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  /// The next bytes, without taking them: `count` of them, or all that remain.
  std::string_view peek(std::size_t count);

  /// Takes some bytes, which stay valid until the next call. Empty only at the end.
  std::string_view next();

  /// Drops bytes that `peek` has shown.
  void skip(std::size_t count) { ahead_.erase(0, count); }

 protected:
  static constexpr std::size_t chunk_bytes = std::size_t{1} << 18;

  /// As `next`, but blind to what was peeked.
  virtual std::string_view produce() = 0;

 private:
  std::string ahead_;
  std::string handed_;
};

/// `-` is standard input.
std::unique_ptr<ByteStream> open_file(const std::filesystem::path& path, std::string name);

/// The bytes must outlive the stream.
std::unique_ptr<ByteStream> open_memory(std::string_view bytes);

/// Reads every member of a gzip stream, and checks their checksums. Other bytes pass as they are.
std::unique_ptr<ByteStream> unpacked(std::unique_ptr<ByteStream> bytes, std::string name);

}  // namespace stowage
