// An ordinary company's cluster, which goes on changing before and while an approved plan is applied.
// STOWAGE_COMPANY_SEED=2 makes another.

#include <random>

#include <fmt/format.h>

#include "tests/live/apply_fixture.hpp"

namespace stowage::testing {
namespace {

unsigned company_seed() {
  const char* given = std::getenv("STOWAGE_COMPANY_SEED");
  return given == nullptr ? 1 : std::stoul(given);
}

class ApplyCompany : public Applying {
 protected:
  static constexpr int nodes = 30;
  static constexpr int deployments = 130;

  int roll(int least, int most) { return std::uniform_int_distribution(least, most)(dice_); }
  int one_of(const std::vector<int>& values) {
    return values.at(roll(0, static_cast<int>(values.size()) - 1));
  }

  Json invent_deployment(int number) {
    RigApp app{.name = fmt::format("app{}", number),
               .replicas = one_of({1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6}),
               .millicores = one_of({100, 100, 250, 250, 250, 500, 500, 1000}),
               .start_seconds = roll(0, 2),
               .stop_seconds = roll(0, 1)};
    app.one_a_node = app.replicas > 1 && roll(0, 4) == 0;
    app.spread_over_zones = app.replicas > 2 && !app.one_a_node && roll(0, 2) == 0;
    Json object = deployment_object(app);
    if (roll(0, 2) == 0)
      object["spec"]["template"]["spec"]["volumes"][0] = {{"name", "scratch"}, {"emptyDir", Json::object()}};
    apps_.push_back(app);
    return object;
  }

  void fill_cluster() {
    const std::array zones{"east", "west", "north"};
    for (int number = 0; number < nodes; ++number)
      rig().create(
          node_object(fmt::format("node-{:02}", number), number % 5 == 0 ? 16 : 8, zones.at(number % 3)));
    Json agent = deployment_object({"agent", 1, 100});
    agent["kind"] = "DaemonSet";
    agent["spec"].erase("replicas");
    rig().create(agent);
    std::vector<Json> workloads;
    workloads.reserve(deployments + 4);
    for (int number = 0; number < deployments; ++number) workloads.push_back(invent_deployment(number));
    for (const char* name : {"db", "queue", "search"})
      workloads.push_back(stateful_set_object({.name = name, .replicas = 3, .one_a_node = true}));
    workloads.push_back(deployment_object({"daytime", 26}));
    start_served(workloads);
    for (const Json& workload : workloads) {
      const int replicas = workload.at("spec").at("replicas");
      if (replicas < 3 || name_of(workload) == "daytime") continue;
      rig().create(budget_object(name_of(workload), 1));
      await_serving(name_of(workload), replicas);
    }
  }

  Json approved_plan() const {
    const Finished optimized = stowage(
        {"optimize", take_snapshot(), "--profile", "production", "-o", file("run"), "--evaluations", "12"});
    EXPECT_EQ(optimized.status, 0) << optimized.err;
    const Finished chosen =
        stowage({"choose", file("run"), "--weights", "resource=1", "-o", file("plan.json")});
    EXPECT_EQ(chosen.status, 0) << chosen.err;
    return Json::parse(contents_of(file("plan.json")));
  }

  /// A rollout, a scale-up that a later change takes back, a scale-down, or a Job.
  void change_something() {
    RigApp& app = apps_.at(roll(0, deployments - 1));
    const auto scale = [](const RigApp& each, int replicas) {
      rig().patch(deployment_path(each.name), {{"spec", {{"replicas", replicas}}}});
    };
    const int turn = changes_++ % 4;
    if (turn == 0) {
      roll_out(app.name);
    } else if (turn == 1) {
      scale(app, app.replicas + 1);
      scaled_up_.push_back(&app);
    } else if (turn == 2 && scaled_up_.size() > 3) {
      scale(*scaled_up_.front(), scaled_up_.front()->replicas);
      scaled_up_.erase(scaled_up_.begin());
    } else if (turn == 2 && app.replicas == 2) {
      scale(app, --app.replicas);
    } else {
      Json job = job_object({fmt::format("job{}", changes_), 1, 250});
      job["spec"]["template"]["metadata"]["annotations"]["fake-kubelet/run-seconds"] =
          std::to_string(roll(10, 30));
      rig().create(job);
    }
  }

  std::vector<RigApp> apps_;
  int changes_ = 0;

 private:
  std::mt19937 dice_{company_seed()};
  std::vector<const RigApp*> scaled_up_;
};

TEST_F(ApplyCompany, RepairEmptiesTheApprovedNodesAndNoServiceGoesDown) {
  fill_cluster();
  const Json approved = approved_plan();
  const Words release = approved.at("release");
  ASSERT_GE(release.size(), nodes / 3);
  std::size_t planned = 0;
  for (const Json& wave : approved.at("waves")) planned += wave.size();
  watch_endpoints();
  // The cheapest plan has no room to spare, and a cluster that outgrows it rightly keeps a node to survive.
  rig().patch(deployment_path("daytime"), {{"spec", {{"replicas", 2}}}});
  while (changes_ < 40) change_something();
  ASSERT_TRUE(eventually([&] { return apply({"--dry-run"}).status == 1; }));

  const auto applying = start({"--repair", "--repair-wait", "3m"});
  while (changes_ < 100 && !applying->ended()) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    change_something();
  }
  const Applied run(applying->wait());
  EXPECT_TRUE(ended(run, "done"));
  EXPECT_THAT(run.report.at("released").get<Words>(), ::testing::UnorderedElementsAreArray(release));
  for (const std::string& name : release) {
    EXPECT_TRUE(cordoned(name));
    EXPECT_THAT(apps_on(name), ::testing::ElementsAre("agent")) << name;
  }
  EXPECT_LE(evictions().size(), planned + (planned + 3) / 4);
  fmt::print(
      "{} of {} nodes released in {} evictions, of {} planned, with {} repairs, {} changes and {} changes of "
      "endpoints\n",
      run.report.at("released").size(), release.size(), evictions().size(), planned,
      run.report.at("repairs").dump(), changes_, endpoint_changes());
}

}  // namespace
}  // namespace stowage::testing
