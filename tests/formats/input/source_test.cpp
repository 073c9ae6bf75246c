#include "formats/input/source.hpp"

#include <vector>

#include <gmock/gmock.h>

#include "tests/formats/input/encodings.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using testing::gzipped;
using ::testing::HasSubstr;
using testing::refusal_of;
using testing::utf16_bytes;

TEST(Source, GivesTheSameTextInEveryEncoding) {
  // Long enough for characters to straddle the chunks.
  std::string text;
  std::u16string wide;
  for (int i = 0; i < 60'000; ++i) {
    text += "a\u00e9\u20ac\U0001F600";
    wide += u"a\u00e9\u20ac\U0001F600";
  }
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"plain", text},
      {"marked", "\xef\xbb\xbf" + text},
      {"gzip", gzipped(text)},
      {"two gzip members", gzipped(text.substr(0, 2)) + gzipped(text.substr(2))},
      {"little-endian", utf16_bytes(u"\ufeff" + wide, false)},
      {"big-endian", utf16_bytes(u"\ufeff" + wide, true)},
      {"unmarked little-endian", utf16_bytes(wide, false)},
      {"unmarked big-endian, gzipped", gzipped(utf16_bytes(wide, true))}};
  const testing::Scratch scratch;
  for (const auto& [name, bytes] : cases) EXPECT_TRUE(read_text(scratch.write(name, bytes)) == text) << name;
  EXPECT_EQ(read_text(scratch.write("empty", "")), "");
}

TEST(Source, RefusesDamagedInput) {
  const std::string packed = gzipped("some text");
  std::string altered = packed;
  altered[altered.size() - 6] ^= 1;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {packed.substr(0, packed.size() - 1), "input: the gzip data is cut short"},
      {altered, "the gzip data is damaged"},
      {packed + "more", "the gzip data is damaged"},
      {utf16_bytes(u"text", false) + "x", "the UTF-16 text is cut short"},
      {utf16_bytes(u"a\xd800z", false), "half a surrogate pair"},
      {"PK\x03\x04", "zip archive"},
      {gzipped(std::string(1001, ' ')), "more than the limit of 1000 bytes"}};
  const testing::Scratch scratch;
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { read_text(scratch.write("input", each.first), 1000); }),
                HasSubstr(each.second));
  }
  EXPECT_THAT(refusal_of([&] { read_text(scratch.path() / "absent"); }), HasSubstr("absent: cannot be read"));
  EXPECT_THAT(refusal_of([&] { read_text(scratch.path()); }), HasSubstr("cannot be read"));
}

}  // namespace
}  // namespace stowage
