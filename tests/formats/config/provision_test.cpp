#include <gmock/gmock.h>

#include "formats/config/config.hpp"
#include "formats/plan/plan_file.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;

Settings with_provision(const std::string& section) {
  return read_config(testing::Scratch().write("c.yaml", "provision: " + section));
}

TEST(ProvisionSection, IsReadAndRecordedInPlans) {
  const Settings settings = with_provision(R"(
  pools:
  - {pool: "*", exclude_types: "t*, *.metal", max_new_nodes: 0}
  - {pool: web, types: [m6*, c6*], zones: a, architectures: [ARM64], max_nodes: 20}
  spot_share: 30%
  spot_risk: 0.1
  discount: 25%
  paid:
  - {pool: web, instance_type: m5.large, zone: a, nodes: 4}
  - selector: owner=us
  - selector: {}
  node_start_seconds: 5m
  wave_seconds: 30
)");
  const ProvisionSettings expected{{{.exclude_types = {"t*", "*.metal"}, .max_new_nodes = 0},
                                    {"web", {"m6*", "c6*"}, {}, {"a"}, {"arm64"}, 20}},
                                   0.3,
                                   0.1,
                                   0.25,
                                   {{"web", "m5.large", "a", {}, 4},
                                    {.selector = Selector::equal_to({{"owner", "us"}})},
                                    {.selector = Selector{}}},
                                   300,
                                   30};
  EXPECT_EQ(settings.provision, expected);
  EXPECT_EQ(parse_plan(plan_json({.settings = settings}), "p").settings, settings);
  EXPECT_THAT(plan_json({.settings = Settings{}}), ::testing::Not(HasSubstr("provision")));
}

TEST(ProvisionSection, RefusesWhatWouldLimitNothingOrPayForAll) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{pools: [{types: []}]}", "pools[0].types: is empty"},
      {"{pools: [{pool: gpu-*}]}", "is a pattern"},
      {"{pools: [{zones: [us-*]}]}", "is a pattern"},
      {"{pools: [{architectures: [x86]}]}", "expected one of amd64, arm64"},
      {"{pools: [{max_node: 3}]}", R"(did you mean "max_nodes"?)"},
      {"{pools: [{max_nodes: -1}]}", "max_nodes"},
      {"{paid: [{}]}", "names no nodes"},
      {"{paid: [{instance_type: m5.*}]}", "is a pattern"},
      {"{discount: 100%}", "discount"},
      {"{spot_share: 30}", "spot_share"}};
  for (const auto& each : cases)
    EXPECT_THAT(testing::refusal_of([&] { with_provision(each.first); }), HasSubstr(each.second))
        << each.first;
}

}  // namespace
}  // namespace stowage
