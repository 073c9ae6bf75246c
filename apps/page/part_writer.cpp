#include "apps/page/part_writer.hpp"

#include <array>
#include <new>
#include <vector>

#include <absl/strings/escaping.h>
#include <zlib.h>

namespace stowage {
namespace {

constexpr unsigned more = 128;

}  // namespace

void PartWriter::number(std::size_t value) {
  for (; value >= more; value /= more) bytes_ += static_cast<char>(value % more + more);
  bytes_ += static_cast<char>(value);
}

void PartWriter::bytes(std::string_view bytes) {
  number(bytes.size());
  bytes_ += bytes;
}

void PartWriter::column(Values values) {
  std::array<std::string, 5> planes;
  for (const std::int32_t value : values) {
    auto rest = static_cast<std::uint32_t>(value);
    std::size_t rank = 0;
    for (; rest >= more; rest /= more) planes.at(rank++) += static_cast<char>(rest % more + more);
    planes.at(rank) += static_cast<char>(rest);
  }
  for (const std::string& plane : planes) bytes(plane);
}

void PartWriter::series(Values values) {
  std::vector<std::int32_t> previous = {0};
  previous.insert(previous.end(), values.begin(), values.end());
  changes(values, previous);
}

void PartWriter::changes(Values values, Values base) {
  std::vector<std::int32_t> codes(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    codes[i] = unsigned_code(values[i] - (base.empty() ? 0 : base[i]));
  column(codes);
}

std::string PartWriter::packed() const {
  uLongf size = compressBound(bytes_.size());
  std::vector<unsigned char> deflated(size);
  // With room for the worst case, only memory can run out.
  if (compress(deflated.data(), &size, reinterpret_cast<const Bytef*>(bytes_.data()), bytes_.size()) != Z_OK)
    throw std::bad_alloc();
  return absl::Base64Escape({reinterpret_cast<const char*>(deflated.data()), size});
}

}  // namespace stowage
