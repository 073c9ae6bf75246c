#include "formats/prices/allocatable.hpp"

#include <gmock/gmock.h>

#include "formats/prices/type_names.hpp"
#include "tests/formats/prices/shopping.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::one_mib;
using testing::Shopping;
using testing::typed_node;

const std::string two_sizes = "type,price,cpu,memory_gib\nm5.large,1,2,8\nm5.xlarge,2,4,16\n";

Resources estimate_for(const std::string& name, Amount cores, Amount gib) {
  return estimate_allocatable({.name = name,
                               .capacity = {{"cpu", 1000 * cores}, {"memory", gib * gibibyte}},
                               .architecture = std::string(TypeName(name).architecture())});
}

TEST(Allocatable, IsEstimatedByEachCloudsRule) {
  EXPECT_EQ(estimate_for("c5.large", 2, 4),
            (Resources{{"cpu", 1930}, {"memory", 3114 * one_mib}, {"pods", 29'000}}));
  EXPECT_EQ(estimate_for("c6g.large", 2, 4).at("memory"), 3055 * one_mib);
  EXPECT_EQ(estimate_for("m5.4xlarge", 16, 64).at("pods"), 110'000);
  EXPECT_EQ(estimate_for("n2-standard-4", 4, 16), (Resources{{"cpu", 3920}, {"memory", 12'474 * one_mib}}));
  EXPECT_EQ(estimate_for("e2-medium", 2, 4).at("cpu"), 940);
  EXPECT_EQ(estimate_for("Standard_D4s_v5", 4, 16), (Resources{{"cpu", 3860}, {"memory", 11'742 * one_mib}}));
  EXPECT_EQ(estimate_for("own", 4, 16), estimate_for("n2-standard-4", 4, 16));
}

TEST(Allocatable, IsTheLeastOfTheTypesNodesOrElseEstimated) {
  Snapshot snapshot{.nodes = {typed_node("a", "m5.large"), typed_node("b", "m5.large")}};
  snapshot.nodes[1].allocatable["pods"] = 20'000;
  const Shopping read(two_sizes, snapshot);
  EXPECT_EQ(read.type("m5.large").allocatable, snapshot.nodes[1].allocatable);
  EXPECT_FALSE(read.type("m5.large").estimated);
  EXPECT_EQ(read.type("m5.xlarge").allocatable, estimate_for("m5.xlarge", 4, 16));
  EXPECT_TRUE(read.type("m5.xlarge").estimated);
  EXPECT_THAT(read.warnings,
              ElementsAre(AllOf(HasSubstr("1 of 2 types"), HasSubstr(R"(estimated: "m5.xlarge")"))));
}

TEST(Allocatable, IsLowerWhereTheClustersKubeletsKeepMoreBack) {
  Snapshot snapshot{.nodes = {typed_node("a", "m5.large")}};
  snapshot.nodes[0].allocatable["cpu"] = 1430;
  EXPECT_EQ(Shopping(two_sizes, snapshot).type("m5.xlarge").allocatable.at("cpu"), 3420);
}

TEST(Allocatable, IsAllOfAHostThatHasNoKubelet) {
  const Shopping read(two_sizes, {.source = Snapshot::Source::csv, .nodes = {typed_node("a", "m5.large")}});
  EXPECT_EQ(read.type("m5.xlarge").allocatable, (Resources{{"cpu", 4000}, {"memory", 16 * gibibyte}}));
  EXPECT_FALSE(read.type("m5.xlarge").estimated);
  EXPECT_THAT(read.warnings, ElementsAre());
}

TEST(Allocatable, AndArchitectureAgreeWithRealCatalogs) {
  SKIP_WITHOUT_SHARED();
  for (const std::string file : {"aws-us-east-1.csv", "gcp-us-central1.csv", "azure-eastus.csv"}) {
    Snapshot snapshot;
    std::vector<std::string> warnings;
    add_catalog(snapshot, {}, testing::shared_path("data/catalogs/" + file), warnings);
    EXPECT_THAT(warnings, ElementsAre());
    EXPECT_GT(snapshot.catalog.size(), 500);
    for (const InstanceType& type : snapshot.catalog) {
      const TypeName name(type.name);
      EXPECT_EQ(name.architecture(), type.architecture) << type.name;
      EXPECT_TRUE(name.is_accelerated() || !type.allocatable.contains("gpu")) << type.name;
      EXPECT_EQ(name.bundle().value_or(TypeName::Bundle{}).count,
                name.cloud == Cloud::gcp ? amount_of(type.allocatable, "gpu") : 0)
          << type.name;
      const Resources estimate = estimate_allocatable(
          {.name = type.name, .capacity = type.capacity, .architecture = type.architecture});
      for (const auto& [resource, amount] : estimate)
        EXPECT_LE(amount, type.allocatable.at(resource) * (resource == "memory" ? 104 : 100) / 100)
            << type.name << " " << resource;
    }
  }
}

}  // namespace
}  // namespace stowage
