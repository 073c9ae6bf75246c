#include "formats/document/limits.hpp"

#include <random>

#include <gmock/gmock.h>

#include "formats/input/checked_text.hpp"
#include "formats/jobs/job_reader.hpp"
#include "formats/plan/plan_file.hpp"
#include "formats/yaml/yaml_to_json.hpp"
#include "formats/yarn/xml.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;

const std::string too_many_values = "holds more than the limit of 10000000 values";

std::string copies_of(std::string_view text, std::size_t count) {
  std::string all(text);
  while (all.size() < text.size() * count) all += all;
  all.resize(text.size() * count);
  return all;
}

std::size_t values_in(const JsonValue& value) {
  std::size_t count = 1;
  for (const JsonValue& item : value.items) count += values_in(item);
  return count;
}

/// Its strings and comments are full of what would count outside them.
std::string awkward_json(std::mt19937& random, int depth) {
  const std::vector<std::string> gaps = {"", " \n", "/* [,\" **/", "// {,\"\n", "/*/,*/"};
  const std::vector<std::string> scalars = {"-1.5e3", "null", R"("a,[\"{")", R"("\\")", R"("//")", "\"é\""};
  const auto gap = [&] { return gaps[random() % gaps.size()]; };
  if (depth == 0 || random() % 4 == 0) return gap() + scalars[random() % scalars.size()];
  const bool object = random() % 2 == 0;
  std::string text = object ? "{" : "[";
  for (std::size_t left = random() % 4; left > 0; --left) {
    text += object ? gap() + R"("k,]":)" : "";
    text += awkward_json(random, depth - 1);
    text += left > 1 ? "," : "";
  }
  return text + gap() + (object ? "}" : "]");
}

TEST(JsonLimits, CountsExactlyWhatTheParserBuilds) {
  constexpr std::size_t room = 1000;
  JsonLimits nearly_full("x");
  nearly_full.feed("[" + copies_of("0,", max_document_values - room - 1));
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::string text = awkward_json(random, 5);
    JsonLimits limits = nearly_full;
    for (const char& letter : text) limits.feed({&letter, 1});
    limits.feed(copies_of(",0", room - values_in(parse_json(text, "x"))));
    EXPECT_THAT(refusal_of([&] { limits.feed(",0"); }), HasSubstr(too_many_values)) << text;
  }
}

TEST(JsonLimits, NestingMayReachTheLimit) {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_EQ(values_in(parse_json(nested(128), "x")), 128);
  EXPECT_EQ(refusal_of([&] { parse_json(nested(129), "x"); }),
            "x: nests deeper than the limit of 128 levels");
  EXPECT_THAT(refusal_of([] { parse_json(R"({"a":[1,{"b":2},)", "x"); }), HasSubstr("is not valid JSON"));
}

// A reader that parsed first would stop at the fault in front.
TEST(JsonLimits, EveryReaderCountsBeforeItParses) {
  const Scratch scratch;
  const std::string text = R"({"kind":[oops,)" + copies_of("0,", max_document_values) + "0]}";
  const std::filesystem::path file = scratch.write("big.json", text);
  std::vector<std::string> warnings;
  EXPECT_THAT(refusal_of([&] { parse_json(text, "x"); }), HasSubstr(too_many_values));
  EXPECT_THAT(refusal_of([&] { read_plan(file); }), HasSubstr(too_many_values));
  EXPECT_THAT(refusal_of([&] { read_jobs(file, warnings); }), HasSubstr(too_many_values));
  EXPECT_THAT(refusal_of([&] { parse_jobs(text, "x", warnings); }), HasSubstr(too_many_values));
  EXPECT_THAT(refusal_of([] { parse_xml("<a></b>" + copies_of("<c/>", max_document_values), "x"); }),
              HasSubstr(too_many_values));
}

TEST(YamlLimits, AreKeptAsTheTextIsRead) {
  const Scratch scratch;
  const auto refusal = [&](const std::string& text) {
    Source source(scratch.write("x.yaml", text + "\n\t}malformed"));
    return refusal_of([&] { yaml_documents_as_json(source); });
  };
  EXPECT_THAT(refusal("a: &a [" + copies_of("0,", 10'000) + "]\nb: [" + copies_of("*a,", 1100)),
              HasSubstr(too_many_values));
  EXPECT_THAT(refusal("&a [" + copies_of(std::string(1 << 20, 'x') + ",", 66)), HasSubstr("limit of 64 MiB"));
  std::string keys;
  std::string anchors;
  for (std::size_t at = 0; at <= max_yaml_names; ++at) {
    keys.append(std::to_string(at)).append(": 0\n");
    anchors.append("- &").append(std::to_string(at)).append(" 0\n");
  }
  EXPECT_THAT(refusal(keys + "a: 0"), HasSubstr("limit of 1000000 keys"));
  EXPECT_THAT(refusal(anchors + "- 0\n- 0"), HasSubstr("limit of 1000000 anchors"));
}

TEST(CheckedText, ALongFileIsCheckedOnceAndComesBackWhole) {
  const Scratch scratch;
  const std::string text = copies_of("0123456789\n", 2'000'000);
  std::size_t seen = 0;
  const auto count = [&](std::string_view piece) { seen += piece.size(); };
  EXPECT_TRUE(read_checked_text(scratch.write("long", text), text.size(), count) == text);
  EXPECT_EQ(seen, text.size());
}

}  // namespace
}  // namespace stowage::testing
