#include "formats/run/envelope.hpp"

#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

#include <boost/endian/buffers.hpp>
#include <fmt/format.h>
#include <xxhash.h>

#include "cluster/input_error.hpp"

namespace stowage {
namespace {

constexpr std::array<char, 8> magic = {'S', 'T', 'O', 'W', 'A', 'G', 'E', '\n'};
constexpr std::uint32_t version = 1;

struct Header {
  std::array<char, 8> magic;
  boost::endian::little_uint32_buf_t version;
  boost::endian::little_uint32_buf_t contents;
  boost::endian::little_uint64_buf_t length;
  boost::endian::little_uint64_buf_t checksum;
};

using HeaderBytes = std::array<char, sizeof(Header)>;

std::uint64_t hash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

/// Checks the length against the file's size, so that a damaged one allocates nothing.
Header read_header(std::ifstream& in, std::streamoff file_size, const std::filesystem::path& file) {
  HeaderBytes bytes{};
  if (!in.read(bytes.data(), bytes.size())) fail_as_damaged(file, "is cut short");
  const auto header = std::bit_cast<Header>(bytes);
  if (header.magic != magic || header.version.value() == 0) fail_as_damaged(file, "is damaged");
  if (header.version.value() > version) {
    throw InputError({file.string()},
                     fmt::format("has version {}, newer than the {} that this release reads; upgrade Stowage",
                                 header.version.value(), version));
  }
  if (header.length.value() > static_cast<std::uint64_t>(file_size - in.tellg()))
    fail_as_damaged(file, "is cut short");
  return header;
}

}  // namespace

void append_envelope(std::string& file, Contents contents, std::string_view payload) {
  Header header{.magic = magic};
  header.version = version;
  header.contents = static_cast<std::uint32_t>(contents);
  header.length = payload.size();
  header.checksum = hash(payload);
  const auto bytes = std::bit_cast<HeaderBytes>(header);
  file.append(bytes.data(), bytes.size()).append(payload);
}

std::string read_envelope(const std::filesystem::path& file, Contents contents, std::size_t index) {
  std::ifstream in(file, std::ios::binary | std::ios::ate);
  if (!in && errno == ENOENT) fail_as_damaged(file, "is missing");
  if (!in) throw InputError({file.string()}, "cannot be read: " + std::generic_category().message(errno));
  const std::streamoff size = in.tellg();
  in.seekg(0);
  Header header = read_header(in, size, file);
  for (; index > 0; --index) {
    in.seekg(static_cast<std::streamoff>(header.length.value()), std::ios::cur);
    header = read_header(in, size, file);
  }
  std::string payload(header.length.value(), '\0');
  if (!in.read(payload.data(), std::ssize(payload))) fail_as_damaged(file, "is cut short");
  if (header.contents.value() != static_cast<std::uint32_t>(contents) ||
      hash(payload) != header.checksum.value()) {
    fail_as_damaged(file, "is damaged");
  }
  return payload;
}

std::string checksum_of(std::string_view bytes) { return fmt::format("{:016x}", hash(bytes)); }

void fail_as_damaged(const std::filesystem::path& file, std::string_view problem) {
  throw InputError({file.string()},
                   fmt::format("{}; restore the run from a copy, or optimize again", problem));
}

}  // namespace stowage
