#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "formats/snapshot_reader.hpp"
#include "formats/yarn/document.hpp"
#include "tests/formats/kubernetes/dumps.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/formats/yarn/configuration.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::refusal_of;
using testing::scheduler_xml;
using Files = std::map<std::string, std::string>;

LoadedSnapshot read_one(const std::filesystem::path& path) { return read_snapshot({&path, 1}); }

LoadedSnapshot read(const Files& files) {
  const testing::Scratch folder;
  for (const auto& [name, text] : files) folder.write(name, text);
  return read_one(folder.path());
}

std::string node(std::string_view id, std::string_view state = "RUNNING", std::string_view more = "") {
  return fmt::format(
      R"({{"id": "{}", "state": "{}", "rack": "/r1", "usedMemoryMB": 1024, "availMemoryMB": 3072,
                          "usedVirtualCores": 3, "availableVirtualCores": -1 {}}})",
      id, state, more);
}

std::string nodes(const std::vector<std::string>& each = {node("a")}) {
  return fmt::format(R"({{"nodes": {{"node": [{}]}}}})", fmt::join(each, ","));
}

constexpr const char* scheduler = R"({"scheduler": {"schedulerInfo": {"type": "capacityScheduler", "queues":
  {"queue": [{"queueName": "idle", "resourcesUsed": {"memory": 0, "vCores": 0}},
             {"queueName": "users", "resourcesUsed": {"memory": 1024, "vCores": 3}, "queues": {"queue":
    {"queueName": "ann", "resources": {"resourceUsagesByPartition": [
      {"partitionName": "", "used": {"memory": 0, "vCores": 0}},
      {"partitionName": "x", "used": {"memory": 1024, "vCores": 3}}]}}}}]}}}})";

const Resources in_use{{"cpu", 3000}, {"memory", gibibyte}};

TEST(YarnNodes, BecomeNodesWithAPodForTheirContainers) {
  const LoadedSnapshot loaded =
      read({{"n.json", nodes({node("a:1", "RUNNING", R"(, "nodeLabels": ["x"])")})}});
  const Node expected{.name = "a:1",
                      .zone = "/r1",
                      .labels = {{std::string(partition_label), "x"}},
                      .allocatable = {{"cpu", 2000}, {"memory", 4 * gibibyte}}};
  EXPECT_EQ(loaded.snapshot.source, Snapshot::Source::yarn);
  EXPECT_THAT(loaded.snapshot.nodes, ElementsAre(expected));
  EXPECT_THAT(loaded.snapshot.pods,
              ElementsAre(Pod{.name = "containers on a:1", .node = "a:1", .requests = in_use}));
  EXPECT_EQ(loaded.partitions, PartitionSettings{std::string(partition_label)});
  EXPECT_EQ(loaded.queues, std::nullopt);
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("no input says by which queues")));
}

TEST(YarnNodes, TakeTheirTotalWithFurtherResources) {
  const std::string total = R"(, "totalResource": {"memory": 2048, "vCores": 8, "resourceInformations":
    {"resourceInformation": [{"name": "memory-mb", "units": "Mi", "value": 2048}, {"name": "fpga", "value": 0},
      {"name": "yarn.io/gpu", "units": "", "value": 2}, {"name": "licences", "units": "k", "value": "3"}]}})";
  EXPECT_EQ(
      read({{"n.json", nodes({node("a", "NEW", total)})}}).snapshot.nodes.at(0).allocatable,
      (Resources{{"cpu", 8000}, {"memory", 2 * gibibyte}, {"yarn.io/gpu", 2000}, {"licences", 3'000'000}}));
}

TEST(YarnNodes, AreReadyCordonedOrLeftOutByState) {
  std::vector<std::string> each;
  for (const char* state :
       {"NEW", "RUNNING", "DECOMMISSIONING", "UNHEALTHY", "LOST", "DECOMMISSIONED", "SHUTDOWN", "REBOOTED"}) {
    each.push_back(node(state, state));
  }
  std::vector<std::string> found;
  for (const Node& one : read({{"n.json", nodes(each)}}).snapshot.nodes)
    found.push_back(one.name + (one.ready ? " ready" : "") + (one.cordoned ? " cordoned" : ""));
  EXPECT_THAT(found, ElementsAre("DECOMMISSIONING ready cordoned", "LOST", "NEW ready", "RUNNING ready",
                                 "UNHEALTHY"));
}

TEST(YarnNodes, AreTheSameFromXmlAndFromStandardInput) {
  const Snapshot expected = read({{"n.json", "// Saved on Monday.\n" + nodes()}}).snapshot;
  EXPECT_TRUE(read({{"n.xml", R"(<nodes><node><id>a</id><state>RUNNING</state><rack>/r1</rack>
      <usedMemoryMB>1024</usedMemoryMB><availMemoryMB>3072</availMemoryMB><usedVirtualCores>3</usedVirtualCores>
      <availableVirtualCores>-1</availableVirtualCores></node></nodes>)"}})
                  .snapshot == expected);

  const testing::Scratch folder;
  const int saved = dup(STDIN_FILENO);
  const int file = open(folder.write("in", nodes()).c_str(), O_RDONLY);
  ASSERT_EQ(dup2(file, STDIN_FILENO), STDIN_FILENO);
  EXPECT_TRUE(read_one("-").snapshot == expected);
  dup2(saved, STDIN_FILENO);
  close(saved);
  close(file);
}

TEST(YarnInputs, GiveTheNonExclusiveLabels) {
  for (
      const char* labels : {
          R"({"nodeLabelInfo": [{"name": "x", "exclusivity": "false"}, {"name": "y", "exclusivity": "true"}]})",
          R"({"nodeLabelsInfo": {"nodeLabelInfo": {"name": "x", "exclusivity": false}}})",
      }) {
    EXPECT_THAT(read({{"n.json", nodes()}, {"l.json", labels}}).partitions.value().non_exclusive,
                ElementsAre("x"));
  }
}

TEST(YarnInputs, GiveTheUseOfLeafQueues) {
  Files files{{"n.json", nodes()}, {"s.json", scheduler}};
  EXPECT_THAT(read(files).snapshot.queue_use, ElementsAre(QueueUse{"root.users.ann", "x", in_use}));
  EXPECT_THAT(read(files).warnings, ::testing::IsEmpty());
  files["c.xml"] = scheduler_xml({{"queues", "idle,users"}});
  EXPECT_THAT(read(files).snapshot.queue_use, ElementsAre(QueueUse{"root.users", "x", in_use}));
  EXPECT_THAT(read(files).warnings, ElementsAre(HasSubstr("lacks root.users.ann")));
}

TEST(YarnInputs, GiveQueuesToOtherClusters) {
  for (Files files : {Files{{"k.yaml", testing::node_yaml()}}, Files{{"nodes.csv", "node,cpu\na,4\n"}}}) {
    files.insert({{"c.xml", scheduler_xml({{"queues", "q"}})},
                  {"core-site.xml", "<configuration/>"},
                  {"pom.xml", "<project/>"},
                  {"s.json", scheduler}});
    const LoadedSnapshot loaded = read(files);
    EXPECT_EQ(loaded.queues.value().at(0).name, "q");
    EXPECT_EQ(loaded.partitions, std::nullopt);
    EXPECT_THAT(loaded.warnings, Contains(AllOf(HasSubstr("core-site.xml"), HasSubstr("pom.xml"))));
    EXPECT_THAT(loaded.warnings, Contains(HasSubstr("s.json: it applies only to YARN's nodes")));
  }
}

TEST(YarnInputs, PreferTheReplyToTheFile) {
  const std::string reply = scheduler_xml(
      {{"queues", "live"}}, R"(<property name="yarn.webservice.mutation-api.version" value="1"/>)");
  for (const char* name : {"a.xml", "z.xml"}) {
    const auto loaded =
        read({{"n.json", nodes()}, {"c.xml", scheduler_xml({{"queues", "old"}})}, {name, reply}});
    EXPECT_EQ(loaded.queues.value().at(0).name, "live");
    EXPECT_THAT(loaded.warnings, Contains(HasSubstr("c.xml: the queues come from")));
  }
}

TEST(YarnInputs, NameTheFileOfAMistake) {
  const std::string queues = scheduler_xml({{"queues", "q"}});
  const std::vector<std::pair<Files, std::string>> cases = {
      {{{"n.json", nodes({node("a", "RUNNING", R"(, "nodeLabels": ["x", "y"])")})}},
       R"(n.json: node[0].nodeLabels[1]: "y" is a second label)"},
      {{{"n.json", nodes({node("a", "ASLEEP")})}}, R"(node[0].state: "ASLEEP" is not known)"},
      {{{"n.json", nodes({node("a"), node("a")})}}, R"("a" is given twice)"},
      {{{"n.json", nodes({R"({"id": "a", "state": "NEW"})"})}}, R"(has no "usedVirtualCores")"},
      {{{"n.json", nodes({node("a", "NEW", R"(, "totalResource": {"memory": -1, "vCores": 1})")})}},
       "total of memory that is negative"},
      {{{"n.json", nodes({node("a", "NEW", R"(, "totalResource": {"memory": "1G", "vCores": 1})")})}},
       "is not a whole number"},
      {{{"n.json", R"({"nodes": {}})"}}, "lists no node"},
      {{{"n.json", nodes().substr(0, 60)}}, "n.json: is not valid JSON"},
      {{{"n.json", R"({"RemoteException": {"message": "Denied"}})"}}, "Denied"},
      {{{"s.json", R"({"scheduler": {"schedulerInfo": {"type": "fairScheduler"}}})"}}, "CapacityScheduler"},
      {{{"m.json", nodes()}, {"n.json", nodes()}}, "n.json: is a second list of nodes"},
      {{{"b.xml", queues}, {"c.xml", queues}, {"n.json", nodes()}}, "c.xml: is a second file of queues"},
      {{{"capacity-scheduler.xml", ""}, {"n.json", nodes()}}, "capacity-scheduler.xml: is empty"},
      {{{"c.xml", queues}}, "add the reply of /ws/v1/cluster/nodes"},
      {{{"n.json", nodes()}, {"k.yaml", testing::node_yaml()}}, "cannot be merged"},
      {{{"n.json", nodes()}, {"nodes.csv", "node,cpu\na,4\n"}}, "cannot be merged"},
  };
  for (const auto& each : cases) EXPECT_THAT(refusal_of([&] { read(each.first); }), HasSubstr(each.second));
}

/// Compares with the shares that the ResourceManager reports, and returns how many queues there are.
int expect_shares_of(const JsonField& reported, const std::vector<Queue>& queues) {
  int count = 0;
  for (const JsonField& list : each_under(reported, "queues")) {
    for (const JsonField& child : each_under(list, "queue")) {
      const std::string name = required_under(child, "queueName").text();
      const Queue& queue = queues.at(std::ranges::find(queues, name, &Queue::name) - queues.begin());
      const auto shares = each_under(required_under(child, "capacities"), "queueCapacitiesByPartition");
      EXPECT_EQ(queue.partitions.size(), shares.size()) << name;  // "*" on one side, "" on the other.
      for (const JsonField& theirs : shares) {
        const std::string label = required_under(theirs, "partitionName").text();
        const QueueShare& ours = label.empty() ? queue.share : queue.partitions.at(label);
        EXPECT_NEAR(100 * ours.capacity.value(), std::stod(required_under(theirs, "capacity").text()), 1e-4);
        EXPECT_NEAR(100 * ours.maximum, std::stod(required_under(theirs, "maxCapacity").text()), 1e-4);
      }
      count += 1 + expect_shares_of(child, queue.queues);
    }
  }
  return count;
}

TEST(YarnInputs, AgreeWithARealResourceManager) {
  SKIP_WITHOUT_SHARED();
  const LoadedSnapshot loaded = read_one(testing::shared_path("data/yarn"));
  EXPECT_EQ(loaded.snapshot.nodes.size(), 3U);
  EXPECT_EQ(loaded.snapshot.nodes.at(0).allocatable, (Resources{{"cpu", 8000}, {"memory", 32 * gibibyte}}));
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("capacity-scheduler-default.xml"),
                                           HasSubstr("auto-created queues (root.marketing.test.")));
  Source source(testing::shared_path("data/yarn/scheduler.json"));
  const YarnDocument reply = read_yarn_document(source).value();
  EXPECT_EQ(expect_shares_of(required_under(reply.root(), "schedulerInfo"), loaded.queues.value()), 11);
}

}  // namespace
}  // namespace stowage
