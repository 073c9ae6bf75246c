#include "formats/snapshot_reader.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/formats/input/encodings.hpp"
#include "tests/formats/kubernetes/dumps.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::HasSubstr;
using testing::node_yaml;
using testing::pod_yaml;
using testing::Scratch;

LoadedSnapshot read_all(const std::vector<fs::path>& paths) { return read_snapshot(paths); }

TEST(SnapshotReader, ReadsNestedFoldersAmongOtherFiles) {
  const Scratch folder;
  const fs::path nodes = folder.write("nodes.YAML", node_yaml());
  const fs::path pods = folder.write("shop/pods.yml.gz", testing::gzipped(pod_yaml()));
  folder.write("shop/budgets.json", R"({"kind": "PodDisruptionBudgetList", "items": []})");
  folder.write("shop/events.json", R"({"kind": "EventList", "items": [{"metadata": {"name": "a"}}]})");
  folder.write("shop/web/logs.txt", "{ not JSON");
  folder.write("shop/._pods.json", "not JSON");
  fs::create_directory_symlink(folder.path(), folder.path() / "shop/loop");
  const Snapshot expected = testing::load(node_yaml() + pod_yaml()).snapshot;

  const LoadedSnapshot loaded = read_all({folder.path(), nodes});
  EXPECT_TRUE(loaded.snapshot == expected);
  EXPECT_THAT(loaded.warnings, ::testing::IsEmpty());
  EXPECT_TRUE(read_all({pods, nodes}).snapshot == expected);

  folder.write("settings.yaml", "seed: 1\n");
  folder.write("pods.bak", pod_yaml("name: old"));
  const LoadedSnapshot with_strays = read_all({folder.path()});
  EXPECT_TRUE(with_strays.snapshot == expected);
  EXPECT_THAT(with_strays.warnings, Contains(AllOf(HasSubstr("pods.bak"), HasSubstr("settings.yaml"))));
}

TEST(SnapshotReader, OneBadFileFailsTheFolder) {
  for (const char* text : {"", "{\"items\": [", "Error from server (Forbidden): no"}) {
    const Scratch folder;
    folder.write("nodes.yaml", node_yaml());
    folder.write("pdb.json", text);
    EXPECT_THAT(testing::refusal_of([&] { read_all({folder.path()}); }), HasSubstr("pdb.json: ")) << text;
  }
}

TEST(SnapshotReader, ReadsStandardInput) {
  const Scratch folder;
  const int saved = dup(STDIN_FILENO);
  const int file = open(folder.write("in", testing::gzipped(node_yaml())).c_str(), O_RDONLY);
  ASSERT_EQ(dup2(file, STDIN_FILENO), STDIN_FILENO);
  const LoadedSnapshot loaded = read_all({"-", folder.write("pods.yaml", pod_yaml())});
  dup2(saved, STDIN_FILENO);
  close(saved);
  close(file);
  EXPECT_EQ(loaded.snapshot.pods.at(0).node, "n1");
}

TEST(SnapshotReader, ReadsACsvCluster) {
  const Scratch folder;
  folder.write("nodes.csv", "node,cpu\na,4\n");
  folder.write("pods.tsv.gz", testing::gzipped("pod\tcpu\tnode\np\t1\ta\n"));
  const Snapshot snapshot = read_all({folder.path()}).snapshot;
  EXPECT_EQ(snapshot.source, Snapshot::Source::csv);
  EXPECT_EQ(snapshot.pods.at(0).node, "a");
}

TEST(SnapshotReader, TakesAForecastButNoCsvNodesBesideKubernetesObjects) {
  const Scratch folder;
  folder.write("dump.yaml",
               node_yaml() + pod_yaml("ownerReferences: [{controller: true, kind: Job, name: j}]"));
  folder.write("forecast.csv", "workload,resource,0,1\nshop/Job/j,cpu,1,2\n");
  EXPECT_EQ(read_all({folder.path()}).snapshot.forecast.periods, 2);
  folder.write("nodes.csv", "node,cpu\na,4\n");
  EXPECT_THAT(testing::refusal_of([&] { read_all({folder.path()}); }), HasSubstr("cannot be merged"));
}

}  // namespace
}  // namespace stowage
