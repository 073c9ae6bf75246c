#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class MeasuredLoad : public ::testing::Test {
 protected:
  MeasuredLoad() {
    scratch.write("cluster/nodes.csv", "node,cpu\na,4\nb,4\nc,4\n");
    scratch.write("cluster/pods.csv",
                  "pod,workload,node,cpu\nweb-1,web,a,1\nweb-2,web,b,1\nweb-3,web,c,1\nlone,,a,1\n");
    for (int hour = 0; hour < 96; ++hour) {
      history +=
          fmt::format("{0},{1},{1},100,2000\n", 1'700'002'800 + hour * 3600, hour % 24 < 6 ? 900 : 200);
    }
    usage = "cpu_milli=" + scratch.write("history.csv", history).string();
  }

  std::string at(const char* name) const { return (scratch.path() / name).string(); }

  static nlohmann::json json_of(Words words) {
    words.emplace_back("--json");
    const Finished finished = run_stowage(words);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return nlohmann::json::parse(finished.out);
  }

  Scratch scratch;
  std::string cluster = at("cluster");
  std::string history = "time,web-1,web-9,web-3,a\n";
  std::string usage;
};

TEST_F(MeasuredLoad, ReadsAPrintedForecastBackAsTheSameSnapshot) {
  const auto measured = json_of({"inspect", cluster, "--usage", usage});
  EXPECT_EQ(measured["usage"]["cpu"]["pods_with_usage"], 3);
  EXPECT_EQ(measured["usage"]["cpu"]["pods_on_requests"], 1);

  const Finished printed = run_stowage({"forecast", cluster, "--usage", usage});
  EXPECT_THAT(printed.err, HasSubstr("pinball loss"));
  scratch.write("cluster/forecast.csv", printed.out);
  EXPECT_EQ(json_of({"inspect", cluster})["fingerprint"], measured["fingerprint"]);
}

TEST_F(MeasuredLoad, FindsUsageInTheSnapshotsFolder) {
  EXPECT_THAT(run_stowage({"forecast", cluster}).err, HasSubstr("give it with --usage"));
  scratch.write("cluster/usage-cpu_milli.csv", history);
  EXPECT_EQ(json_of({"forecast", cluster})["pods"]["web-3"]["cpu"][0], 0.1);
}

TEST_F(MeasuredLoad, VerifiesUnderThePlansForecastAndMissesItsUsage) {
  const std::string config =
      scratch.write("config.yaml", "forecast: {periods: 6, period_seconds: 2h, quantile: 90%}");
  ASSERT_EQ(run_stowage({"optimize", cluster, "--usage", usage, "--config", config, "--evaluations", "6",
                         "-o", at("run")})
                .status,
            0);
  ASSERT_EQ(run_stowage({"choose", at("run"), "-o", at("plan.json")}).status, 0);
  const Finished with = run_stowage({"verify", cluster, "--plan", at("plan.json"), "--usage", usage});
  EXPECT_EQ(with.status, 0);
  EXPECT_THAT(with.err, Not(HasSubstr("warning")));
  EXPECT_THAT(run_stowage({"verify", cluster, "--plan", at("plan.json")}).err,
              HasSubstr("was made with measured usage"));
}

TEST_F(MeasuredLoad, BacktestsTheLastHorizonOrTheTimeGiven) {
  Words words = {"backtest", cluster, "--usage", usage, "--evaluations", "6"};
  const auto last_day = json_of(words);
  EXPECT_EQ(last_day["do_nothing"]["node_periods"], 3 * 24);
  EXPECT_LT(last_day["plans"]["cheapest"]["price"], last_day["do_nothing"]["price"]);

  words.insert(words.end(), {"--at", "17 Nov 2023", "--for", "5h"});
  EXPECT_THAT(run_stowage(words).out, HasSubstr("before 2023-11-17T00:00:00Z, and replayed the 5 periods"));
}

TEST_F(MeasuredLoad, ABacktestSaysWhatTheProfileWouldSave) {
  scratch.write("cluster/pods.csv", "pod,workload,node,cpu\nweb-1,one,a,1\nweb-9,two,b,1\nweb-3,three,c,1\n");
  Words words = {"backtest", cluster, "--usage", usage, "--evaluations", "6"};
  const auto found = json_of(words);
  EXPECT_EQ(found["plans"]["cheapest"]["price"], found["do_nothing"]["price"]);
  EXPECT_LT(found["profile_prospect"]["price"], found["do_nothing"]["price"]);
  EXPECT_THAT(run_stowage(words).out, HasSubstr("--profile production"));
  words.insert(words.end(), {"--profile", "production"});
  EXPECT_EQ(json_of(words)["profile_prospect"], nullptr);
}

}  // namespace
}  // namespace stowage::testing
