#include "formats/input/byte_stream.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

class FileStream final : public ByteStream {
 public:
  FileStream(const std::filesystem::path& path, std::string name)
      : name_(std::move(name)),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail();
  }
  ~FileStream() override { close(descriptor_); }

 private:
  [[noreturn]] void fail() const {
    const std::string reason = std::generic_category().message(errno);
    throw InputError({name_}, "cannot be read: " + reason);
  }

  std::string_view produce() override {
    ssize_t count = 0;
    while ((count = read(descriptor_, buffer_.data(), buffer_.size())) < 0) {
      if (errno != EINTR) fail();
    }
    return {buffer_.data(), static_cast<std::size_t>(count)};
  }

  std::string name_;
  std::string buffer_ = std::string(chunk_bytes, '\0');
  int descriptor_;
};

class MemoryStream final : public ByteStream {
 public:
  explicit MemoryStream(std::string_view bytes) : rest_(bytes) {}

 private:
  std::string_view produce() override {
    const std::string_view piece = rest_.substr(0, chunk_bytes);
    rest_.remove_prefix(piece.size());
    return piece;
  }

  std::string_view rest_;
};

class GzipStream final : public ByteStream {
 public:
  GzipStream(std::unique_ptr<ByteStream> compressed, std::string name)
      : compressed_(std::move(compressed)), name_(std::move(name)) {
    constexpr int expect_gzip_header = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + expect_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&zlib_); }

 private:
  std::string_view produce() override {
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
    zlib_.avail_out = buffer_.size();
    while (zlib_.avail_out == buffer_.size()) {
      if (zlib_.avail_in == 0) {
        const std::string_view input = compressed_->next();
        if (input.empty() && between_members_) break;
        zlib_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
        zlib_.avail_in = input.size();
      }
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      if (status == Z_BUF_ERROR) throw InputError({name_}, "the gzip data is cut short");
      // What precedes the damage is handed on first. zlib then reports it again.
      if (status != Z_OK && status != Z_STREAM_END && zlib_.avail_out == buffer_.size())
        throw InputError({name_}, "the gzip data is damaged");
      between_members_ = status == Z_STREAM_END;
      if (between_members_) inflateReset(&zlib_);
    }
    return {buffer_.data(), buffer_.size() - zlib_.avail_out};
  }

  std::unique_ptr<ByteStream> compressed_;
  std::string name_;
  std::string buffer_ = std::string(chunk_bytes, '\0');
  z_stream zlib_{};
  bool between_members_ = false;
};

}  // namespace

std::string_view ByteStream::peek(std::size_t count) {
  while (ahead_.size() < count) {
    const std::string_view more = produce();
    if (more.empty()) break;
    ahead_ += more;
  }
  return std::string_view(ahead_).substr(0, count);
}

std::string_view ByteStream::next() {
  if (ahead_.empty()) return produce();
  handed_ = std::exchange(ahead_, {});
  return handed_;
}

std::unique_ptr<ByteStream> open_file(const std::filesystem::path& path, std::string name) {
  return std::make_unique<FileStream>(path, std::move(name));
}

std::unique_ptr<ByteStream> open_memory(std::string_view bytes) {
  return std::make_unique<MemoryStream>(bytes);
}

std::unique_ptr<ByteStream> unpacked(std::unique_ptr<ByteStream> bytes, std::string name) {
  if (bytes->peek(2) != "\x1f\x8b") return bytes;
  return std::make_unique<GzipStream>(std::move(bytes), std::move(name));
}

}  // namespace stowage
