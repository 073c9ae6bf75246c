#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/parallel.hpp"
#include "formats/snapshot_reader.hpp"
#include "tests/formats/input/encodings.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;

constexpr int long_dump_pods = 3000;

/// A node, and then a line for each pod or for what stands `instead` of it. Most of its 4 MB are parsed
/// ahead.
std::string long_dump(const std::map<int, std::string>& instead, std::string_view separator = ",\n",
                      std::string_view kind = R"("kind": "Pod", )") {
  std::string text =
      R"({"kind": "Node", "metadata": {"name": "n1"}, "status": {"allocatable": {"pods": "9"}}})";
  for (int pod = 0; pod < long_dump_pods; ++pod) {
    text += separator;
    const auto other = instead.find(pod);
    text += other != instead.end()
                ? other->second
                : fmt::format(R"({{{}"metadata": {{"name": "p{}"}}, "note": "{:]>1300}", )"
                              R"("spec": {{"nodeName": "n1", "priority": {}, "containers": [{{}}]}}}})",
                              kind, pod, "", pod);
  }
  return text;
}

std::string in_list(const std::string& objects, std::string_view kind = "List") {
  return fmt::format(R"({{"kind": "{}", "items": [{}]}})", kind, objects);
}

/// On a given number of threads, and always under the same file name.
class ParseAhead : public ::testing::Test {
 protected:
  LoadedSnapshot read_on(int threads, std::string_view text) const {
    LoadedSnapshot loaded;
    with_threads(threads, [&] { loaded = read_snapshot(std::vector{scratch.write("dump", text)}); });
    return loaded;
  }

  testing::Scratch scratch;
};

TEST_F(ParseAhead, GivesTheSameSnapshotOnAnyNumberOfThreads) {
  const std::map<int, std::string> unusual = {
      {1500, R"({"kind": "PodDisruptionBudget", "metadata": {"name": "b"}, "spec": {}})"},
      {1600, R"({"kind": "Deployment", "metadata": {"name": "d"}})"},
      {1700, R"({"apiVersion": "stowage/v1", "kind": "Warning", "text": "late"})"},
      {1800, R"({"kind": "List", "items": [{"kind": "Namespace", "metadata": {"name": "inner"}}]})"},
      {1900,
       fmt::format(R"({{"kind": "Namespace", "metadata": {{"name": "huge"}}, "a": "{:3000000}"}})", "")}};
  const std::string listed = in_list(long_dump(unusual));
  for (const std::string& text : {listed, testing::gzipped(listed), long_dump(unusual, "\n"),
                                  in_list(long_dump(unusual, ",", ""), "PodList")}) {
    const LoadedSnapshot serial = read_on(1, text);
    EXPECT_EQ(serial.snapshot.pods.size(), long_dump_pods - unusual.size());
    EXPECT_EQ(serial.snapshot.namespaces.size(), 3);
    EXPECT_EQ(serial.warnings.size(), 3);
    for (const int threads : {2, 5}) {
      const LoadedSnapshot parallel = read_on(threads, text);
      EXPECT_TRUE(parallel.snapshot == serial.snapshot);
      EXPECT_EQ(parallel.warnings, serial.warnings);
    }
  }
}

TEST_F(ParseAhead, GivesTheFirstErrorOnAnyNumberOfThreads) {
  const std::string bare = R"({"kind": "Pod", "metadata": {"name": "bare"}})";
  const std::string misspelt = R"({"a": tru})";
  const std::string unclosed = R"({"a": "b})";
  const std::string whole = in_list(long_dump({}));
  const std::string packed = testing::gzipped(in_list(long_dump({{2000, bare}})));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {in_list(long_dump({{2000, bare}, {2001, misspelt}, {2300, unclosed}})),
       "Pod default/bare: spec.containers"},
      {in_list(long_dump({{2000, misspelt}, {2001, unclosed}, {2300, bare}})),
       "object at line 2002: malformed JSON"},
      {in_list(long_dump({{2000, unclosed}, {2001, bare}})), "line 2002: malformed JSON: a string is not"},
      {long_dump({{2000, misspelt}}, "\n"), "document at line 2002: malformed JSON"},
      {in_list(long_dump({{2000, "{\"a\":" + std::string(300, '[')}})), "line 2002: nests deeper"},
      {in_list(long_dump({{2000, "null"}})), "has an empty item"},
      {in_list(long_dump({{2000, R"({"metadata": {"name": "c"}, "spec": {"volumeName": "v"}})"}}), "PodList"),
       "Pod default/c: spec.containers"},
      {whole.substr(0, whole.size() - 100), "line 3001: is cut short"},
      {packed.substr(0, packed.size() - 100), "Pod default/bare: spec.containers"},
      {testing::gzipped(whole) + "junk", "the gzip data is damaged"}};
  for (const auto& [text, message] : cases) {
    const auto refusal_on = [&](int threads) { return testing::refusal_of([&] { read_on(threads, text); }); };
    const std::string serial = refusal_on(1);
    EXPECT_THAT(serial, HasSubstr(message));
    for (const int threads : {2, 5}) EXPECT_EQ(refusal_on(threads), serial);
  }
}

}  // namespace
}  // namespace stowage
