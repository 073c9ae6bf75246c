#include "formats/csv/table.hpp"

#include <array>
#include <random>

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "formats/csv/field.hpp"
#include "tests/formats/refusal.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using testing::refusal_of;
using Rows = std::vector<std::pair<std::string, double>>;

constexpr std::array<std::string_view, 1> keys = {"node"};

Rows prices_in(const std::string& text) {
  CsvTable table(text, "t.csv", keys);
  const int node = table.require("node");
  const int price = table.require("unit_price");
  Rows rows;
  while (table.next()) rows.emplace_back(table.name(node), table.money(price));
  return rows;
}

TEST(CsvTable, ReadsATableHoweverItWasSaved) {
  for (const char* text : {
           "node,unit_price\na,1.5\nb,2000\n",
           "node,unit_price\r\na,1.5\r\nb,2000",
           "node,unit_price\ra,1.5\rb,2000\r",
           "node;unit_price\na;1,5\nb;2.000\n",
           "node;unit_price\na;1,500\nb;2 000\n",
           "sep=;\nnode;unit_price\na;1.5\nb;2000\n",
           "node\tunit_price\na\t1,5\nb\t2000\n",
           "node|unit_price\na|1.500|\nb|2e3|\n",
           "\"node\",\"unit_price\"\n\"a\",\"1,5\"\n \"b\" ,\"2000\"\n",
           "node,unit_price\na,$1.50\nb,\"$2,000\"\n",
           "node;unit_price\na;1,50\u00a0\u20ac\nb;2.000,00 \u20ac\n",
           "Prices by node, March,\n\"unclosed\n,,\nnode,unit_price,\n\na,1.5,\n,,\nb,2000,\n\n",
           "Node\nnode,unit_price\na,1.5\nb,2000\n",
           " NODE , Unit Price \n a\u00a0,\t1.5\nb , +2000\n",
           "# prices\nnode,unit_price\na,1.5\n# c,3\nnode,unit_price\n=\"b\",2000\n",
           "```csv\nnode,unit_price\na,1.5\nb,2000\n```\n",
           ",unit_price,node\n0,1.5,a\n1,2000.0,b\n",
       }) {
    EXPECT_EQ(prices_in(text), (Rows{{"a", 1.5}, {"b", 2000}})) << text;
  }
}

TEST(CsvTable, NamesTheLineColumnAndValueOfWhatItCannotRead) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"node,unit_price\n\na,x\n", R"(t.csv: line 3: unit_price: "x" is not a number)"},
      {"node,unit_price\n\"a\nb\",1\nc,NaN\n", R"(line 4: unit_price: "NaN" is not a number)"},
      {"node,unit_price\na,1.2.3\n", "is not a number"},
      {"node,unit_price\na,1 5\n", "is not a number"},
      {"node,unit_price\na,-1\n", "is negative"},
      {"node,unit_price\na,1e999\n", "is too large"},
      {"node,unit_price\na,5k\n", "is not a price"},
      {"node,unit_price\na,$1\nb,2 EUR\n", "is not in $"},
      {"node,unit_price\na\n", "line 2: unit_price: is empty"},
      {"node,unit_price\na,1,5\n", R"(line 2: "5" is in column 3, but the header has 2)"},
      {"node,,unit_price\na,1,5\n", R"(column 2: "1" is in a column with no name)"},
      {"node;unit_price\na;1.250\n", R"(line 2: unit_price: "1.250" may be a fraction or 1250)"},
      {"node\tunit_price\na\t1,250\n", "may be a fraction or 1250"},
      {"node;unit_price\na;0,5\nb;0.5\nc;1,250\n", "line 4"},
      {"node,unit_price\n\"a,1\n", "line 2: has a quote that is never closed"},
      {"node,unit_price\n\"a\"b,1\n", "has text after a closing quote"},
      {"node,unit_price\n#a,1\n", "may be a name or a comment"},
      {"a,1\nnode,unit_price\nb,2\n", "line 1: looks like data, but the header is on line 2"},
      {"node,unit_price,Node\n", R"(column 3: "Node" names two columns)"},
      {"nod,unit_price\n", R"(no column is named "node"; the header has "nod", "unit_price")"},
      {"\n,,\n", "is empty"},
      {std::string("node\0", 5), "is not text"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { prices_in(each.first); }), HasSubstr(each.second)) << each.first;
  }
}

TEST(CsvTable, TakesTextThatIsNotUtf8ForWindows1252) {
  EXPECT_EQ(prices_in("node;unit_price\nK\xf6ln;2 \x80\n"), (Rows{{"K\u00f6ln", 2}}));
}

TEST(CsvField, KeepsFormulasFromRunning) {
  EXPECT_EQ(csv_field("web-1"), "web-1");
  EXPECT_EQ(csv_field("\t=1+1"), "'=1+1");
  EXPECT_EQ(csv_field("@a,\"b\""), R"("'@a,""b""")");
}

TEST(CsvField, IsReadBackAsItWas) {
  constexpr std::string_view alphabet = "a1=+-@'\",;|# \t\n";
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string name;
    for (auto length = 1 + random() % 5; length > 0; --length) name += alphabet[random() % alphabet.size()];
    if (trimmed(name) != name) continue;
    ASSERT_EQ(prices_in("node,unit_price\n" + csv_field(name) + ",1\n"), (Rows{{name, 1}}));
  }
}

}  // namespace
}  // namespace stowage
