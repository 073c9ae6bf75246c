#include "formats/input/source.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "formats/input/byte_stream.hpp"
#include "formats/input/checked_text.hpp"
#include "formats/input/encoding.hpp"

namespace stowage {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view magic;
  std::string_view problem;
  std::size_t offset = 0;
};

constexpr std::size_t tar_magic_offset = 257;
constexpr std::string_view is_tar = "is a tar archive: unpack it with tar -xf, and give the folder";

constexpr auto unreadable = std::to_array<Signature>({
    {"ustar\0"sv, is_tar, tar_magic_offset},
    {"ustar  \0"sv, is_tar, tar_magic_offset},
    {"\xff\xfe\0\0"sv, "is UTF-32: save it as UTF-8"},
    {"\0\0\xfe\xff"sv, "is UTF-32: save it as UTF-8"},
    {"PK\x03\x04", "is a zip archive or a workbook: unpack it with unzip, or save it as text"},
    {"PK\x05\x06", "is an empty zip archive"},
    {"7z\xbc\xaf\x27\x1c", "is a 7-Zip archive: unpack it with 7z x, and give the folder"},
    {"Rar!\x1a\x07", "is a RAR archive: unpack it with unrar x, and give the folder"},
    {"\x1f\x8b", "is compressed with gzip twice: unpack it once with gunzip"},
    {"\x28\xb5\x2f\xfd", "is compressed with zstd: unpack it with unzstd, or use gzip"},
    {"\xfd\x37zXZ", "is compressed with xz: unpack it with unxz, or use gzip"},
    {"\x04\x22\x4d\x18", "is compressed with lz4: unpack it with unlz4, or use gzip"},
    {"1AY&SY", "is compressed with bzip2: unpack it with bunzip2, or use gzip", 4},
    {"\xd0\xcf\x11\xe0", "is an Excel workbook or another Office file: save it as CSV"},
    {"PAR1\x15", "is a Parquet file: export it as CSV"},
    {"SQLite format 3\0"sv, "is an SQLite database: export its tables as CSV"},
    {"%PDF-", "is a PDF document: give the data that it was made from"},
    {"k8s\0"sv, "is Kubernetes' protobuf: ask for JSON, as kubectl get -o json does"},
});

void refuse_unreadable(ByteStream& bytes, const std::string& name) {
  const std::string_view head = bytes.peek(tar_magic_offset + 8);
  for (const auto& [magic, problem, offset] : unreadable) {
    if (head.size() > offset && head.substr(offset).starts_with(magic)) throw InputError({name}, problem);
  }
}

std::string shown_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

}  // namespace

Source::Source(const std::filesystem::path& path, std::uint64_t max_bytes)
    : Source(open_file(path, shown_name(path)), shown_name(path), max_bytes) {}

Source::Source(std::unique_ptr<ByteStream> bytes, std::string name, std::uint64_t max_bytes)
    : name_(std::move(name)), stream_(unpacked(std::move(bytes), name_)), max_bytes_(max_bytes) {
  refuse_unreadable(*stream_, name_);
  stream_ = as_utf8(std::move(stream_), name_);
}

Source::~Source() = default;

std::string_view Source::peek(std::size_t count) { return stream_->peek(count); }

std::string_view Source::next() {
  const std::string_view chunk = stream_->next();
  taken_ += chunk.size();
  if (taken_ > max_bytes_) {
    throw InputError({name_}, fmt::format("holds more than the limit of {} bytes of text", max_bytes_));
  }
  return chunk;
}

std::string read_text(const std::filesystem::path& path, std::uint64_t max_bytes) {
  return read_checked_text(path, max_bytes, [](std::string_view /*piece*/) {});
}

}  // namespace stowage
