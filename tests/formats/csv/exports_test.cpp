#include <gmock/gmock.h>

#include "tests/formats/csv/reading.hpp"
#include "tests/formats/refusal.hpp"

// Tables as hypervisors, spreadsheets and other systems export them.

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Exports = testing::CsvCluster;

constexpr Amount one_gib = Amount{1} << 30;

std::vector<std::string> nodes_open_to(const Snapshot& snapshot, std::string_view pod) {
  const Selector& selector = snapshot.pods.at(snapshot.find_pod(pod).value()).constraints.node_selector;
  std::vector<std::string> names;
  for (const Node& node : snapshot.nodes) {
    if (selector.matches(node.labels)) names.push_back(node.name);
  }
  return names;
}

TEST_F(Exports, OfProxmoxGiveSizesAndNotUsage) {
  const std::string nodes =
      "node,cpu,maxcpu,mem,maxmem,disk,maxdisk,uptime,cgroup-mode\n"
      "pve1,0.036,8,51539607552,68719476736,5,107374182400,900,2\n";
  for (const std::string cores : {"maxcpu", "cpus"}) {
    const Snapshot snapshot =
        read({{"nodes.csv", nodes},
              {"pods.csv", "vmid,name,node,cpu," + cores +
                               ",memory_bytes,maxmem,disk,maxdisk,uptime,netin,diskread\n"
                               "100,v1,pve1,0.02,2,1073741824,4294967296,0,34359738368,800,7,9\n"}});
    EXPECT_EQ(snapshot.nodes[0].allocatable,
              (Resources{{"cpu", 8000}, {"memory", 64 * one_gib}, {"storage", 100 * one_gib}}));
    EXPECT_EQ(snapshot.pods[0].requests,
              (Resources{{"cpu", 2000}, {"memory", 4 * one_gib}, {"storage", 32 * one_gib}}));
    EXPECT_THAT(warnings, Contains(HasSubstr(R"("cpu", which is usage)")));
    EXPECT_THAT(warnings, Contains(HasSubstr(R"(not sizes: "uptime", "cgroup-mode")")));
  }
}

TEST_F(Exports, NeverTurnAMeasurementIntoALimit) {
  for (const std::string title :
       {"CPU %", "CPU usage %", "MemoryUsageGB", "vCPUs Used", "Free disk (GB)", "Object ID"}) {
    const Snapshot snapshot = read({{"nodes.csv", "node,cores,Max memory," + title + "\na,8,1 GiB,35\n"},
                                    {"pods.csv", "pod,cores,memory_gib," + title + "\np,1,1,60\n"}});
    EXPECT_EQ(snapshot.nodes[0].allocatable, (Resources{{"cpu", 8000}, {"memory", one_gib}})) << title;
    EXPECT_EQ(snapshot.pods[0].requests, (Resources{{"cpu", 1000}, {"memory", one_gib}})) << title;
  }
  EXPECT_THAT(testing::refusal_of([&] { read({{"nodes.csv", "node,CPU %,memory_gib\na,35,8\n"}}); }),
              HasSubstr(R"("CPU %" is a measurement, not a size; add a column "cpu")"));
}

TEST_F(Exports, KeepAVmInTheClusterThatItsRowNames) {
  const Snapshot snapshot =
      read({{"nodes.csv", "Host,Cluster,Cores\na,Prod 1,8\nb,Prod 1,8\nc,Test,8\nd,,8\n"},
            {"pods.csv",
             "VM,CPUs,Cluster,Host\nrunning,1,PROD 1,a\npending,1,test,\nfree,1,,a\n"
             "stale,1,Test,b\n"}});
  EXPECT_THAT(nodes_open_to(snapshot, "running"), ElementsAre("a", "b"));
  EXPECT_THAT(nodes_open_to(snapshot, "pending"), ElementsAre("c"));
  EXPECT_THAT(nodes_open_to(snapshot, "free"), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(nodes_open_to(snapshot, "stale"), IsEmpty());
  EXPECT_THAT(warnings, Contains(R"(pods whose cluster is not their node's: "stale")"));
}

TEST_F(Exports, TellAHostsClusterByItsVms) {
  const Snapshot snapshot = read({{"nodes.csv", "Host,Cores\na,8\nb,8\nc,8\nd,8\n"},
                                  {"pods.csv", "VM,CPUs,Cluster Name,VMHost\nv,1,x,a\nw,1,x,b\nz,1,y,c\n"}});
  EXPECT_THAT(nodes_open_to(snapshot, "v"), ElementsAre("a", "b"));
  EXPECT_THAT(warnings, ElementsAre(R"(nodes with no cluster, which take no pod that names one: "d")"));
}

TEST_F(Exports, KeepClustersOfOneNameInTwoDatacentersApart) {
  const Snapshot snapshot = read({{"nodes.csv", "Host,Datacenter,Cluster,Cores\na,east,c1,8\nb,west,c1,8\n"},
                                  {"pods.csv", "VM,CPUs,Datacenter,Cluster,Host\nv,1,east,c1,a\n"}});
  EXPECT_THAT(nodes_open_to(snapshot, "v"), ElementsAre("a"));
}

TEST_F(Exports, MayMixUnicodeForms) {
  const std::string one = "caf\u00e9";
  const std::string two = "cafe\u0301";
  const auto with = [&](const std::string& x, const std::string& y) {
    return read({{"nodes.csv", "node,cpu,zone,cluster,labels,taints," + x + "\n" + two + ",4," + x + "," + x +
                                   ",k=" + x + "," + x + ":NoSchedule,1\nb,4," + y + "," + y + ",,,1\n"},
                 {"pods.csv", "pod,workload,node,cpu,cluster,selector,tolerations,queue," + y + "\n" + two +
                                  "-1," + x + "," + x + ",1," + y + ",k=" + y + "," + y + "," + y + ",1\nq," +
                                  y + "," + y + ",1\n"},
                 {"colocation.csv", "workload,other,max_per_node\n" + x + "," + y + ",1\n"},
                 {"forecast.csv",
                  "workload,resource,1\n" + y + ",cpu,1\n" + x + "-1,cpu,2\nnode:" + x + ",cpu,3\n"}});
  };
  const Snapshot mixed = with(one, two);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_TRUE(mixed == with(one, one));
  EXPECT_TRUE(mixed == with(two, two));
  EXPECT_EQ(mixed.pods[0].workload, mixed.pods[1].workload);
  EXPECT_EQ(mixed.pods[0].name, two + "-1");
  EXPECT_EQ(mixed.pods[0].node, two);
  EXPECT_THAT(testing::refusal_of([&] { read({{"pods.csv", "pod\n" + one + "\n" + two + "\n"}}); }),
              HasSubstr("is already on line 2"));
  read({{"pods.csv", "pod,workload\np,CAF\u00c9\nq," + two + "\n"}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("differ only in letter case")));
}

TEST_F(Exports, HaveManyWordsForNoValue) {
  const auto with = [&](const std::string& word) {
    return read(
        {{"nodes.csv", "node,cpu,gpu,price,zone\na,4," + word + "," + word + "," + word + "\nb,4,1,1,z\n"},
         {"pods.csv", "pod,cpu,workload,priority,gpu\np,1," + word + "," + word + "," + word + "\n"}});
  };
  for (const char* word : {"unavailable", "Not Available", "NaN", "<NA>", "(null)", "<nil>", "\\N",
                           "<unknown>", "No data", "undefined", "(blank)", "[N/A]"}) {
    EXPECT_TRUE(with(word) == with("")) << word;
  }
  EXPECT_TRUE(read({{"pods.csv", "pod,movable\np,unknown\n"}}).pods[0].opted_out);
  for (const std::string word : {"NaN", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!"}) {
    EXPECT_THAT(testing::refusal_of([&] { read({{"pods.csv", "pod,cpu\np," + word}}); }),
                HasSubstr("is not a number"));
  }
}

TEST_F(Exports, MayHaveRowsOfTotalsInEveryTable) {
  const testing::Files clean = {{"nodes.csv", "node,zone,cpu\na,east,4\nb,east,2\n"},
                                {"forecast.csv", "workload,resource,1\nweb,cpu,1\n"},
                                {"colocation.csv", "workload,other,max_per_node\nweb,web,1\n"}};
  const Snapshot expected = read(clean);
  for (const auto& [file, row] :
       std::vector<std::pair<std::string, std::string>>{{"nodes.csv", "Grand Total,,6"},
                                                        {"nodes.csv", ",east Total,6"},
                                                        {"nodes.csv", "Average,,3"},
                                                        {"nodes.csv", "Summe,,6"},
                                                        {"forecast.csv", "Total,,1"},
                                                        {"colocation.csv", "Total:,,1"}}) {
    testing::Files files = clean;
    files[file] += row;
    EXPECT_TRUE(read(files) == expected) << row;
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("a row of totals"))) << row;
  }
  EXPECT_EQ(read({{"nodes.csv", "node,cpu\na,4\nmax,4\nsum,9\n"}}).nodes.size(), 3);
}

}  // namespace
}  // namespace stowage
