#include "formats/csv/cluster_reader.hpp"

#include <gmock/gmock.h>

#include "tests/formats/csv/reading.hpp"
#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

using testing::CsvCluster;
using ::testing::ElementsAre;
using testing::Files;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::refusal_of;

TEST_F(CsvCluster, KeepsQueueAndPartitionAsLabels) {
  for (const std::string title : {"partition", "Label", "node_label"}) {
    const Snapshot snapshot = read({{"pods.csv", "pod,cpu,queue," + title + "\np,1,root.ml,arm\nq,1,,-\n"}});
    EXPECT_EQ(snapshot.pods[0].labels, (Labels{{"stowage/queue", "root.ml"}, {"stowage/partition", "arm"}}));
    EXPECT_THAT(snapshot.pods[1].labels, IsEmpty());
  }
}

TEST_F(CsvCluster, ReadsEveryColumn) {
  const Snapshot snapshot =
      read({{"nodes.csv",
             "node,cluster,zone,pool,price,labels,taints,cpu,memory_gib,gpu,pods\n"
             "b,east,NA,big,0.5,disk=ssd,team=ml:NoSchedule,8,32,1,10\n"
             "a,,,,0.25,zone=z2,,4,16,,10\n"},
            {"pods.csv",
             "pod,workload,node,selector,tolerations,movable,priority,cpu,memory\n"
             "web-1,web,B,\"zone=NA,pool=big,cluster=east\",team,no,5,500m,1Gi\n"
             "solo,,-,,,,,1,0\n"},
            {"forecast.csv", "workload,resource,am,pm\nweb,cpu,0.25,750m\nweb-1,memory_mib,1,2\n"},
            {"colocation.csv", "workload,other,max_per_node\nweb,solo,2\nweb,solo,1\nsolo,web,0\n"},
            {"usage-cpu.csv", ""}});

  Snapshot expected{.source = Snapshot::Source::csv};
  expected.nodes = {
      {.name = "a",
       .zone = "z2",
       .labels = {{"zone", "z2"}},
       .allocatable = {{"cpu", 4000}, {"memory", 16 * gibibyte}, {"pods", 10'000}},
       .price = 0.25},
      {.name = "b",
       .cluster = "east",
       .zone = "NA",
       .pool = "big",
       .labels = {{"cluster", "east"}, {"disk", "ssd"}, {"pool", "big"}, {"zone", "NA"}},
       .taints = {{"team", "ml"}},
       .allocatable = {{"cpu", 8000}, {"memory", 32 * gibibyte}, {"gpu", 1000}, {"pods", 10'000}},
       .price = 0.5}};
  const auto in = Requirement::Operator::in;
  expected.pods = {{.name = "solo",
                    .workload = "solo",
                    .controller = Controller::other,
                    .requests = {{"cpu", 1000}, {"pods", 1000}}},
                   {.name = "web-1",
                    .node = "b",
                    .workload = "web",
                    .controller = Controller::other,
                    .requests = {{"cpu", 500}, {"memory", gibibyte}, {"pods", 1000}},
                    .constraints = {.node_selector = {{{"zone", in, {"NA"}},
                                                       {"pool", in, {"big"}},
                                                       {"cluster", in, {"east"}}}},
                                    .tolerations = {{"team"}}},
                    .priority = 5,
                    .opted_out = true}};
  expected.colocations = {{"solo", "web", 0}, {"web", "solo", 1}};
  expected.forecast = {.periods = 2,
                       .workloads = {{"web", {{"cpu", {250, 750}}}}},
                       .pods = {{"web-1", {{"memory", {1 << 20, 2 << 20}}}}}};
  EXPECT_EQ(snapshot.nodes, expected.nodes);
  EXPECT_EQ(snapshot.pods, expected.pods);
  EXPECT_EQ(snapshot, expected);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(CsvCluster, TenTenthsOfAGibibyteFitOne) {
  const Snapshot snapshot = read({{"pods.csv", "pod,memory_gib\np,0.1\n"}});
  EXPECT_LE(10 * snapshot.pods[0].requests.at("memory"), snapshot.nodes[0].allocatable.at("memory"));
}

TEST_F(CsvCluster, KnowsTablesByTheirHeadersAndMergesThem) {
  const Snapshot snapshot = read_csv_cluster(write({{"1.csv", "Workload;Other;Max per node\nw;w;1\n"},
                                                    {"2.csv", "workload,resource,1\nw,cpu,1\n"},
                                                    {"3.csv", "VM,Workload,Host,vCPUs\np,w,b,1\n"},
                                                    {"4.csv", "Host,Cores\nb,2\n"},
                                                    {"5.csv", "node,cpu\na,2\n"},
                                                    {"6.csv", "node,price\na,2\n"}}),
                                             warnings);
  EXPECT_EQ(snapshot.nodes.size(), 2);
  EXPECT_EQ(snapshot.pods.at(0).node, "b");
  EXPECT_EQ(snapshot.colocations.size(), 1);
  EXPECT_EQ(snapshot.forecast.workloads.size(), 1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("6.csv: ignored")));
}

TEST_F(CsvCluster, WarnsOfWhatItPassesOver) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"nodes.csv", "node,cpu,owner\na,4,ops\n",
       R"(column "owner", which holds text such as "ops" on line 2)"},
      {"nodes.csv", "node,cpu,rack\na,4,7\n", R"("rack" is read as a resource, but no pod uses it)"},
      {"nodes.csv", "node,cpu\na,4\nb,2\nTotal,6\n", "ignored line 4, a row of totals"},
      {"nodes.csv", "node,cpu,price\na,4,1\nb,2,\n", R"(no price, where others have one: "b")"},
      {"pods.csv", "pod,cpu,age\np,1,30\n", R"(ignored the column "age")"},
      {"pods.csv", "pod,cpu\np,\n", R"(which request none: "p")"},
      {"pods.csv", "pod,workload,node\np,web,a\nExported on Monday\n",
       R"(which request none: "Exported on Monday")"},
      {"pods.csv", "pod,workload\np,web\nq,WEB\n", R"(differ only in letter case or a final period: "WEB")"},
      {"pods.csv", "pod,node,selector\np,a,disk=sdd\n", "selector matches no node"},
      {"forecast.csv", "workload,resource,1\nwbe,cpu,1\n", R"(no workload or pod of the cluster: "wbe")"},
      {"forecast.csv", "workload,resource,replicas,1,2\nweb,cpu,3,1,1\n", R"(like the periods: "replicas")"},
      {"colocation.csv", "workload,other,max_per_node\nweb,db,1\n", R"(no workload of the cluster: "db")"},
  };
  for (const auto& [file, text, warning] : cases) {
    read({{file, text}});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(warning))) << text;
  }
}

TEST_F(CsvCluster, RefusesWhatItWouldMisread) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"nodes.csv", "node,cpu,memory\na,4,16\n", R"(nodes.csv: line 2: memory: "16" has no unit)"},
      {"nodes.csv", "node,cpu,memroy_gib\na,4,16\n",
       R"("memroy_gib" is not a known column; did you mean "memory_gib")"},
      {"nodes.csv", "node,cpu,memory_gigs\na,4,16\n", R"(did you mean "memory_gib")"},
      {"nodes.csv", "node,cup\na,4\n", R"(did you mean "cpu")"},
      {"nodes.csv", "node,cpu,pirce\na,4,1\n", R"(did you mean "price")"},
      {"nodes.csv", "node,cpu,cpu_milli\na,4,1\n", "gives cpu again"},
      {"nodes.csv", "node,cpu,fpga\na,4,1\nb,4,l\n", R"(line 3: fpga: "l" is not a number)"},
      {"nodes.csv", "node,cpu\na,4\na,2\n", R"(line 3: node: "a" is already on line 2)"},
      {"nodes.csv", "node,cpu\na,\n", R"("a" has no cpu)"},
      {"nodes.csv", "node,zone\na,z\n", "has no column for a resource"},
      {"nodes.csv", "node,cpu,zone,labels\na,4,x,zone=y\n", "disagrees with the row's zone"},
      {"pods.csv", "pod,wrokload\np,w\n", R"(did you mean "workload")"},
      {"pods.csv", "pod,nodes\np,a\n", R"(did you mean "node")"},
      {"pods.csv", "pod,node\np,z\n", R"("z" is not among the nodes)"},
      {"pods.csv", "pod,gpu\np,1\n", R"("gpu" is no resource of the nodes)"},
      {"pods.csv", "pod,movable\np,maybe\n", "is neither true nor false"},
      {"pods.csv", "pod,workload\nw,\np,w\n", "is the name of other pods' workload"},
      {"forecast.csv", "workload,resource,1,2\nweb,cpu,1,\n", "line 2: 2: is empty"},
      {"forecast.csv", "workload,resource,1\nweb,memory,1\n", "has no unit"},
      {"forecast.csv", "workload,resource,1\nweb,memry,1\n", R"(did you mean "memory")"},
      {"forecast.csv", "workload,resource,1\nweb,cpu,1\nweb,cpu_milli,1\n", "has a forecast of cpu already"},
      {"forecast.csv", "workload,resource\n", "has 0 columns for periods"},
      {"colocation.csv", "workload,other,max_per_node\nweb,web,1.5\n", "is not a whole number"},
      {"colocation.csv", "workload,other,max_per_node\nweb,web,0\n", "for one replica a node, write 1"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { read({{each[0], each[1]}}); }), HasSubstr(each[2])) << each[1];
  }
  EXPECT_THAT(refusal_of([&] { read_csv_cluster(write({{"pods.csv", "pod\n"}}), warnings); }),
              HasSubstr("no table of nodes"));
}

TEST_F(CsvCluster, AddsForecastsToKubernetesObjects) {
  Snapshot snapshot;
  snapshot.nodes = {{.name = "a", .allocatable = {{"cpu", 1}, {"ephemeral-storage", 1}}}};
  snapshot.pods = {{.name = "shop/db-0", .space = "shop", .workload = "shop/StatefulSet/db"},
                   {.name = "shop/web-5d9-x",
                    .space = "shop",
                    .workload = "shop/ReplicaSet/web-5d9",
                    .labels = {{"pod-template-hash", "5d9"}}}};
  add_csv_tables(
      snapshot,
      write({{"forecast.csv", "workload,resource,1\nshop/Deployment/web,cpu,2\nshop/db,storage_gib,1\n"}}),
      warnings);
  EXPECT_EQ(snapshot.forecast.workloads.at("shop/ReplicaSet/web-5d9").at("cpu").at(0), 2000);
  EXPECT_EQ(snapshot.forecast.workloads.at("shop/StatefulSet/db").at("ephemeral-storage").at(0), gibibyte);
  EXPECT_THAT(refusal_of([&] {
                add_csv_tables(snapshot, write({{"more.csv", "pod,resource,1,2\nshop/db-0,cpu,1,1\n"}}),
                               warnings);
              }),
              HasSubstr("has 2 periods, but the forecast before it has 1"));
  EXPECT_THAT(refusal_of([&] { add_csv_tables(snapshot, write({{"pods.csv", "pod\n"}}), warnings); }),
              HasSubstr("cannot be merged with Kubernetes objects"));
}

TEST_F(CsvCluster, LoadsThePublicDataSets) {
  SKIP_WITHOUT_SHARED();
  const auto load = [&](std::string_view folder) {
    const std::vector<std::filesystem::path> files(
        std::filesystem::directory_iterator(testing::shared_path(folder)), {});
    return read_csv_cluster(files, warnings);
  };
  const Snapshot tianchi = load("data/tianchi");
  EXPECT_EQ(tianchi.nodes.size(), 6000);
  EXPECT_EQ(tianchi.pods.size(), 68'224);
  EXPECT_EQ(std::ranges::count_if(tianchi.pods, &Pod::pending), 6970);
  EXPECT_EQ(tianchi.colocations.size(), 33'416);
  EXPECT_EQ(tianchi.forecast.periods, 98);
  EXPECT_EQ(load("data/bitbrains").pods.size(), 500);
  EXPECT_THAT(warnings, IsEmpty());
}

}  // namespace
}  // namespace stowage
