#include "optimizer/checkpoint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "tests/fuzz/harness.hpp"

namespace stowage::fuzz {

/// The input as a checkpoint, and then as the archive behind a checksum that is right.
void try_input(std::string_view input) {
  accepts([&] { decode_checkpoint(input); });
  const std::string sealed = fmt::format("stowage.checkpoint/1 {} {:016x}\n{}", input.size(),
                                         XXH3_64bits(input.data(), input.size()), input);
  Checkpoint checkpoint;
  if (!accepts([&] { checkpoint = decode_checkpoint(sealed); })) return;
  const std::string bytes = encode(checkpoint);
  require(encode(decode_checkpoint(bytes)) == bytes, "a checkpoint reads back as written");
}

}  // namespace stowage::fuzz
