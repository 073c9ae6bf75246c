#include <gmock/gmock.h>

#include "formats/jobs/job_reader.hpp"
#include "formats/snapshot_reader.hpp"
#include "formats/usage/usage_reader.hpp"
#include "tests/formats/input/encodings.hpp"
#include "tests/formats/kubernetes/dumps.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using NamedTexts = std::vector<std::pair<std::string, std::string>>;

std::string tar_header(std::string_view magic) {
  return std::string("x").append(256, '\0').append(magic).append(512, '\0');
}

TEST(StrayFiles, AreSkippedInAFolderHoweverOdd) {
  const NamedTexts strays = {
      {"mode.json", R"("local")"},
      {"max-pods.json", "110"},
      {"empty.json", ""},
      {"notes.json", "not JSON at all"},
      {"comments.yaml", "# nothing\n"},
      {"deep.json", std::string(1000, '[')},
      {"binary.json", std::string("\0\1\2\xff", 4)},
      {"twice.yaml", "a: 1\na: 2\n"},
      {"graph.json", R"({"nodes": null})"},
      {"syntax-tree.json", R"({"kind": "Node", "name": "x"})"},
      {"template.yaml", "kind: Service\nmetadata:\n  name: {{ .Name }\n"},
      {"secrets.json", R"({"kind": "Status", "status": "Failure", "message": "secrets is forbidden"})"},
      {"events.json",
       R"({"kind": "EventList", "items": [{"involvedObject": {"kind": "Pod", "name": "a"}}, {"inv)"},
      {"logback.xml", "<configuration><appender"},
      {"old.json.gz", testing::gzipped("[1, 2, 3]").substr(0, 14)},
      {"archive.json", tar_header("ustar")},
      {"empty.csv", ""},
      {"report.csv", "pod,restarts\nweb,3\n"}};
  const std::string cluster = testing::node_yaml() + testing::pod_yaml();
  const Snapshot expected = testing::load(cluster).snapshot;
  for (const auto& [name, text] : strays) {
    const testing::Scratch folder;
    folder.write("cluster.yaml", cluster);
    folder.write(name, text);
    std::filesystem::create_symlink("loop.json", folder.path() / "loop.json");
    const LoadedSnapshot loaded = read_snapshot({&folder.path(), 1});
    EXPECT_TRUE(loaded.snapshot == expected) << name;
    EXPECT_THAT(loaded.warnings, Contains(HasSubstr(name)));
  }
}

TEST(StrayFiles, AreNeverDamagedNodesOrPods) {
  const NamedTexts damaged = {
      {"pods.json", R"("local")"},
      {"pods/shop.json", ""},
      {"pod-disruption-budgets/shop.json", "{"},
      {"core_v1_Pods.json", R"({"items": [)"},
      {"a.json", R"({"apiVersion": "v1", "items": [{"apiVer)"},
      {"a.json", R"({"kind": "PodList", "items": [{"meta)"},
      {"a.json", R"([{"kind": "Service", oops}, {"kind": "Pod", "metadata": {"name": "a"}}])"},
      {"a.json", R"([{"metadata": {"name": "a"}, "spec": {"containers": [{"name": "c"}]}}, {)"},
      {"a.json", R"(Error from server (Forbidden): pods is forbidden: User "u" cannot list)"},
      {"a.yaml", "kind: Node\nmetadata:\n  name: [\n"},
      {"a.yaml", "{kind: Pdb, metadata: {name: a}, spec: {minAvailable: 1}}"},
      {"a.yaml.gz", testing::gzipped(testing::pod_yaml()) + "junk"},
      {"a.json", R"({"nodes": {"node": [{"id")"},
      {"more.csv", "web,a,1\npod,node,cpu\n"}};
  for (const auto& [name, text] : damaged) {
    const testing::Scratch folder;
    folder.write("cluster.yaml", testing::node_yaml());
    folder.write(name, text);
    EXPECT_THAT(testing::refusal_of([&] { read_snapshot({&folder.path(), 1}); }), HasSubstr(name + ": "))
        << text;
  }
}

TEST(StrayFiles, AreErrorsWhenNamed) {
  const testing::Scratch folder;
  const std::vector paths = {folder.write("cluster.yaml", testing::node_yaml()),
                             folder.write("mode.json", "\"local\"")};
  EXPECT_THAT(testing::refusal_of([&] { read_snapshot(paths); }), HasSubstr("mode.json: "));
}

TEST(StrayFiles, AreSkippedAmongUsage) {
  const testing::Scratch folder;
  folder.write("a.csv", "time,pod,cpu\n1700000000,web,1\n");
  folder.write("top.txt", "db 5m 1Mi\n");
  folder.write("mode.json", "\"local\"");
  const std::vector<UsageFile> given = {{folder.path()}};
  std::vector<std::string> warnings;
  EXPECT_EQ(read_usage_for({}, {}, given, warnings).size(), 3);
  EXPECT_THAT(warnings, ::testing::ElementsAre(HasSubstr("mode.json")));
  folder.write("b.json", R"({"data": {"resultType": "matrix", "result": [)");
  EXPECT_THAT(testing::refusal_of([&] { read_usage_for({}, {}, given, warnings); }), HasSubstr("b.json: "));
}

TEST(StrayFiles, AreSkippedAmongJobs) {
  const testing::Scratch folder;
  folder.write("a.yaml", "{name: train, cpu: 1}");
  folder.write("Chart.yaml", "apiVersion: v2\nname: shop\n");
  folder.write("values.yaml", "replicaCount: 2\nresources: {requests: {cpu: 1}}\n");
  std::vector<std::string> warnings;
  EXPECT_EQ(read_jobs(folder.path(), warnings).size(), 1);
  EXPECT_THAT(warnings, ::testing::ElementsAre(HasSubstr("Chart.yaml"), HasSubstr("values.yaml")));
  folder.write("b.yaml", "{name: encode, replicas: [}");
  EXPECT_THAT(testing::refusal_of([&] { read_jobs(folder.path(), warnings); }), HasSubstr("b.yaml: "));
}

TEST(WrongKindOfFile, IsNamedWithTheCommandToUse) {
  const std::string dump = "; dump the objects with -o json, as in: kubectl get nodes,pods";
  const NamedTexts cases = {
      {"Name:   n1\nRoles:  <none>\nLabels: a=b\n        c=d\n", "is the output of kubectl describe" + dump},
      {"$ kubectl describe pod\r\nName:   web\r\nNamespace: shop\r\nLabels: <none>\r\n",
       "kubectl describe" + dump},
      {"NAMESPACE  NAME  READY  STATUS  AGE\nshop  web  1/1  Running  2d\n",
       "is a table from kubectl get" + dump},
      {"NAME  CPU(cores)  MEMORY(bytes)\nweb  1m  1Mi\n", "kubectl top, which goes with --usage"},
      {"node/a\nnode/b\n", "kubectl get -o name" + dump},
      {"The connection to the server localhost:8080 was refused\n", "is a message from kubectl"},
      {tar_header("ustar"), "is a tar archive: unpack it with tar -xf"},
      {testing::gzipped(tar_header("ustar  ")), "is a tar archive"},
      {testing::gzipped(testing::gzipped("{}")), "gzip twice"},
      {"BZh11AY&SY...", "bunzip2"},
      {"7z\xbc\xaf\x27\x1c", "is a 7-Zip archive"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(testing::refusal_to_load(text), HasSubstr(message));
}

}  // namespace
}  // namespace stowage
