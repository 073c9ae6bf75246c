#include "formats/health/history_reader.hpp"

#include <array>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

LoadedHistory history_in(std::string_view text, const HistoryChoices& choices = {}) {
  return read_health_history(testing::Scratch().write("h.csv", text), choices);
}

std::vector<std::string> signal_names(const LoadedHistory& loaded) {
  std::vector<std::string> names(loaded.history.signals.size());
  std::ranges::transform(loaded.history.signals, names.begin(), &HealthHistory::Signal::name);
  return names;
}

TEST(HealthHistory, NeverTakesAnIdentifierForASignal) {
  const std::string text =
      ",node,Serial "
      "Number,diskId,job_id,day,label,raid,vendor,faults\n0,1,11,5,7,1,0,0,acme,2\n1,2,12,6,8,2,1,1,zeta,3\n";
  const LoadedHistory loaded = history_in(text);
  EXPECT_THAT(signal_names(loaded), ElementsAre("raid", "faults"));
  EXPECT_THAT(loaded.unused, ElementsAre("node", "Serial Number", "diskId", "job_id"));
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr(R"(hold text and not plain numbers: "vendor")")));
  EXPECT_THAT(signal_names(history_in(text, {.ignore = {"RAID"}})), ElementsAre("faults"));
  EXPECT_THAT(signal_names(history_in(text, {.features = {"raid"}})), ElementsAre("raid"));
}

TEST(HealthHistory, SplitsByDatesOrNumbers) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"9", "10", "10"},
      {"-1.5", "0.25", "0.25"},
      {"2013-04-30", "2013-05-01", "2013-05-01"},
      {"30/04/2013", "01/05/2013", "01/05/2013"},
      {"30/04/2013", "01/05/2013", "2013-05-01"},
      {"2013-04-30T23:59:59Z", "2013-05-01T02:00:00+02:00", "2013-05-01"}};
  for (const auto& [before, at, split] : cases) {
    const LoadedHistory loaded =
        history_in(fmt::format("time,label,x\n{},0,1\n{},1,2\n", before, at), {.split = split});
    EXPECT_LT(loaded.history.times[0], loaded.split) << before;
    EXPECT_EQ(loaded.history.times[1], loaded.split) << at;
  }
}

TEST(HealthHistory, ReadsOutcomesAsFailures) {
  EXPECT_THAT(history_in("Failed;x\nyes;1\nFALSE;2\n1,0;3\n").history.failed, ElementsAre(true, false, true));
  EXPECT_THAT(history_in("outcome,x\nfailed,1\nok,2\n").history.failed, ElementsAre(true, false));
  const LoadedHistory healthy = history_in("healthy,x\n0,1\n1,2\n", {.label = "healthy"});
  EXPECT_THAT(healthy.history.failed, ElementsAre(true, false));
  EXPECT_THAT(healthy.warnings, ElementsAre(HasSubstr("a failure is a row in which healthy is 0")));
}

TEST(HealthHistory, KeepsMissingSignalsAndDropsRowsWithNoOutcome) {
  const LoadedHistory loaded = history_in("day,label,x\n1,0,\n2,,5\n,1,6\n3,1,7\n");
  EXPECT_THAT(loaded.history.signals[0].values, ElementsAre(::testing::IsNan(), 7));
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr(R"("line 3", "line 4")")));
}

TEST(HealthHistory, NamesWhatItCannotRead) {
  const auto refusal = [](const char* text, const HistoryChoices& choices = {}) {
    return testing::refusal_of([&] { history_in(text, choices); });
  };
  EXPECT_THAT(refusal("broke,x\n1,1\n"), HasSubstr("--label"));
  EXPECT_THAT(refusal("label,x\n2,1\n"), HasSubstr(R"(line 2: label: "2" is not an outcome)"));
  EXPECT_THAT(refusal("label,x\n0,1\n0,2\n1,3O\n"), HasSubstr(R"(line 4: x: "3O" is not a number)"));
  EXPECT_THAT(refusal("label,node\n0,1\n"), HasSubstr("no column of numbers"));
  EXPECT_THAT(refusal("label,x,X\n0,1,1\n"), HasSubstr("names two columns"));
  EXPECT_THAT(refusal("date,label,x\n", {.split = "2013-05-01"}), HasSubstr("no row"));
  EXPECT_THAT(refusal("label,x\n0,1\n", {.features = {"label"}}), HasSubstr("is the outcome"));
  EXPECT_THAT(refusal("label,x\n0,1\n", {.split = "3"}), HasSubstr("--time"));
  EXPECT_THAT(refusal("day,label,x\n1,0,1\n", {.split = "2013-05-01"}), HasSubstr("--split"));
  EXPECT_THAT(refusal("day,label,x\n2013-05-01,0,1\n", {.split = "210"}), HasSubstr("--split"));
}

TEST(HealthHistory, CountsNoFailureInARowOfTotals) {
  for (const char* text :
       {"day,failed,faults\n1,0,2\n2,1,3\nTotal,1,5\n", "node,failed,faults\na,0,2\nb,1,3\nTotal,1,5\n"}) {
    const LoadedHistory loaded = history_in(text);
    EXPECT_EQ(loaded.history.failed.size(), 2) << text;
    EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("line 4, a row of totals"))) << text;
  }
}

}  // namespace
}  // namespace stowage
