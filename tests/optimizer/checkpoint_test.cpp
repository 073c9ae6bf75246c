#include "optimizer/checkpoint.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <xxhash.h>

#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;

std::string sealed(std::string_view archive) {
  return fmt::format("stowage.checkpoint/1 {} {:016x}\n{}", archive.size(),
                     XXH3_64bits(archive.data(), archive.size()), archive);
}

Checkpoint sample() {
  const Outcome outcome{.steps = {.cleanup = {4}, .waves = {{{1, 2}, {3, 0}}}, .release = {1}},
                        .undone = {0, 2}};
  return {.fingerprint = "0123456789abcdef",
          .settings = "two words",
          .start = outcome,
          .baselines = {{.name = "greedy"}},
          .front = {outcome},
          .samples = {{.x = {0.25, 1}, .f = {-3.5}}},
          .history = {{10, 0.5}},
          .accuracy = {{0.9, 0.1}},
          .evaluations = 10};
}

TEST(Checkpoint, ReadsBackAsWritten) {
  const std::string bytes = encode(sample());
  const Checkpoint read = decode_checkpoint(bytes);
  EXPECT_EQ(read.settings, "two words");
  EXPECT_EQ(read.front, sample().front);
  EXPECT_EQ(encode(read), bytes);
}

TEST(Checkpoint, TrustsNoLengthBehindARightChecksum) {
  // A text of 961 MB, a text of negative length, and a list of 900 million pods.
  for (const char* archive : {"0 0 961112151 x", "0 0 -1 x", "0 0 1 f 1 s 0 0 0 0 900000000 0 1"}) {
    EXPECT_THAT(testing::refusal_of([&] { decode_checkpoint(sealed(archive)); }),
                HasSubstr("a length beyond its own"))
        << archive;
  }
}

}  // namespace
}  // namespace stowage
