#include "formats/plan/plan_file.hpp"

#include <gmock/gmock.h>

#include "tests/formats/config/unusual_settings.hpp"
#include "tests/formats/refusal.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

using ::testing::HasSubstr;
using testing::refusal_of;

Plan full_plan() {
  return {{{0.98, 666.4, -100.0 / 3, 1.2, 0.71, 140.2, 0.9}},
          {"shop/old-1"},
          {{{"shop/web-1", "a", "b", "u-1", "shop/ReplicaSet/web"}, {"ml/train-0", "", "c"}},
           {{"shop/web-1", "b", "c"}}},
          {"a"},
          testing::unusual_settings(),
          "0123456789abcdef",
          {{"ml/train-1"}, {"shop/db-0"}, {"c"}, {{"d", "shop/db-0", "unreachable", "not Ready"}}}};
}

TEST(PlanFile, ReadsBackWhatItWrote) {
  const testing::Scratch scratch;
  for (const Plan& plan : {full_plan(), Plan{}}) {
    write_plan(scratch.path() / "plan.json", plan);
    EXPECT_EQ(read_plan(scratch.path() / "plan.json"), plan);
  }
}

Pod demanding_pod() {
  using Operator = Requirement::Operator;
  const Selector some{{{"a", Operator::in, {"", " x"}}, {"b", Operator::does_not_exist, {}}}};
  const NodeTerm node{{{{"generation", Operator::greater, {"3"}}}},
                      {{{"metadata.name", Operator::not_in, {"a"}}}}};
  const PodTerm term{some, "zone", {"shop"}, Selector{}};
  return {.space = "ml",
          .workload = "ml/StatefulSet/db",
          .controller = Controller::stateful_set,
          .labels = {{"App", ""}, {"app", "db"}},
          .requests = {{"cpu", 1500}, {"memory", 1'000'000'001}, {"example.com/FPGA", 1000}},
          .constraints = {some,
                          NodeAffinity{{node, {}}},
                          {{}, {"k", "", TaintEffect::no_schedule}, {"k", "v", TaintEffect::no_execute}},
                          {term},
                          {{std::nullopt, "host"}, {Selector{}, "host"}},
                          {{some, "zone", 2, 3, false, false, true}, {}},
                          {{53, "UDP", "10.0.0.1"}, {80}},
                          {{node, 7}},
                          {{term, 1}},
                          {{term, 100}}},
          .claims = {"ml/shared"},
          .priority = -5};
}

TEST(PlanFile, ReadsBackWhatItCreatesAndKeeps) {
  const Plan plan{
      .creates = {{"db", {"ml/db-0", "ml/db-1"}, demanding_pod(), {"data"}, R"({"kind":"StatefulSet"})"},
                  {"nowhere", {"n"}, {.constraints = {.node_affinity = NodeAffinity{}}}},
                  {"none"}},
      .kept = {"a", "b"},
      .replicas = {{"shop/ReplicaSet/web", "a", 0}, {"shop/ReplicaSet/web", "b", 2}}};
  EXPECT_EQ(parse_plan(plan_json(plan), "p"), plan);
}

TEST(PlanFile, LeavesOutWhatACreatedPodLacks) {
  const Plan plan{.creates = {{"etl", {"etl-0"}, {.requests = {{"cpu", 500}}}, {}, R"({"a":1,"b":"1"})"}}};
  EXPECT_THAT(plan_json(plan), HasSubstr(R"(
    {
      "job": "etl",
      "names": ["etl-0"],
      "pod": {
        "requests": {"cpu": "500m"}
      },
      "manifest": {"a": 1, "b": "1"}
    }
)"));
}

TEST(PlanFile, KeepsAnyManifestExactly) {
  std::vector<std::string> manifests = {R"({"a":[null,true,1.50,"é\n\u001b\"",{}],"":[]})", R"({ "a": -0 })",
                                        R"("text")"};
  for (const std::size_t depth : {27, 28, 29, 30, 40}) {
    manifests.push_back(R"({"a":)" + std::string(depth, '[') + std::string(depth, ']') + "}");
  }
  for (const std::string& manifest : manifests) {
    const Plan plan{.creates = {{.job = "j", .manifest = manifest}}};
    EXPECT_EQ(parse_plan(plan_json(plan), "p"), plan) << manifest;
  }
}

TEST(PlanFile, OpensTheFileOfRelease01) {
  EXPECT_EQ(read_plan(testing::source_path("tests/formats/plan/release_0_1.json")), full_plan());
}

TEST(PlanFile, HasOneMoveALine) {
  EXPECT_THAT(plan_json(full_plan()), HasSubstr(R"(
  "cleanup": ["shop/old-1"],
  "creates": [],
  "waves": [
    [
      {"pod": "shop/web-1", "from": "a", "to": "b", "uid": "u-1", "workload": "shop/ReplicaSet/web"},
      {"pod": "ml/train-0", "from": null, "to": "c", "uid": null, "workload": null}
    ],
)"));
}

TEST(PlanFile, IsOfTheSecondFormatOnlyWhenAMoveStartsFirst) {
  Plan plan = full_plan();
  plan.notes.exposure = {1, {2, "b", {"shop/a", "shop/b"}}, {}};
  plan.notes.outages = {"shop/Deployment/mail"};
  plan.notes.excused = {"shop/db-0"};
  plan.settings->allow.start_first = true;
  EXPECT_THAT(plan_json(plan), HasSubstr(R"("format": "stowage.plan/1")"));
  EXPECT_EQ(parse_plan(plan_json(plan), "p"), plan);

  plan.waves[1][0].start_first = true;
  EXPECT_THAT(plan_json(plan), HasSubstr(R"("format": "stowage.plan/2")"));
  EXPECT_THAT(plan_json(plan),
              HasSubstr(R"("to": "c", "uid": null, "workload": null, "start_first": true})"));
  EXPECT_EQ(parse_plan(plan_json(plan), "p"), plan);
}

TEST(PlanFile, ReadsAMoveThatStartsFirstAsWrittenByHand) {
  for (const std::string head : {"", R"("format": "stowage.plan/2", "provision": [],)"}) {
    const Plan plan =
        parse_plan("{" + head + R"("waves": [[{"pod": "p", "to": "b", "startFirst": true}]]})", "p");
    EXPECT_TRUE(plan.waves.at(0).at(0).start_first);
  }
}

TEST(PlanFile, ReadsBackTheNodesThatItAdds) {
  const InstanceType type{"g5.xlarge",
                          1.006,
                          std::nullopt,
                          {{"cpu", 4000}, {"memory", 16 * gibibyte}},
                          {{"cpu", 3920}, {"gpu", 125}, {"pods", 58'000}},
                          "amd64",
                          "a10g",
                          {},
                          true};
  Plan plan = full_plan();
  plan.provision = {{"new-1", "g5.xlarge", "z", "a", 2, true, type}, {"new-2", "m5.large", "", "b"}};
  for (const std::optional<double> payback : {std::optional(1.5), std::optional<double>()}) {
    plan.notes.purchase = {2, 1.102, 0.25, payback};
    EXPECT_THAT(plan_json(plan), HasSubstr(R"("format": "stowage.plan/2")"));
    EXPECT_EQ(parse_plan(plan_json(plan), "p"), plan);
  }
}

TEST(PlanFile, ReadsANewNodeAsWrittenByHand) {
  const Plan plan = parse_plan(R"({"format": "stowage.plan/2", "waves": [], "provision": [
      {"node": "new-1", "instance_type": "m6a.4xlarge", "zone": "us-east-1a", "like": "node-a", "wave": 1}]})",
                               "p");
  EXPECT_EQ(plan.provision, (std::vector<Provision>{{"new-1", "m6a.4xlarge", "us-east-1a", "node-a", 1}}));
}

TEST(PlanFile, StillIgnoresAnotherToolsFieldsThatAreCloseToLaterOnes) {
  EXPECT_EQ(parse_plan(R"({"waves": [], "revision": 7, "notes": {"outage": "none", "excuse": 1}})", "p"),
            Plan{});
}

TEST(PlanFile, KeepsAnyNameAsTextThatIsSafeToPrint) {
  const Plan plan{.release = {"\"a\\\x1b[2J\u009b\u00e9"}};
  EXPECT_THAT(plan_json(plan), HasSubstr(R"("\"a\\\u001b[2J\u009b\u00e9")"));
  EXPECT_EQ(parse_plan(plan_json(plan), "p"), plan);
}

TEST(PlanFile, ReadsAPlanWrittenByHand) {
  EXPECT_EQ(parse_plan(R"({"cleanup": [], "release": ["a"], "approved_by": "ops",
                           "waves": [[{"pod": "p", "from": "a", "to": "b"}, {"pod": "q", "to": "b"}]]})",
                       "p"),
            (Plan{.waves = {{{"p", "a", "b"}, {"q", "", "b"}}}, .release = {"a"}}));
}

TEST(PlanFile, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"waves": 1, "format": "stowage.plan/3"})", R"(p.json: format: "stowage.plan/3" is newer)"},
      {R"({"format": "stowage.plan/1", "waves": [[{"pod": "p", "to": "b", "start_first": true}]]})",
       "is a stowage.plan/1, but has a move with start_first"},
      {R"({"waves": [[{"pod": "p", "to": "b", "start_frist": true}]]})", R"(did you mean "start_first"?)"},
      {R"({"waves": [[{"pod": "p", "to": "b", "start_first": "soon"}]]})", "is neither true nor false"},
      {R"({"format": "stowage.plan/2", "waves": [], "provision": [{"node": "new-1"}]})",
       R"(provision[0]: has no "instance_type")"},
      {R"({"format": "stowage.plan/1", "waves": [], "provision": [{"node": "n", "instance_type": "t", "like": "a"}]})",
       "is a stowage.plan/1, but has provision"},
      {R"({"waves": [], "provision": [{"node": "n", "instance_type": "t", "like": "a", "wave": 0}]})",
       "provision[0].wave"},
      {R"({"waves": [], "provision": [{"node": "n", "instance_type": "t", "like": "a", "type": {"price": 1}}]})",
       R"(has no "allocatable")"},
      {R"({"waves": [], "settings": {"profile": "production"}})", "settings.profile: is not a known key"},
      {R"({"format": "stowage.run/1"})", "is not the format expected here"},
      {R"({"kind": "List"})", R"(has no "waves")"},
      {R"({"waves": [], "relase": ["a"]})", R"(did you mean "release"?)"},
      {R"({"waves": [], "waves": []})", "is given twice"},
      {R"({"waves": [{"pod": "p", "to": "b"}]})", "waves[0]: should be a list"},
      {R"({"waves": [[], [{"pod": "p"}]]})", R"(waves[1][0]: has no "to")"},
      {R"({"waves": [[{"pod": "p", "form": "a", "to": "b"}]]})", R"(did you mean "from"?)"},
      {R"({"waves": [[{"pod": "", "to": "b"}]]})", "waves[0][0].pod: is empty"},
      {R"({"waves": [], "settings": {"limits": {"floor": 2}}})", "settings.limits.floor"},
      {R"({"waves": [], "creates": [{"job": "j"}]})", R"(creates[0]: has no "names")"},
      {R"({"waves": [], "creates": [{"job": "j", "names": [], "pod": {"request": {}}}]})",
       R"(did you mean "requests"?)"},
      {R"({"waves": [], "replicas": [{"workload": "w", "node": "a", "count": -1}]})", "replicas[0].count"},
      {R"({"waves": [[)", "is not valid JSON"},
      {R"({"waves": []} {})", "is not valid JSON"},
      {"", "is not valid JSON"},
      {"[]", "should be a map"},
      {std::string(100'000, '['), "nests deeper than the limit"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(refusal_of([&] { parse_plan(each.first, "p.json"); }), HasSubstr(each.second))
        << each.first.substr(0, 80);
  }
}

}  // namespace
}  // namespace stowage
