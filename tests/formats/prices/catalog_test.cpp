#include <gmock/gmock.h>

#include "tests/formats/prices/shopping.hpp"
#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

using ::testing::Contains;
using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::one_mib;
using ::testing::Optional;
using testing::Shopping;
using testing::typed_node;

const std::string short_header = "instance_type,price,cpu,memory_gib\nm5.large,0.096,2,8\n";

std::string refusal_of_catalog(const std::string& text,
                               const Snapshot& snapshot = {.nodes = {typed_node("a", "m5.large")}}) {
  return testing::refusal_of([&] { Shopping(text, snapshot); });
}

TEST(Catalog, ReadsOurColumns) {
  const Shopping read(
      "instance_type,price,spot_price,cpu,memory_mib,gpu,gpu_model,arch,pods,allocatable_cpu_milli,"
      "allocatable_memory_mib,zones\n"
      "m5.large,0.096,,2,8192,0,,amd64,29,1930,6900,\n"
      "g5g.xlarge,0.42,0.12,4,8192,1,t4g,arm64,58,3920,6525,b a\n",
      {.nodes = {typed_node("a", "m5.large", "a")}});
  EXPECT_THAT(read.names(), ElementsAre("g5g.xlarge", "m5.large"));
  EXPECT_EQ(read.type("g5g.xlarge"),
            (InstanceType{"g5g.xlarge",
                          0.42,
                          0.12,
                          {{"cpu", 4000}, {"memory", 8 * gibibyte}},
                          {{"cpu", 3920}, {"memory", 6525 * one_mib}, {"pods", 58'000}, {"gpu", 1000}},
                          "arm64",
                          "t4g",
                          {"a", "b"}}));
  EXPECT_EQ(read.type("m5.large").allocatable.at("memory"), 6900 * one_mib);
  EXPECT_THAT(read.warnings, ElementsAre());
}

TEST(Catalog, IsTheSameHoweverItWasSaved) {
  const InstanceType plain = Shopping(short_header).type("m5.large");
  EXPECT_EQ(plain.price, 0.096);
  for (const char* text :
       {"Types\r\n\r\nInstance Type;Price per hour;vCPUs;Memory (GiB)\r\nM5.Large;0,096 "
        "\u20ac;2;8\r\nTotal;0,096;2;8\r\n",
        "name\tcores\tvcpu\tram\tcost\nm5.large\t1\t2.0\t8 GiB\t$0.096/h\nm5.large\t1\t2\t8192Mi\t0.096\n"})
    EXPECT_EQ(Shopping(text).snapshot.catalog, std::vector{plain}) << text;
}

TEST(Catalog, ConvertsAPriceOnlyWhereTheFileGivesItsPeriod) {
  const auto price = [](const std::string& column, const std::string& cell) {
    return Shopping("type,cpu,memory_gib," + column + "\nm5.large,2,8," + cell).type("m5.large").price;
  };
  EXPECT_EQ(price("price", "73"), 73);
  EXPECT_THAT(price("price", "$73 monthly"), Optional(DoubleEq(0.1)));
  EXPECT_THAT(price("Price per month", "73"), Optional(DoubleEq(0.1)));
  EXPECT_THAT(price("Price per month", "73/month"), Optional(DoubleEq(0.1)));
}

TEST(Catalog, ReadsTheExportOfEc2InstancesInfo) {
  const Shopping read(
      "Name,API Name,Instance Memory,vCPUs,GPUs,GPU model,GPU memory,On Demand,Linux Reserved cost,Linux "
      "Spot "
      "Minimum cost,Windows On Demand cost\n"
      "M5 Large,m5.large,8.0 GiB,2 vCPUs,0,None,0 GiB,$0.0960 hourly,$0.06 hourly,$0.0350 hourly,$0.188 "
      "hourly\n"
      "T4G Small,t4g.small,2 GiB,2 vCPUs for a 4h 48m burst,0,None,0 GiB,$0.0168 "
      "hourly,unavailable,unavailable,unavailable\n"
      "G4DN,g4dn.xlarge,16 GiB,4 vCPUs,1,NVIDIA T4 Tensor Core,16 GiB,$0.526 "
      "hourly,unavailable,unavailable,unavailable\n"
      "INF1,inf1.xlarge,8 GiB,4 vCPUs,1,AWS Inferentia,0 GiB,$0.228 "
      "hourly,unavailable,unavailable,unavailable\n"
      "MAC,mac2.metal,16 GiB,8 vCPUs,0,None,0 GiB,$0.65 hourly,unavailable,unavailable,unavailable\n"
      "P5,p5.48xlarge,\"2,048.0 GiB\",192 vCPUs,8,NVIDIA H100,640 GiB,unavailable,$9 "
      "hourly,unavailable,unavailable\n");
  EXPECT_THAT(read.names(), ElementsAre("g4dn.xlarge", "inf1.xlarge", "m5.large", "t4g.small"));
  EXPECT_EQ(read.type("m5.large").price, 0.096);
  EXPECT_EQ(read.type("m5.large").spot_price, 0.035);
  EXPECT_EQ(read.type("t4g.small").capacity, (Resources{{"cpu", 2000}, {"memory", 2 * gibibyte}}));
  EXPECT_EQ(read.type("t4g.small").architecture, "arm64");
  EXPECT_EQ(read.type("g4dn.xlarge").gpu_model, "t4");
  EXPECT_EQ(amount_of(read.type("g4dn.xlarge").allocatable, "gpu"), 1000);
  EXPECT_EQ(amount_of(read.type("inf1.xlarge").allocatable, "gpu"), 0);
  EXPECT_EQ(amount_of(read.type("inf1.xlarge").allocatable, "aws.amazon.com/neuron"), 1000);
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("1 for macOS (mac2.metal); 1 with no price (p5.48xlarge)"),
                                         HasSubstr("3 of 4 types")));
}

TEST(Catalog, GivesThatSitesAzureTypesTheirFullNames) {
  const Shopping read(
      "Name,API Name,Instance Memory,vCPUs,GPUs,Linux On Demand cost,Linux Spot cost\n"
      "x,D2s v5,8 GiB,2 vCPUs,0,$0.096 hourly,$0.01 hourly\n"
      "x,D2psv5,8 GiB,2 vCPUs,0,$0.077 hourly,unavailable\n"
      "x,NC12s v3,224 GiB,12 vCPUs,2X V100 (NVlink),$6.12 hourly,unavailable\n"
      "x,NV4as v4,14 GiB,4 vCPUs,1/8th MI25 (2GB VRAM),$0.233 hourly,unavailable\n",
      {.nodes = {typed_node("a", "standard_d2s_v5")}});
  EXPECT_THAT(read.names(),
              ElementsAre("Standard_D2ps_v5", "Standard_NC12s_v3", "Standard_NV4as_v4", "standard_d2s_v5"));
  EXPECT_EQ(read.snapshot.nodes[0].price, 0.096);
  EXPECT_EQ(read.type("Standard_D2ps_v5").architecture, "arm64");
  EXPECT_EQ(read.type("Standard_NC12s_v3").gpu_model, "v100");
  EXPECT_EQ(amount_of(read.type("Standard_NC12s_v3").allocatable, "gpu"), 2000);
  EXPECT_EQ(amount_of(read.type("Standard_NV4as_v4").allocatable, "gpu"), 125);
}

TEST(Catalog, ReadsInstancesJson) {
  const Shopping read(
      R"([
    {"instance_type": "m5.large", "vCPU": 2, "memory": 8.0, "pricing": {"eu-west-1": {"linux": {"ondemand": "0.107"}}}},
    {"instance_type": "m7g.xlarge", "vCPU": 4, "memory": 16, "arch": ["arm64"], "GPU": 0, "GPU_model": null,
     "vpc": {"max_enis": 4, "ips_per_eni": 15}, "availability_zones": {"eu-west-1": ["euw1-az1"]},
     "pricing": {"us-east-1": {"linux": {"ondemand": "0.16"}},
                 "eu-west-1": {"ebs": "0", "mswin": {"ondemand": 9},
                               "linux": {"ondemand": 0.18, "spot_min": "0.05", "spot_avg": "0.07", "reserved": {}}}}},
    {"instance_type": "c1.medium", "vCPU": "N/A", "memory": 1.7, "pricing": {"eu-west-1": {"linux": {"ondemand": "0.1"}}}}
  ])",
      {.nodes = {typed_node("a", "m5.large", "eu-west-1b", {{"topology.k8s.aws/zone-id", "euw1-az1"}})}});
  EXPECT_THAT(read.names(), ElementsAre("m5.large", "m7g.xlarge"));
  EXPECT_EQ(read.type("m7g.xlarge"),
            (InstanceType{"m7g.xlarge",
                          0.18,
                          0.07,
                          {{"cpu", 4000}, {"memory", 16 * gibibyte}},
                          {{"cpu", 3920}, {"memory", 14'103 * one_mib}, {"pods", 58'000}},
                          "arm64",
                          "",
                          {"eu-west-1b"},
                          true}));
  EXPECT_THAT(read.warnings, Contains(HasSubstr("1 with no cpu or memory (c1.medium)")));
}

TEST(Catalog, ReadsOnlyLinuxOnDemandOfAwsPriceList) {
  const std::string rest = R"(,"m5.large","2","8 GiB","64-bit",)";
  const Shopping read(
      "\"FormatVersion\",\"v1.0\"\n\"Version\",\"20260101000000\"\n"
      "TermType,PricePerUnit,Instance Type,vCPU,Memory,Processor Architecture,Tenancy,Operating System,"
      "CapacityStatus,Pre Installed S/W\n"
      "Reserved,0.06" +
      rest + "Shared,Linux,Used,NA\nOnDemand,0.188" + rest + "Shared,Windows,Used,NA\nOnDemand,0.096" + rest +
      "Shared,Linux,Used,NA\nOnDemand,0.102" + rest + "Dedicated,Linux,Used,NA\nOnDemand,0.16" + rest +
      "Shared,Linux,Used,SQL Web\n");
  EXPECT_EQ(read.type("m5.large").price, 0.096);
  EXPECT_THAT(read.warnings, ElementsAre());
}

const std::string skypilot_aws =
    "InstanceType,AcceleratorName,AcceleratorCount,vCPUs,MemoryGiB,GpuInfo,Price,SpotPrice,Region,"
    "AvailabilityZone\n"
    "m5.large,,,2.0,8.0,,0.107,0.05,eu-west-1,euw1-az1\n"
    "m5.large,,,2.0,8.0,,0.096,0.03,us-east-1,use1-az1\n"
    "m5.large,,,2.0,8.0,,0.096,0.04,us-east-1,use1-az2\n"
    "m5.large,,,2.0,8.0,,0.096,0.09,us-east-1,use1-az3\n"
    "g5.xlarge,A10G,1.0,4.0,16.0,\"{'Gpus': [{'Name': 'A10G', 'Count': 1}]}\",1.006,,us-east-1,use1-az2\n";

TEST(Catalog, TakesTheNodesRegionAndTheirNamesForItsZones) {
  const Shopping read(
      skypilot_aws,
      {.nodes = {typed_node("a", "m5.large", "us-east-1a", {{"topology.k8s.aws/zone-id", "use1-az2"}}),
                 typed_node("b", "m5.large", "us-east-1b", {{"topology.k8s.aws/zone-id", "use1-az1"}})}});
  EXPECT_EQ(read.type("m5.large").price, 0.096);
  EXPECT_EQ(read.type("m5.large").spot_price, 0.04);
  EXPECT_THAT(read.type("m5.large").zones, ElementsAre("us-east-1a", "us-east-1b", "use1-az3"));
  EXPECT_THAT(read.type("g5.xlarge").zones, ElementsAre("us-east-1a"));
  EXPECT_EQ(read.type("g5.xlarge").gpu_model, "a10g");
}

TEST(Catalog, SellsEverywhereWhenZoneIdsCannotBeMatched) {
  const Shopping read(skypilot_aws, {.nodes = {typed_node("a", "m5.large", "us-east-1a")}});
  EXPECT_THAT(read.type("g5.xlarge").zones, ElementsAre());
  EXPECT_EQ(read.type("m5.large").spot_price, 0.09);
  EXPECT_THAT(read.warnings, Contains(HasSubstr("without the label topology.k8s.aws/zone-id")));
}

TEST(Catalog, IsRefusedWhenTheRegionIsInDoubt) {
  const auto in = [](const char* region) {
    return typed_node(region, "m5.large", "", {{"topology.kubernetes.io/region", region}});
  };
  EXPECT_EQ(Shopping(skypilot_aws, {.nodes = {in("eu-west-1")}}).snapshot.nodes[0].price, 0.107);
  EXPECT_THAT(refusal_of_catalog(skypilot_aws),
              HasSubstr("2 regions (eu-west-1, us-east-1), but no node has the label"));
  EXPECT_THAT(refusal_of_catalog(skypilot_aws, {.nodes = {in("eu-west-1"), in("us-east-1")}}),
              HasSubstr("the nodes are in eu-west-1, us-east-1"));
  EXPECT_THAT(refusal_of_catalog(skypilot_aws, {.nodes = {in("sa-east-1")}}),
              HasSubstr("the nodes are in sa-east-1"));
  EXPECT_THAT(
      Shopping("type,price,cpu,memory_gib,region\nm5.large,1,2,8,us-east-1\n", {.nodes = {in("sa-east-1")}})
          .warnings,
      ElementsAre(HasSubstr("has the prices of us-east-1, but the nodes are in sa-east-1")));
}

TEST(Catalog, TellsAzuresRegionsApartByZone) {
  const Shopping read(
      "InstanceType,AcceleratorName,AcceleratorCount,vCPUs,MemoryGiB,GpuInfo,Price,SpotPrice,Region,"
      "Generation\n"
      "Standard_D2s_v5,,,2.0,8,,0.1,,eastus,\"V1,V2\"\nStandard_D2s_v5,,,2.0,8,,0.2,,eastus2,\"V1,V2\"\n",
      {.nodes = {typed_node("a", "Standard_D2s_v5", "eastus2-1")}});
  EXPECT_EQ(read.snapshot.nodes[0].price, 0.2);
}

TEST(Catalog, AddsGcpsAcceleratorRowsToTheMachinesThatHaveThem) {
  Node attached = typed_node("a", "n1-standard-2", "us-central1-a",
                             {{"cloud.google.com/gke-accelerator", "nvidia-tesla-t4"}});
  attached.allocatable["nvidia.com/gpu"] = 2000;
  const Shopping read(
      "InstanceType,vCPUs,MemoryGiB,AcceleratorName,AcceleratorCount,GpuInfo,Region,AvailabilityZone,Price,"
      "SpotPrice\n"
      "n1-standard-2,2.0,7.5,,,,us-central1,us-central1-a,0.125,0.02\n"
      "g2-standard-24,24.0,96.0,,,,us-central1,us-central1-a,1,0.25\n"
      "a2-highgpu-1g,12.0,85.0,,,,us-central1,us-central1-a,0.74,0.37\n"
      ",,,L4,1,x,us-central1,us-central1-a,0.5,0.25\n,,,L4,2,x,us-central1,us-central1-a,1,0.5\n"
      ",,,T4,2,x,us-central1,us-central1-a,0.75,0.3\n,,,tpu-v3-8,1,x,us-central1,us-central1-a,8,2\n",
      {.nodes = {attached}});
  EXPECT_THAT(read.names(), ElementsAre("g2-standard-24", "n1-standard-2"));
  EXPECT_EQ(read.type("g2-standard-24").price, 2);
  EXPECT_EQ(read.type("g2-standard-24").spot_price, 0.75);
  EXPECT_EQ(amount_of(read.type("g2-standard-24").allocatable, "gpu"), 2000);
  EXPECT_EQ(read.snapshot.nodes[0].price, 0.875);
  EXPECT_THAT(read.warnings, Contains(HasSubstr("does not count or price (a2-highgpu-1g)")));
}

TEST(Catalog, LeavesOutATypeThatMightBeTakenForAnother) {
  const std::string text =
      "type,price,cpu,memory_gib,processor\nown,1,2,8,\ncax11,1,2,4,\nfast,1,2,8,AMD EPYC 7R13\n"
      "lean,1,2,8,AWS Graviton3 Processor\ng5.xlarge,1,4,16,\n";
  const Shopping read(text, {.nodes = {typed_node("a", "own")}});
  EXPECT_THAT(read.names(), ElementsAre("fast", "lean", "own"));
  EXPECT_EQ(read.type("fast").architecture, "amd64");
  EXPECT_EQ(read.type("lean").architecture, "arm64");
  EXPECT_EQ(read.type("own").architecture, "amd64");
  EXPECT_THAT(read.warnings, Contains(AllOf(HasSubstr(R"("arch" can give (cax11))"),
                                            HasSubstr("count or price (g5.xlarge)"))));
  EXPECT_THAT(Shopping(text, {.nodes = {{.name = "a", .instance_type = "own"}}}).names(), Contains("cax11"));
}

TEST(Catalog, SkipsWhatCannotBeUsedWithOneWarning) {
  const Shopping read(short_header +
                      "c5.large,0,2,4\nc5.xlarge,ask,4,8\nr5.large,-1,2,16\n,1,2,8\nr5.xlarge,1,,32\n");
  EXPECT_THAT(read.names(), ElementsAre("m5.large"));
  EXPECT_THAT(read.warnings,
              ElementsAre(AllOf(
                  HasSubstr("2 with a value that cannot be read (c5.xlarge, r5.large); 1 with no cpu or "
                            "memory (r5.xlarge); 1 with no name (line 6); 1 with no price (c5.large)"),
                  HasSubstr(R"(line 4: price: "ask" is not a number)"))));
}

TEST(Catalog, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "is empty"},
      {"instance_type,price,cpu,memory_gib\n", "lists no instance type"},
      {"instance_type,price\nm5.large,1\n", R"(no column is named "cpu")"},
      {"instance_type,cpu,memory_gib\nm5.large,2,8\n", R"(no column is named "price")"},
      {"type,price,cpu,memory\nc5.large,1,2,4\n", "has no unit"},
      {"type,price,cpu,memory_gib,memory_mib\n", R"(gives memory as "memory_gib" does)"},
      {"type,price,cpu,memory_gib\nm5.large,-1,2,8\nc5.large,1,2,4\n", "is negative"},
      {"type,price,cpu,memory_gib,allocatable_cpu\nc5.large,1,2,4,1930\n", "more allocatable than capacity"},
      {"type,price,cpu,memory_gib,arch\n\x1b[32mown,1,2,4,amd64\n", "with a control character in a name"},
      {short_header + "M5.large,0.1,2,8\n", R"(line 3: "M5.large" has another price on line 2)"},
      {short_header + "m5.large,0.096,4,8\n", "has another cpu or memory"},
      {"type,price,cpu,memory_gib\nn2-standard-2,1,2,8\n",
       "lists types of GCP, but the nodes have those of AWS"},
      {R"({"kind": "List", "items": []})", "not a list of instance types"},
      {R"([{"name": "x"}])", "not a list of instance types"},
      {R"([{"instance_type": "m5.large")", "cut short"}};
  for (const auto& [text, problem] : cases) EXPECT_THAT(refusal_of_catalog(text), HasSubstr(problem)) << text;
}

TEST(Catalog, WarnsOfLimitsThatWouldGoUnheeded) {
  Snapshot snapshot{.nodes = {typed_node("a", "m5.large", "z", {{"karpenter.sh/nodepool", "web"}})}};
  snapshot.nodes[0].pool = "web";
  EXPECT_THAT(Shopping(short_header, snapshot).warnings,
              ElementsAre(HasSubstr("lacks the NodePool of Karpenter's nodes (web)")));
  snapshot.node_pools = {{.name = "web"}};
  const ProvisionSettings limits{
      .pools = {{.pool = "web", .types = {"M5.*", "m6*"}, .zones = {"z", "y"}}, {.pool = "wbe"}}};
  EXPECT_THAT(Shopping(short_header, snapshot, limits).warnings,
              ElementsAre(HasSubstr(R"([0].zones: "y")"), HasSubstr(R"([0].types: "m6*")"),
                          HasSubstr(R"([1].pool: "wbe")")));
}

}  // namespace
}  // namespace stowage
