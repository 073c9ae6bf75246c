#include "formats/prices/prices.hpp"

#include <gmock/gmock.h>

#include "tests/formats/health/three_nodes.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Priced {
  std::vector<double> prices;
  std::vector<std::string> warnings;
};

Priced read(std::string_view text, const PerResource<double>& rates = Settings().prices,
            Snapshot snapshot = testing::three_nodes()) {
  Priced priced;
  add_prices(snapshot, {.prices = rates}, testing::Scratch().write("p.csv", text), priced.warnings);
  for (const Node& node : snapshot.nodes) priced.prices.push_back(node.price.value());
  return priced;
}

TEST(Prices, OfANodeWinOverItsType) {
  for (const char* text : {"node,instance_type,price\na,m5.large,0.05\n,m5.large,0.25\nc,,1\n",
                           "List\r\n\r\nInstance Type;Price per hour;Host\r\nM5.Large;0,25 \u20ac;\r\n;0,05 "
                           "\u20ac;A\r\n;1;c\r\n",
                           "instance,cost\nm5.large,$0.25\na,$0.05\nc,$1\n"}) {
    const Priced priced = read(text);
    EXPECT_THAT(priced.prices, ElementsAre(0.05, 0.25, 1)) << text;
    EXPECT_THAT(priced.warnings, ElementsAre()) << text;
  }
}

TEST(Prices, ReplaceANodesOwnOnlyWhereGiven) {
  Snapshot snapshot = testing::three_nodes();
  for (Node& node : snapshot.nodes) node.price = 7;
  EXPECT_THAT(read("type,price\nm5.large,1\n", {}, snapshot).prices, ElementsAre(1, 1, 7));
}

TEST(Prices, LeftOutAreEstimatedInTheSameCurrency) {
  const std::string text = "instance_type,price\nm5.large,0.25\nunused,1\nunused,2\n";
  const Priced scaled = read(text);
  EXPECT_THAT(scaled.prices, ElementsAre(0.25, 0.25, 0.5));
  EXPECT_THAT(scaled.warnings,
              ElementsAre(AllOf(HasSubstr("no price for 1 of 3 nodes"), HasSubstr("c (no instance type)"))));
  const Priced rated = read(text, {.cpu = 0.5});
  EXPECT_THAT(rated.prices, ElementsAre(0.25, 0.25, 4));
  EXPECT_THAT(rated.warnings, ElementsAre(HasSubstr("`prices` setting")));
}

TEST(Prices, ForAMonthAreConverted) {
  EXPECT_THAT(read("name,price per month\nm5.large,730\nc,1460\n").prices, ElementsAre(1, 1, 2));
}

TEST(Prices, OfUnknownNodesAreReported) {
  EXPECT_THAT(read("node,price\na,1\nb,1\nc,1\nz,1\n").warnings, ElementsAre(HasSubstr(R"(lacks: "z")")));
}

TEST(Prices, RefuseWhatCannotBeUsed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"type,price\nm5.large,1\nm5.large,2\n", R"(line 3: price: "2" differs from 1 on line 2)"},
      {"type,price\nm5.large,-1\n", "is negative"},
      {"type,price\nm5.large,ask us\n", "is not a number"},
      {"type,price\nm5.large,$1 fortnightly\n", "is not a price"},
      {"type,price\nm5.large,unavailable\n", "prices no node"},
      {"name,price\nm5.large,$1\nc,1 EUR\n", "is not in $"},
      {"type,price\n,1\n", "is the price of no node"},
      {"type,price\nm6.large,1\n", "prices no node of the snapshot, such as a (m5.large)"},
      {"type,price_per_week\nm5.large,1\n", R"(no column is named "price")"},
      {"what,price\na,1\n", R"(needs a column named "instance_type" or "node")"}};
  for (const auto& each : cases)
    EXPECT_THAT(testing::refusal_of([&] { read(each.first); }), HasSubstr(each.second));
}

TEST(Prices, AreReadAsVendorsExportThem) {
  for (const std::string cell :
       {"$0.192000 hourly", "$0.192\u00a0hourly", "0.192/hr", "$0.192 per Hour", "0.192 USD / h", "US$0.192",
        "$0.192 USD", "$140.16 monthly", "4.608/day", "$0.0032 minutely", "\"$1,681.92 annually\""}) {
    EXPECT_NEAR(read("type,price\nm5.large," + cell + "\n").prices[0], 0.192, 1e-12) << cell;
  }
  for (const std::string header : {"API Name,Linux On Demand cost", "Instance name,On-Demand hourly rate",
                                   "armSkuName,retailPrice", "Instance Type,PricePerUnit"}) {
    EXPECT_EQ(read(header + "\nm5.large,0.192\n").prices[0], 0.192) << header;
  }
}

TEST(Prices, ThatNoNodeTakesAreNotRead) {
  const Priced priced =
      read("name,price\nx9.huge,Contact sales\nm5.large,0.192\nc,1\na,unavailable\nTotal,1.192\n");
  EXPECT_THAT(priced.prices, ElementsAre(0.192, 0.192, 1));
  EXPECT_THAT(priced.warnings, ElementsAre(HasSubstr("line 6, a row of totals"), HasSubstr("x9.huge")));
}

TEST(Prices, MatchNamesInEitherUnicodeForm) {
  Snapshot snapshot = testing::three_nodes();
  snapshot.nodes[0].instance_type = "gro\u0308\u00dfer";
  snapshot.nodes[2].name = "c\u00e9";
  EXPECT_THAT(read("name,price\ngr\u00f6\u00dfer,3\nb,2\nce\u0301,1\n", {}, snapshot).prices,
              ElementsAre(3, 2, 1));
}

}  // namespace
}  // namespace stowage
