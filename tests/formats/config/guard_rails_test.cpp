#include <gmock/gmock.h>

#include "cluster/profile.hpp"
#include "formats/config/config.hpp"
#include "formats/config/config_file.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Settings rails_in(std::string_view text) { return read_config(testing::Scratch().write("c.yaml", text)); }

Selector web_tiers() {
  return {{{"app", Requirement::Operator::in, {"web"}}, {"tier", Requirement::Operator::in, {"a", "b"}}}};
}

TEST(GuardRails, AreReadAndReadBack) {
  const Settings expected{
      .allow = {.holds = {Hold::empty_dir}, .start_first = true},
      .loss = {.start_first_factor = 0.25},
      .survive = Survive::zone,
      .growth = {0.2, true},
      .hold = {{.namespaces = {"pay", "auth"}}, {.selector = web_tiers(), .pools = {"General Purpose"}}},
      .lift = {{{.volumes = {"cache"}}, {Hold::empty_dir}}, {{.selector = Selector{}}, {Hold::job}, true}},
      .least_nodes = {{"gpu", "*", 2}, {"", "", 5}},
      .waves = {10, 2},
      .live_migration = true};
  EXPECT_EQ(rails_in(R"yaml(
allow: start-first, empty-dir
loss: {start_first_factor: 25%}
survive: Zone
growth: {share: 20%, autoscalers: yes}
hold:
  - namespaces: pay, auth
  - selector: app=web,tier in (a,b)
    pools: [General Purpose]
lift:
  - {volumes: cache, allow: empty-dir}
  - {selector: {}, allow: [job, start_first]}
least-nodes: [{pool: gpu, zone: "*", nodes: 2}, {nodes: 5}]
waves: {moves: 10, moves_per_node: 2}
live_migration: true
)yaml"),
            expected);
  EXPECT_EQ(rails_in(config_json(expected)), expected);
  EXPECT_EQ(rails_in("hold: [{pools: cafe\u0301}]").hold.at(0).pools.at(0), "caf\u00e9");
  EXPECT_EQ(rails_in("growth: 20%").growth, Growth{0.2});
}

TEST(GuardRails, TakeASelectorAsKubectlOrAManifestHasIt) {
  const auto selector_of = [](const std::string& text) {
    return rails_in("hold: [{selector: " + text + "}]").hold.at(0).selector;
  };
  EXPECT_EQ(selector_of("'app == web, tier in (a, b)'"), web_tiers());
  EXPECT_EQ(selector_of("'app=web,\u00a0tier\u00a0in (a,b)'"), web_tiers());
  EXPECT_EQ(
      selector_of("{matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [a, b]}]}"),
      web_tiers());
  EXPECT_EQ(selector_of("{app: web, canary: true}"),
            Selector::equal_to({{"app", "web"}, {"canary", "true"}}));
}

TEST(GuardRails, AScopeOfAllPodsIsWrittenSoThatItCanBeRead) {
  EXPECT_EQ(rails_in(config_json({.hold = {PodScope{}}})).hold.at(0), PodScope{.selector = Selector{}});
}

TEST(GuardRails, AreWrittenOnlyWhenSetSinceRelease01RefusesThem) {
  const std::string text = config_json({.allow = {{Hold::local_storage}, true}});
  for (const char* word : {"profile", "survive", "growth", "\"hold\"", "lift", "least_nodes", "waves",
                           "live_migration", "start_first", "start-first", "empty-dir"})
    EXPECT_THAT(text, Not(HasSubstr(word)));
}

TEST(GuardRails, NameTheKeyAndValueOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"profile: prodution", R"(profile: "prodution" is not known; did you mean "production"?)"},
      {"survive: region", "expected one of none, node, zone"},
      {"growth: 20", "for a percentage, write 20%"},
      {"growth: {hpa: true}", "growth.hpa: is not a known key"},
      {"hold: {namespaces: [a]}", "hold: should be a list"},
      {"hold: [pay]", R"(hold[0]: "pay" should be a map)"},
      {"hold: [{}]", "hold[0]: names no pods"},
      {"hold: [{namespace: a}]", R"(did you mean "namespaces"?)"},
      {"hold: [{namespaces: [team-*]}]", R"(hold[0].namespaces: "team-*" is a pattern)"},
      {"hold: [{selector: 'app: web'}]", R"(hold[0].selector: "app: web" cannot be read at ": web")"},
      {"hold: [{selector: [a=b]}]", "hold[0].selector: is a list"},
      {"hold: [{selector: {matchLabels: {a: b}, c: d}}]", "selector.c: is not a known key"},
      {"hold: [{selector: {matchExpressions: [{key: a, operator: In}]}}]",
       "matchExpressions[0]: needs values"},
      {"hold: [{selector: {matchExpressions: [{key: a, operator: Exists, values: [b]}]}}]", "takes none"},
      {"hold: [{selector: {matchExpressions: [{key: a, operator: Gt, values: [b]}]}}]", "one whole number"},
      {"lift: [{allow: job}]", "lift[0]: names no pods"},
      {"lift: [{namespaces: [], pools: [a], allow: job}]", "lift[0].namespaces: is empty"},
      {"lift: [{namespaces: , pools: [a], allow: job}]", "lift[0].namespaces: is empty"},
      {"lift: [{selector: '', pools: [a], allow: job}]", "to select every pod, write {}"},
      {"lift: [{selector: , pools: [a], allow: job}]", "lift[0].selector: has no value"},
      {"lift: [{pools: [a]}]", R"(lift[0]: has no "allow")"},
      {"lift: [{pools: [a], allow: []}]", "lift[0].allow: is empty"},
      {"lift: [{pools: [a], allow: cleanup}]", "cannot be granted to some pods only"},
      {"lift: [{pools: [a], allow: budget}]", "cannot be lifted"},
      {"allow: config", "cannot be lifted"},
      {"least_nodes: [{pool: a}]", R"(least_nodes[0]: has no "nodes")"},
      {"least_nodes: [{nodes: -1}]", "is not a whole number"},
      {"waves: {moves: 2.5}", "waves.moves"},
      {"loss: {start_first_factor: 2}", "is not from 0 to 1"},
  };
  for (const auto& each : cases)
    EXPECT_THAT(testing::refusal_of([&] { rails_in(each.first); }), HasSubstr(each.second)) << each.first;
}

TEST(Profiles, DependOnTheClusterAndYieldToEachKeyWhereverItStands) {
  const testing::Scratch scratch;
  const Traits vms{.migrates = true};
  const ConfigFile plain(scratch.write("a.yaml", "allow:\nprofile: production"));
  EXPECT_EQ(plain.settings({}), with_production_profile({}, {}));
  EXPECT_EQ(plain.settings(vms), with_production_profile({}, vms));
  EXPECT_EQ(plain.settings({}, Profile::none), Settings{});

  const std::string keys = "survive: none\nwaves: {moves: 3}\nallow: [job]\n";
  const Settings expected{
      .allow = {{Hold::job}}, .waves = {3, 2}, .live_migration = true, .choose = {"steady"}};
  EXPECT_EQ(ConfigFile(scratch.write("b.yaml", keys + "profile: production")).settings(vms), expected);
  EXPECT_EQ(ConfigFile(scratch.write("c.yaml", keys)).settings(vms, Profile::production), expected);
  EXPECT_TRUE(rails_in("profile: production").allow.start_first);
}

}  // namespace
}  // namespace stowage
