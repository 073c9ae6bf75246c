#include <gmock/gmock.h>

#include "formats/config/config.hpp"
#include "formats/config/config_file.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using LimitKind = ChoiceLimit::Kind;

Settings choice_in(std::string_view text) { return read_config(testing::Scratch().write("c.yaml", text)); }

TEST(ChoiceConfig, IsReadAndReadBack) {
  const ChoiceLimits limits{{{Objective::health, {LimitKind::from_today, -0.00001}},
                             {Objective::resource, {LimitKind::share, -0.07}},
                             {Objective::residual, {LimitKind::outright, -50}},
                             {Objective::occupancy, {}},
                             {Objective::loss, {LimitKind::from_today, 2}},
                             {Objective::quality, {LimitKind::outright, 0.9}}},
                            {LimitKind::outright, 50}};
  const Settings expected{.choose = {"steady", limits, {.move = 0.004, .quality = 0, .margin = 0.05}}};
  EXPECT_EQ(choice_in(R"yaml(
choose:
  strategy: steady
  limits:
    health: today-0.00001
    resource: Today - 7 %
    residual: -50
    occupancy: today
    utilization: none
    loss: today+2
    quality: 90%
    moves: 50
  steady: {move: 0.004, quality: 0, margin: 5%}
)yaml"),
            expected);
  EXPECT_EQ(choice_in(config_json(expected)), expected);
  EXPECT_EQ(parse_limits("health=today-0.00001,resource=today-7%, residual=-50;occupancy = today,"
                         "loss=today+2,quality=0.9,moves=50"),
            limits);
  EXPECT_THAT(config_json({}), Not(HasSubstr("choose")));
}

TEST(ChoiceConfig, LaterLimitsReplaceOrLiftOnlyThoseThatTheyName) {
  const ChoiceLimits earlier = parse_limits("occupancy=today,loss=3,quality=0.5,moves=9");
  EXPECT_EQ(parse_limits("loss=4,quality=none,moves=none", earlier), parse_limits("occupancy=today,loss=4"));
  const ConfigFile later(
      testing::Scratch().write("c.yaml", "choose: {limits: loss=none, steady: {move: 2}}"));
  EXPECT_EQ(later.choice_over({"safest", earlier, {.move = 1, .loss = 1}}),
            (ChoiceSettings{"safest", parse_limits("loss=none", earlier), {.move = 2, .loss = 1}}));
}

TEST(ChoiceConfig, TheProfileChoosesSteadilyUnlessTheConfigNamesAnotherStrategy) {
  EXPECT_EQ(choice_in("profile: production\nchoose: {limits: {moves: 5}}").choose.strategy, "steady");
  EXPECT_EQ(choice_in("choose: {strategy: night}\nstrategies: {night: loss=1}\nprofile: production")
                .choose.strategy,
            "night");
}

TEST(ChoiceConfig, NamesTheKeyAndValueOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"strategy: stedy", R"("stedy" for choose.strategy, which is not known; did you mean "steady"?)"},
      {"limits: {ocupancy: 1}", R"(did you mean "occupancy"?)"},
      {"limits: {occupancy: tody}", R"(choose.limits.occupancy: "tody" is not a limit such as)"},
      {"limits: {occupancy: today*2}", R"("today*2" is not a limit)"},
      {"limits: {occupancy: today+}", R"("today+" is not a limit)"},
      {"limits: {occupancy: today+-1}", R"("today+-1" is not a limit)"},
      {"limits: {occupancy: .nan}", "choose.limits.occupancy"},
      {"limits: {occupancy: }", "choose.limits.occupancy: has no value"},
      {"limits: {occupancy: -1}", "is not from 0 to"},
      {"limits: {resource: 80%}", "write it like today-10%"},
      {"limits: {quality: 90}", "for a percentage, write 90%"},
      {"limits: {moves: 2.5}", "is not a whole number"},
      {"limits: occupancy<5", "is not a list such as occupancy=today,moves=50"},
      {"limits: 'loss=1,loss=2'", "is given twice"},
      {"steady: {move: -1}", "choose.steady.move"},
      {"steady: {margin: 5}", "for a percentage, write 5%"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(testing::refusal_of([&] { choice_in("choose: {" + each.first + "}"); }),
                HasSubstr(each.second))
        << each.first;
  }
  EXPECT_THAT(testing::refusal_of([] { parse_limits(" "); }), HasSubstr("names no limit"));
}

}  // namespace
}  // namespace stowage
