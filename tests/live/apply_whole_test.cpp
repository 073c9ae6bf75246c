#include <fmt/format.h>

#include "tests/live/apply_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::UnorderedElementsAreArray;

constexpr int node_count = 120;

class ApplyWhole : public Applying, public ::testing::WithParamInterface<std::string> {
 protected:
  /// The scheduler spreads these thinly over all the nodes, which leaves much to consolidate.
  static void fill_cluster() {
    const std::array zones{"east", "west", "north"};
    for (int number = 0; number < node_count; ++number)
      rig().create(
          node_object(fmt::format("node-{:03}", number), number % 4 == 0 ? 8 : 4, zones.at(number % 3)));
    const std::vector<RigApp> apps{
        {.name = "web", .replicas = 48, .millicores = 700, .spread_over_zones = true},
        {.name = "api", .replicas = 40, .millicores = 1100, .stop_seconds = 2},
        {.name = "cache", .replicas = 24, .millicores = 900, .stop_seconds = 1, .one_a_node = true},
        {.name = "worker", .replicas = 40, .millicores = 1500, .start_seconds = 1},
        {.name = "db", .replicas = 12, .millicores = 2000, .stop_seconds = 1, .one_a_node = true},
        {.name = "db-log", .replicas = 12, .millicores = 500, .spread_over_zones = true}};
    for (const RigApp& app : apps) {
      Json workload = app.name.starts_with("db") ? stateful_set_object(app) : deployment_object(app);
      if (app.name == "db") workload["spec"]["podManagementPolicy"] = "Parallel";
      rig().create(workload);
      rig().create(budget_object(app.name, app.replicas / 5));
    }
    for (const RigApp& app : apps) await_serving(app.name, app.replicas);
  }

  Json cheapest_plan() const {
    const Finished optimized =
        stowage({"optimize", take_snapshot(), "-o", file("run"), "--evaluations", "12"});
    EXPECT_EQ(optimized.status, 0) << optimized.err;
    const Finished chosen =
        stowage({"choose", file("run"), "--weights", "resource=1", "-o", file("plan.json")});
    EXPECT_EQ(chosen.status, 0) << chosen.err;
    return Json::parse(contents_of(file("plan.json")));
  }
};

INSTANTIATE_TEST_SUITE_P(Each, ApplyWhole, ::testing::Values("policy", "webhook"),
                         [](const auto& each) { return each.param; });

TEST_P(ApplyWhole, SnapshotOptimizeChooseAndApplyLandEveryPod) {
  fill_cluster();
  std::map<std::string, std::string> app_of;
  for (const Json& pod : rig().items(shop_pods))
    app_of["shop/" + name_of(pod)] = text_at(pod, "/metadata/labels/app");
  const Json chosen = cheapest_plan();
  Words departures;
  Words arrivals;
  for (const Json& wave : chosen.at("waves")) {
    for (const Json& each : wave) {
      departures.push_back(app_of.at(each.at("pod")) + " " + text_at(each, "/from"));
      arrivals.push_back(app_of.at(each.at("pod")) + " " + text_at(each, "/to"));
    }
  }
  const std::set<std::string> release = chosen.at("release");
  ASSERT_GT(arrivals.size(), 40);
  ASSERT_GT(release.size(), 40);
  observe();

  const Applied run = apply({"--steering", GetParam()});
  ASSERT_TRUE(ended(run, "done"));
  const Observations observed = seen();
  EXPECT_THAT(observed.departures, UnorderedElementsAreArray(departures));
  EXPECT_THAT(observed.arrivals, UnorderedElementsAreArray(arrivals));
  ASSERT_EQ(run.report.at("moves").size(), arrivals.size());
  for (const Json& each : run.report.at("moves")) EXPECT_EQ(each.at("landed"), each.at("to")) << each;

  const Json nodes = rig().items("/api/v1/nodes");
  EXPECT_EQ(nodes.size(), node_count);
  for (const Json& each : nodes)
    EXPECT_EQ(each.at("spec").value("unschedulable", false), release.contains(name_of(each)))
        << name_of(each);
  const Json pods = rig().items(shop_pods);
  EXPECT_EQ(std::ranges::count_if(pods, is_serving), app_of.size());
  for (const Json& pod : pods)
    EXPECT_FALSE(is_serving(pod) && release.contains(text_at(pod, "/spec/nodeName")));
  fmt::print("{} moves in {} waves released {} nodes\n", arrivals.size(), chosen.at("waves").size(),
             release.size());
}

}  // namespace
}  // namespace stowage::testing
