#include "formats/yaml/yaml_to_json.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using Table = std::vector<std::pair<std::string, std::string>>;

std::string converted(std::string_view yaml) {
  const testing::Scratch scratch;
  Source source(scratch.write("in.yaml", yaml));
  return fmt::format("{}", fmt::join(yaml_documents_as_json(source), " "));
}

TEST(YamlToJson, Converts) {
  const Table cases = {{"# nothing\n", ""},
                       {"a: 1\nb:\n- x\n- {}\nc:\n", R"({"a":1,"b":["x",{}],"c":null})"},
                       {"---\na: 1\n---\n---\n[]\n...\n", R"({"a":1} [])"},
                       {"[True, ~, +1, .5, 1e3, -2.50]", "[true,null,1,0.5,1000,-2.5]"},
                       {"['1', !!str 2, yes, 010, .nan, inf, 1e999, 1Gi]",
                        R"(["1","2","yes","010",".nan","inf","1e999","1Gi"])"},
                       {"a: |\n  \"x\\\n", R"({"a":"\"x\\\u000a"})"},
                       {"[&a {b: &c [1]}, *a, *c]", R"([{"b":[1]},{"b":[1]},[1]])"},
                       {"[&a {x: 1, y: 2}, &b {<<: *a, x: 3}, {<<: [*b, {y: 4, z: 5}]}]",
                        R"([{"x":1,"y":2},{"x":3,"y":2},{"x":3,"y":2,"z":5}])"}};
  for (const auto& [yaml, json] : cases) EXPECT_EQ(converted(yaml), json);
}

TEST(YamlToJson, StreamsALongDocumentWithScalarsAsWritten) {
  std::string yaml;
  std::string expected = "[";
  for (int i = 0; i < 20'000; ++i) {
    yaml += "- v: 1.10\n";
    expected += R"({"v":"1.10"},)";
  }
  const testing::Scratch scratch;
  Source source(scratch.write("in.yaml", yaml + "- null\n"));
  std::vector<std::string> pieces;
  stream_yaml_as_json(source, YamlScalars::text, [&](std::string_view piece) { pieces.emplace_back(piece); });
  EXPECT_GT(pieces.size(), 2);
  EXPECT_TRUE(fmt::format("{}", fmt::join(pieces, "")) == expected + "null]\n");
}

TEST(YamlToJson, RefusesWithTheLine) {
  std::string doubling = "a0: &a0 [x, x]\n";
  std::string deepening = doubling;
  for (int i = 1; i < 250; ++i) {
    doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
    deepening += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  }
  const Table cases = {{"a: 1\nb: [\n", "in.yaml: line 3: malformed YAML"},
                       {"a:\n\tb: 1\n", "not tabs"},
                       {"a: 1\na: 2\n", "line 2: \"a\" is given twice"},
                       {"a: &a [*a]\n", "\"*a\" names no earlier anchor"},
                       {"[1]: 2\n", "a key must be plain text"},
                       {"<<: 1\n", "merges only mappings"},
                       {"a: caf\xe9 noir\n", "is not UTF-8"},
                       {std::string(5000, '['), "nests deeper than the limit"},
                       {"a: " + std::string(max_yaml_token_bytes + (1 << 20), 'x'), "longer than the limit"},
                       {deepening, "nests deeper than the limit"},
                       {doubling, "aliases expand past the limit"}};
  for (const auto& each : cases) {
    EXPECT_THAT(testing::refusal_of([&] { converted(each.first); }), ::testing::HasSubstr(each.second));
  }
}

}  // namespace
}  // namespace stowage
