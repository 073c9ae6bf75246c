#include <gmock/gmock.h>

#include "formats/prices/price_files.hpp"
#include "tests/formats/prices/shopping.hpp"

namespace stowage {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::typed_node;

const Labels on_spot = {{"karpenter.sh/capacity-type", "spot"}};

class NodePrices : public ::testing::Test {
 protected:
  /// -1 stands for no price.
  std::vector<double> prices(bool with_catalog, const std::vector<std::string>& lists = {}) {
    const testing::Scratch folder;
    PriceFiles files;
    for (const std::string& text : lists)
      files.lists.push_back(folder.write(std::to_string(files.lists.size()), text));
    if (with_catalog) {
      files.catalog =
          folder.write("c.csv",
                       "type,price,spot_price,cpu,memory_gib,arch,allocatable_cpu,allocatable_memory_mib\n"
                       "small,1,0.25,2,8,amd64,1.93,7000\nsteady,2,,2,8,amd64,1.93,7000\n");
    }
    warnings.clear();
    priced = {.nodes = nodes};
    price_nodes(priced, {.provision = provision}, files, warnings);
    std::vector<double> result;
    result.reserve(nodes.size());
    for (const Node& node : priced.nodes) result.push_back(node.price.value_or(-1));
    return result;
  }

  std::vector<Node> nodes = {typed_node("a", "small"), typed_node("b", "steady")};
  ProvisionSettings provision;
  Snapshot priced;
  std::vector<std::string> warnings;
};

TEST_F(NodePrices, OfSpotNodesAreSpotPricesOrGetAWarning) {
  nodes = {typed_node("a", "small"), typed_node("b", "small", "", on_spot),
           typed_node("c", "steady", "", on_spot)};
  const auto of_c =
      AllOf(HasSubstr("spot nodes are priced as on-demand"), ::testing::EndsWith(": \"c (steady)\""));
  EXPECT_THAT(prices(true), ElementsAre(1, 0.25, 2));
  EXPECT_THAT(warnings, ElementsAre(of_c));
  EXPECT_THAT(prices(false, {"type,price,spot price\nsmall,1,0.25\nsteady,2,n/a\n"}),
              ElementsAre(1, 0.25, 2));
  EXPECT_THAT(warnings, ElementsAre(of_c));
  EXPECT_THAT(prices(true, {"node,price\nc,0.5\n"}), ElementsAre(1, 0.25, 0.5));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(NodePrices, OfReservedNodesGetAWarningUntilTheyArePaid) {
  nodes[0].labels["karpenter.sh/capacity-type"] = "reserved";
  for (const bool with_catalog : {true, false}) {
    const std::vector<std::string> lists(with_catalog ? 0 : 1, "type,price\nsmall,1\nsteady,2\n");
    provision.paid.clear();
    EXPECT_THAT(prices(with_catalog, lists), ElementsAre(1, 2));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("reserved nodes are priced as on-demand")));
    provision.paid = {{.instance_type = "Small"}};
    EXPECT_THAT(prices(with_catalog, lists), ElementsAre(0, 2));
    EXPECT_THAT(warnings, ElementsAre());
  }
}

TEST_F(NodePrices, OfAListOrOfTheNodeWinOverTheCatalog) {
  nodes[1].price = 2.001;
  EXPECT_THAT(prices(true, {"type,price\nsmall,0.8\n"}), ElementsAre(0.8, 2.001));
  EXPECT_THAT(warnings,
              ElementsAre(AllOf(HasSubstr("1 node is priced otherwise"), HasSubstr("provision.discount"),
                                HasSubstr("a at 0.8, against 1"))));
}

TEST_F(NodePrices, OfTheFirstListWinOverLaterOnes) {
  EXPECT_THAT(prices(false, {"type,price\nsmall,3\n", "type,price\nsmall,4\nsteady,5\n"}), ElementsAre(3, 5));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(NodePrices, AreDiscountedOnlyWhereTheyAreTheCatalogsOnDemandOnes) {
  provision.discount = 0.25;
  EXPECT_THAT(prices(true, {"type,price\nsmall,0.75\n"}), ElementsAre(0.75, 1.5));
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(priced.catalog[0].price, 0.75);
  EXPECT_EQ(priced.catalog[0].spot_price, 0.25);
  EXPECT_THAT(prices(false), ElementsAre(-1, -1));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("none is given")));
}

TEST_F(NodePrices, OfTypesThatTheCatalogLacksAreInItsCurrency) {
  nodes[1].instance_type = "other";
  EXPECT_THAT(prices(true), ElementsAre(1, DoubleEq(1)));
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("no price for 1 of 2 nodes"), HasSubstr("b (other)"))));
  nodes[0].instance_type = "";
  EXPECT_THAT(prices(true), ElementsAre(DoubleEq(2), DoubleEq(2)));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no price for 2 of 2 nodes")));
}

TEST_F(NodePrices, WarnOfWhatTheCatalogLeavesOut) {
  nodes[0].labels["kubernetes.io/os"] = "windows";
  nodes[1].allocatable["nvidia.com/gpu"] = 1000;
  prices(true);
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("Windows licence"), HasSubstr("a (small)"),
                                          HasSubstr("b (steady)"))));
}

TEST_F(NodePrices, AreZeroForAsManyAsArePaidAndSurestToStay) {
  nodes = {typed_node("a", "small", "", on_spot),
           typed_node("b", "small"),
           typed_node("c", "small"),
           typed_node("d", "small"),
           typed_node("e", "small"),
           typed_node("f", "steady", "z", {{"owner", "us"}})};
  nodes[1].cordoned = true;
  nodes[4].do_not_disrupt = true;
  provision.paid = {{.instance_type = "small", .nodes = 2},
                    {.zone = "z", .selector = Selector::equal_to({{"owner", "us"}})},
                    {.pool = "gone"}};
  EXPECT_THAT(prices(false), ElementsAre(-1, -1, 0, -1, 0, 0));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("provision.paid[2] matches no node")));
}

}  // namespace
}  // namespace stowage
