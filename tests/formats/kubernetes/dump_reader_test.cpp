#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/formats/input/encodings.hpp"
#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

using testing::load;
using testing::refusal_to_load;

/// One object of each kind, without the kind.
const std::vector<std::pair<std::string, std::string>> bodies = {
    {"Node", R"("metadata": {"name": "n1"}, "status": {"allocatable": {"pods": "9"}})"},
    {"Pod", R"("metadata": {"name": "web"}, "spec": {"nodeName": "n1", "containers": [{"name": "app"}]})"},
    {"PodDisruptionBudget", R"("metadata": {"name": "b"}, "spec": {}, "status": {"disruptionsAllowed": 1})"},
    {"PersistentVolume", R"("metadata": {"name": "v"}, "spec": {"capacity": {"storage": "1Gi"}})"},
    {"PersistentVolumeClaim", R"("metadata": {"name": "c"}, "spec": {"volumeName": "v"})"},
    {"Namespace", R"("metadata": {"name": "a", "labels": {"b": "c"}}, "status": {"phase": "Active"})"},
    {"CSINode",
     R"("metadata": {"name": "n1"}, "spec": {"drivers": [{"name": "d", "allocatable": {"count": 1}}]})"}};

/// Each object in `shape`, where {0} is its kind and {1} its body.
std::string each_as(std::string_view shape, std::string_view separator) {
  std::string text;
  for (const auto& [kind, body] : bodies) {
    if (!text.empty()) text += separator;
    text += fmt::format(fmt::runtime(shape), kind, body);
  }
  return text;
}

constexpr std::string_view typed = R"({{"kind": "{0}", {1}}})";
const std::string items = each_as(typed, ",\n");
const std::string list = R"({"apiVersion": "v1", "items": [)" + items + R"(], "kind": "List"})";

TEST(DumpReader, EveryShapeGivesTheSameSnapshot) {
  const Snapshot expected = load(list).snapshot;
  ASSERT_EQ(expected.pods.size() + expected.budgets.size() + expected.volumes.size(), 3);
  const std::string others =
      R"({"kind": "Node", "apiVersion": "longhorn.io/v1beta2", "metadata": {"name": "x"}}
      {"kind": "PodMetricsList", "items": [{"metadata": {"name": "x"}, "spec": {"containers": [{}]}}]}
      {"items": [{"metadata": {"name": "x"}}], "kind": "EventList"} {"kind": "PodList", "items": null})";
  const std::vector<std::string> cases = {
      "[" + items + "]",
      "[[" + items + "]]",
      "[" + list + "]",
      "[" + each_as("{{{1}}}", ",") + "]",
      each_as(typed, "\n"),
      each_as(typed, "\r\n---\r\n"),
      each_as(R"({{"kind": "{0}List", "items": [{{{1}}}]}})", ""),
      each_as(R"({{"items": [{{{1}}}], "kind": "{0}List"}})", "\xef\xbb\xbf"),
      list + others,
      "# YAML\n" + each_as(typed, "\n---\n"),
      "apiVersion: v1\nitems:\n" + each_as("- {{kind: {0}, {1}}}", "\n") + "\nkind: List\n",
      "[" + each_as("{{kind: {0}, {1}}}", ",") + "]",
      testing::gzipped(list),
      testing::utf16_bytes(u"\ufeff" + std::u16string(list.begin(), list.end()), false)};
  for (const std::string& text : cases) {
    const LoadedSnapshot loaded = load(text);
    EXPECT_TRUE(loaded.snapshot == expected) << text;
    EXPECT_THAT(loaded.warnings, ::testing::IsEmpty()) << text;
  }
}

TEST(DumpReader, RefusesEveryTruncationOfAList) {
  const std::string yaml =
      "apiVersion: v1\nitems:\n- kind: Node\n  metadata:\n    name: n1\n"
      "- kind: Node\n  metadata:\n    name: n2\nkind: List";
  for (const std::string& text : {list, yaml}) {
    EXPECT_EQ(refusal_to_load(text), "accepted");
    for (std::size_t size = 0; size < text.size(); ++size) {
      EXPECT_NE(refusal_to_load(text.substr(0, size)), "accepted") << text.substr(0, size);
    }
  }
}

TEST(DumpReader, TakesAListOnlyWithItsLastPage) {
  const std::string first =
      R"({"kind": "PodList", "metadata": {"resourceVersion": "7", "continue": "x"}, "items": []})";
  const std::string last = R"({"kind": "PodList", "metadata": {"resourceVersion": "7"}, "items": []})";
  EXPECT_THAT(refusal_to_load(list + first), ::testing::HasSubstr("last page is missing"));
  EXPECT_EQ(refusal_to_load(last + list + first), "accepted");
}

TEST(DumpReader, SaysWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "dump: is empty"},
      {list.substr(0, 150), "is cut short"},
      {"[" + items + ",]", "line 1: malformed JSON"},
      {"[" + each_as(typed, " ") + "]", "malformed JSON"},
      {"[" + items + ",\n{\"unread\": tru}]", "line 8: malformed JSON"},
      {"[" + items + ", {\"a\": \"\xff\"}]", "UTF-8"},
      {"[" + items + ", {\"a\": \"b}\n]", "line 7: malformed JSON: a string is not closed"},
      {"[" + items + ", 3]", "\"3\" is not an object"},
      {"[" + items + ", null]", "has an empty item"},
      {list + "\nError from server", "\"Error from server\" follows the end"},
      {fmt::format("[{}]", fmt::join(std::vector<int>(5'000'001), ",")),
       "more than the limit of 5000000 items"},
      {std::string(1000, '['), "nests deeper than the limit"},
      {R"({"kind": "Node", "metadata": {"name": "a", "name": "b"}})", "metadata.name: \"b\" is given twice"},
      {R"({"items": [{"metadata": {"name": "a"}}], "kind": "PodList"})", "lacks the fields of a Pod"},
      {R"({"kind": "PodList", "items": {"a": 1}})", "items: is not a list"},
      {R"({"kind": "Status", "status": "Failure", "message": "forbidden"})",
       "\"forbidden\" is an error from"},
      {"{kind: Pdb, metadata: {name: a}, spec: {minAvailable: 1}}", "did you mean \"PodDisruptionBudget\"?"},
      {R"({"kind": "List", "items": []})", "holds no nodes or pods"},
      {R"({"format": "stowage.plan/1"})", "holds no Kubernetes object"},
      {"NAME   STATUS\nn1     Ready\n", "dump the objects with -o json"},
      {testing::node_yaml() + testing::pod_yaml("uid: u, resourceVersion: 1"), "Pod shop/web: is cut short"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal_to_load(text), ::testing::HasSubstr(message));
}

}  // namespace
}  // namespace stowage
