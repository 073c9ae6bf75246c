#include "formats/health/signals.hpp"

#include <gmock/gmock.h>

#include "tests/formats/health/three_nodes.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Signals = std::map<std::string, double>;

const HealthModel model{-3, {{"faults_7d", 1, true}, {"heat", 0.1}, {"restarts", 1}}};

std::vector<Signals> signals_in(std::string_view text, std::vector<std::string>* warnings = nullptr) {
  Snapshot snapshot = testing::three_nodes();
  std::vector<std::string> unread;
  add_signals(snapshot, model, testing::Scratch().write("s.csv", text),
              warnings != nullptr ? *warnings : unread);
  return {snapshot.nodes[0].signals, snapshot.nodes[1].signals, snapshot.nodes[2].signals};
}

TEST(Signals, GoToTheirNodesAndGapsStayGaps) {
  for (const char* text :
       {"node,faults_7d,heat,note\na,2,41.5,hot\nc,,30,\n",
        "Readings\r\n\r\nHeat;Instance;Faults 7d\r\n30;10.0.0.3:9100;NaN\r\n41,5;A;2\r\n",
        "date,node,faults_7d,heat\n2025-03-02,a,2,41.5\n2025-03-01,a,9,9\n2025-03-01,c,-,30\n"}) {
    EXPECT_THAT(signals_in(text),
                ElementsAre(Signals{{"faults_7d", 2}, {"heat", 41.5}}, Signals{}, Signals{{"heat", 30}}))
        << text;
  }
}

TEST(Signals, OfUnknownNodesAreReported) {
  std::vector<std::string> warnings;
  signals_in("node,faults_7d,heat\na,1,1\nz,1,1\n", &warnings);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(R"(nodes that the snapshot lacks: "z")")));
}

TEST(Signals, RefuseWhatCannotBeUsed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"node,faults_7d\na,1\n", R"(no column is named "heat")"},
      {"node,faults_7d,heat\nz,1,1\n", "names no node of the snapshot"},
      {"node,faults_7d,heat\na,1,1\na,2,1\n", "has other signals on line 2"},
      {"node,faults_7d,heat\na,-1,1\n", R"(line 2: faults_7d: "-1" has no log1p)"},
      {"node,faults_7d,heat\na,1,warm\n", R"(heat: "warm" is not a number)"},
      {"node,faults_7d,heat\na,1,1e200\n", "is too large"}};
  for (const auto& each : cases)
    EXPECT_THAT(testing::refusal_of([&] { signals_in(each.first); }), HasSubstr(each.second));
}

TEST(Signals, DoNotComeFromARowOfTotals) {
  std::vector<std::string> warnings;
  EXPECT_THAT(signals_in("date,node,faults_7d,heat\n2025-03-02,a,2,unavailable\nTotal,,2,\n", &warnings),
              ElementsAre(Signals{{"faults_7d", 2}}, Signals{}, Signals{}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 3, a row of totals")));
}

}  // namespace
}  // namespace stowage
