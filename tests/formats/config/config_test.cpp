#include "formats/config/config.hpp"

#include <gmock/gmock.h>

#include "tests/formats/config/unusual_settings.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using testing::refusal_of;

Settings read(std::string_view text) { return read_config(testing::Scratch().write("c.yaml", text)); }

TEST(Config, ReadsBackEverySetting) {
  EXPECT_EQ(read(config_json(testing::unusual_settings())), testing::unusual_settings());
  EXPECT_EQ(read(config_json({})), Settings{});
}

TEST(Config, OpensTheFileOfRelease01) {
  EXPECT_EQ(read_config(testing::source_path("tests/formats/config/release_0_1.json")),
            testing::unusual_settings());
}

TEST(Config, KeepsTheDefaultsOfWhatIsLeftOut) {
  for (const char* text :
       {"", "# nothing\n", "{}", "---\n", "limits:\nallow:\n", "format: stowage.config/1"}) {
    EXPECT_EQ(read(text), Settings{}) << text;
  }
}

TEST(Config, ReadsSettingsHoweverTheyAreWritten) {
  Settings expected;
  expected.allow = {{Hold::sole_replica}, true};
  expected.limits.ceiling = {0.8, 0.8, 0.8, 0.8};
  expected.limits.slow_start_seconds = 120;
  for (const char* text : {
           "allow: [sole-replica, cleanup]\nlimits:\n  ceiling: 80%\n  slow_start_seconds: 120\n",
           "\ufeffAllow: Sole_Replica, cleanup\r\nLIMITS:\r\n  ceiling: 0,8\r\n  slow-start-seconds: 2m\r\n",
           "{allow: 'sole-replica,cleanup', limits: {ceiling: ' 80 % ', slowStartSeconds: 120s,},}",
           "// limits\n{\"allow\": [\"cleanup\", \"sole-replica\"],\n\t\"limits\": {\"slow_start_seconds\": "
           "1.2e2,"
           "\"ceiling\": {\"cpu\": 0.8, \"memory\": \"0.8\", \"storage\": \"80%\", \"gpu\": 8e-1}}}",
       }) {
    EXPECT_EQ(read(text), expected) << text;
  }
}

TEST(Config, ChangesOnlyTheResourcesThatItNames) {
  EXPECT_EQ(read("limits: {overcommit: {cpu: 8}}").limits.overcommit, (PerResource<double>{8, 1, 1, 1}));
  EXPECT_EQ(read("occupancy: {knee: 50%}").occupancy,
            (PerResource<HotSpot>{{0.5, 1, 4}, {0.5, 1, 4}, {0.5, 1, 4}, {1, 0, 0}}));
}

TEST(Config, NamesTheKeyAndValueOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"limits: {celing: 1}", R"(c.yaml: limits.celing: is not a known key; did you mean "ceiling"?)"},
      {"ceiling: 1", "expected one of format, profile, allow, limits"},
      {"limits: {ceiling: {ram: 1}}", "limits.ceiling.ram: is not a known key"},
      {"limits: {ceiling: 80}",
       R"(limits.ceiling: "80" is not from 0.01 to 10; for a percentage, write 80%)"},
      {"limits: {floor: -1%}", "is not from 0 to 1"},
      {"limits: {floor: .nan}", "is not a number"},
      {"limits: {floor: }", "limits.floor: has no value"},
      {"limits: {floor: [1]}", "should be a single value"},
      {"limits: {stuck_after_seconds: 2 weeks}", "is not a time"},
      {"limits: 3", "should be a map"},
      {"loss: {fixed: 5%}", "is not a number"},
      {"loss: {fixed: '1,000'}", "has two readings"},
      {"search: {evaluations: 1.5}", "is not a whole number"},
      {"search: {seed: -1}", "is not a whole number"},
      {"utilization: 0", "needs a weight above 0"},
      {"health: {fatal_below: 95%}", "has fatal_below 0.95 above warning_below 0.9"},
      {"health: {model: {terms: [{signal: x}]}}", R"(health.model.terms[0]: has no "weight")"},
      {"strategies: {a: {los: 1}}", R"(strategies.a.los: is not a known key; did you mean "loss"?)"},
      {"strategies: {a: 'los=1'}", R"(strategies.a: los: is not a known key)"},
      {R"({"search": {"seed": 1, "Seed": 2}})", "search.Seed: is given twice"},
      {"newer: 1\nformat: stowage.config/2", "is newer than this release reads"},
      {"format: stowage.plan/1", "is not the format expected here"},
      {"limits: {}\n---\nloss: {}", "holds 2 YAML documents"},
      {"{\n\"limits\": {", "line 2"},
      {std::string(2 << 20, '#'), "over the limit"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { read(each.first); }), HasSubstr(each.second)) << each.first.substr(0, 80);
  }
}

TEST(Allowances, AreReadFromTheCommandLine) {
  EXPECT_EQ(parse_allowances("job, Local-Storage,cleanup"),
            (Allowances{{Hold::job, Hold::local_storage}, true}));
  EXPECT_THAT(refusal_of([] { parse_allowances("job,sole-replicas"); }),
              HasSubstr(R"(--allow: "sole-replicas" is not known; did you mean "sole-replica"?)"));
  EXPECT_THAT(refusal_of([] { parse_allowances("budget"); }), HasSubstr("cannot be lifted"));
}

TEST(Weights, AreReadFromTheCommandLine) {
  EXPECT_EQ(parse_weights("resource=3, Loss = 0.5"), (Objectives{{0, 3, 0, 0, 0, 0.5, 0}}));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"resources=3", R"(--weights: resources: is not a known key; did you mean "resource"?)"},
      {"loss=-1", R"(--weights: loss: "-1" is not from 0)"},
      {"loss=0,5", "is not a list such as"},
      {"loss=1,loss=2", "is given twice"},
      {"loss=0", "needs a weight above 0"},
      {"", "needs a weight above 0"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { parse_weights(each.first); }), HasSubstr(each.second));
  }
}

}  // namespace
}  // namespace stowage
