#include "tests/fuzz/harness.hpp"

#include <cstdint>
#include <cstdlib>

#include <fmt/format.h>

#include "tests/support/files.hpp"

namespace stowage::fuzz {

void require(bool holds, std::string_view claim) {
  if (holds) return;
  fmt::print(stderr, "It is not so that {}.\n", claim);
  std::abort();
}

std::filesystem::path as_file(std::string_view name, std::string_view contents) {
  static const testing::Scratch scratch;
  // Some file systems flush a file that is truncated and written again.
  std::filesystem::remove(scratch.path() / name);
  return scratch.write(name, contents);
}

}  // namespace stowage::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stowage::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
