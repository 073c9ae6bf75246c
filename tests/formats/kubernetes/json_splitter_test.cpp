#include "formats/kubernetes/json_splitter.hpp"

#include <random>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

struct Pieces final : JsonSplitter::Handler {
  void begin_items(std::string& head, std::size_t line) override {
    all.push_back(fmt::format("{} head {}", line, head));
  }
  void item(std::string& json, std::size_t line) override {
    all.push_back(fmt::format("{} item {}", line, json));
  }
  void document(std::string& json, std::size_t line) override {
    all.push_back(fmt::format("{} rest {}", line, json));
  }

  std::vector<std::string> all;
};

TEST(JsonSplitter, GivesTheSamePiecesWhereverChunksEnd) {
  const std::string_view text = R"({"a":[{}],"items" : [{"b":"}\"\\"},
     {"items":[{}]}],"c":{"items":[{}]}}
==== START logs for container a of pod b/c ====
{"unclosed==== END logs for container a of pod b/c ====
[{},[{}],1])";
  const std::vector<std::string> expected = {
      R"(1 head {"a":[{}],"items" : []})",
      R"(1 item {"b":"}\"\\"})",
      R"(2 item {"items":[{}]})",
      "1 rest {\"a\":[{}],\"items\" : [null,\n     null],\"c\":{\"items\":[{}]}}",
      "5 item {}",
      "5 rest [null,[{}],1]"};
  for (std::size_t size = 1; size <= text.size(); ++size) {
    Pieces pieces;
    JsonSplitter splitter("file", pieces);
    for (std::size_t at = 0; at < text.size(); at += size) splitter.feed(text.substr(at, size));
    splitter.finish();
    ASSERT_EQ(pieces.all, expected) << "in chunks of " << size;
  }
}

TEST(JsonSplitter, ScansBlocksAsItScansBytes) {
  const std::vector<std::string_view> words = {"{}",       "[{",       "}]",       "\n        ",
                                               R"("a}[")", R"("\"]")", "\xfb\xdd", "1, 2, 3, 4"};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text = R"({"items": [{"a": [)";
    for (int word = 0; word < 300; ++word)
      text += random() % 1000 == 0 ? "\"" : words[random() % words.size()];
    const auto split = [&](std::size_t size) {
      Pieces pieces;
      JsonSplitter splitter("file", pieces);
      const std::string refusal = testing::refusal_of([&] {
        for (std::size_t at = 0; at < text.size(); at += size) splitter.feed(text.substr(at, size));
        splitter.finish();
      });
      // A message quotes as much of stray text as the chunk has.
      return std::pair(pieces.all, refusal.substr(0, refusal.find('"')));
    };
    ASSERT_EQ(split(text.size()), split(1)) << text;
  }
}

TEST(JsonSplitter, RefusesAnObjectPastTheLimit) {
  Pieces pieces;
  JsonSplitter splitter("file", pieces);
  const std::string mebibyte(std::size_t{1} << 20, 'x');
  const auto feed = [&] {
    splitter.feed(R"([{"a":")");
    for (std::size_t fed = 0; fed <= max_object_bytes; fed += mebibyte.size()) splitter.feed(mebibyte);
  };
  EXPECT_THAT(testing::refusal_of(feed), ::testing::HasSubstr("larger than the limit of 128 MiB"));
}

}  // namespace
}  // namespace stowage
