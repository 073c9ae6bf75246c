#include "formats/run/archive.hpp"

#include <gmock/gmock.h>

#include "cluster/run.hpp"
#include "cluster/snapshot.hpp"
#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;

template <typename Stored>
std::string refusal(const std::string& bytes) {
  return testing::refusal_of([&] { restored<Stored>(bytes, "file"); });
}

TEST(Archive, TrustsNoLength) {
  const std::string sound = archived(Roster{.nodes = {"marker"}});
  const std::size_t text_length = sound.find("marker") - 8;
  // The lengths of the archive's signature, of the list and of its text. Each becomes about 2^48.
  for (const std::size_t length : {std::size_t{0}, text_length - 12, text_length}) {
    std::string bytes = sound;
    bytes[length + 6] = 1;
    EXPECT_THAT(refusal<Roster>(bytes), HasSubstr("is damaged")) << length;
  }
}

TEST(Archive, RefusesABoolThatIsNeither) {
  std::string bytes = archived(Snapshot{.nodes = {{.cordoned = false}}});
  const std::string other = archived(Snapshot{.nodes = {{.cordoned = true}}});
  *std::ranges::mismatch(bytes, other).in1 = 2;
  EXPECT_THAT(refusal<Snapshot>(bytes), HasSubstr("is damaged"));
}

}  // namespace
}  // namespace stowage
