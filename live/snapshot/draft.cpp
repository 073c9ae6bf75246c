#include "live/snapshot/draft.hpp"

#include <array>
#include <utility>

#include <nlohmann/json.hpp>
#define ZLIB_CONST
#include <zlib.h>

#include "base/phrases.hpp"
#include "formats/input/byte_stream.hpp"
#include "formats/input/source.hpp"
#include "formats/output/write_file.hpp"
#include "formats/usage/recorded_usage.hpp"

namespace stowage {

/// Makes one gzip member.
class SnapshotDraft::Deflater {
 public:
  Deflater() {
    constexpr int with_gzip_header = 16 + MAX_WBITS;
    if (deflateInit2(&stream_, 5, Z_DEFLATED, with_gzip_header, 8, Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
  }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  void add(std::string_view text, int flush = Z_NO_FLUSH) {
    stream_.next_in = reinterpret_cast<const Bytef*>(text.data());
    stream_.avail_in = text.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_out = buffer_.size();
      deflate(&stream_, flush);
      bytes_.append(buffer_.data(), buffer_.size() - stream_.avail_out);
    } while (stream_.avail_out == 0);
  }

  const std::string& finish() {
    add({}, Z_FINISH);
    return bytes_;
  }

 private:
  z_stream stream_{};
  std::array<char, 1 << 16> buffer_{};
  std::string bytes_;
};

SnapshotDraft::SnapshotDraft() : provisional_(std::make_unique<Deflater>()) {
  provisional_->add(R"({"apiVersion":"v1","kind":"List","items":[)");
  commit();
}

SnapshotDraft::~SnapshotDraft() = default;

void SnapshotDraft::add(std::string_view item) {
  provisional_->add(std::exchange(has_item_, true) ? ",\n" : "\n");
  provisional_->add(item);
}

void SnapshotDraft::commit() {
  committed_ += provisional_->finish();
  has_committed_item_ = has_item_;
  roll_back();
}

void SnapshotDraft::roll_back() {
  provisional_ = std::make_unique<Deflater>();
  has_item_ = has_committed_item_;
}

void SnapshotDraft::warn(const std::string& text) {
  warnings_.push_back(printable(text));
  add(nlohmann::json{{"apiVersion", record_api_version}, {"kind", "Warning"}, {"text", warnings_.back()}}
          .dump());
  commit();
}

void SnapshotDraft::end() {
  provisional_->add("\n]}\n");
  commit();
}

std::string SnapshotDraft::gzipped() && {
  end();
  return std::move(committed_);
}

void SnapshotDraft::write(const std::filesystem::path& file) {
  end();
  if (file.extension() == ".gz") return write_file(file, committed_);
  Source text(open_memory(committed_), file.string());
  write_file_in_pieces(file, [&] { return text.next(); });
}

}  // namespace stowage
