#include "tests/apps/sized_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Lt;
using ::testing::Not;

using Rightsize = SizedCluster;

TEST_F(Rightsize, LowersWhatIsHoardedAndShowsItsEvidence) {
  deploy_hoarder("web", 3);
  const Object row = advice();
  EXPECT_EQ(row["workload"], "shop/Deployment/web");
  EXPECT_EQ(row["container"], "app");
  EXPECT_EQ(row["replicas"], 3);
  EXPECT_THAT(row["cpu"].get<double>(), AllOf(Gt(0.2), Lt(0.3)));
  EXPECT_THAT(row["memory"].get<double>() / mebibyte, AllOf(Gt(550), Lt(800)));
  EXPECT_EQ(row["cpu_today"], 2);
  EXPECT_EQ(row["memory_peak"], 500 * mebibyte);
  EXPECT_EQ(row["cpu_backtest_days"], 6);
  EXPECT_EQ(row["cpu_backtest_over"], 0);
  EXPECT_LE(widest_line(run("rightsize").out), 110);
}

TEST_F(Rightsize, RaisesWhatIsTooSmallWithItsLimit) {
  measure("web", "app", steadily(180), steadily(100));
  resources_of(deploy("web", Object::array({container("app", "100m", "128Mi")})))["limits"] = {
      {"cpu", "200m"}};
  const Object row = advice();
  EXPECT_EQ(row["cpu_verdict"], "raise");
  EXPECT_GT(row["cpu"], 0.2);
  EXPECT_NEAR(row["cpu_limit"], 1.25 * row["cpu"].get<double>(), 0.005);
  // It has never passed this request.
  EXPECT_GT(row["memory_wanted"], 128 * mebibyte);
  EXPECT_EQ(row["memory"], 128 * mebibyte);
}

TEST_F(Rightsize, ItsOwnAdviceNeedsNoChange) {
  Object& pod = deploy_hoarder();
  const Object row = advice();
  resources_of(pod)["requests"] = {{"cpu", row["cpu"]}, {"memory", row["memory"]}};
  EXPECT_THAT(run("rightsize").out, HasSubstr("none should change"));
}

TEST_F(Rightsize, AStricterRiskCoversARareSpike) {
  measure("web", "app", steadily(200), [](int ago) { return ago == 100 ? 3000 : 500; });
  deploy("web", Object::array({container("app", "2", "8Gi")}));
  EXPECT_LT(advice({"--risk", "memory=20%"})["memory"], 3000 * mebibyte);
  EXPECT_GT(advice({"--risk", "memory=2%"})["memory"], 3000 * mebibyte);
}

TEST_F(Rightsize, MemoryThatHasJustGrownIsNoSpike) {
  measure("web", "app", steadily(200), [](int ago) { return ago < 2 ? 12'000 : 4000; });
  deploy("web", Object::array({container("app", "2", "24Gi")}));
  EXPECT_GT(advice()["memory"], 12'000 * mebibyte);
}

TEST_F(Rightsize, CoversOfficeHoursAlsoAfterAWeekendAndAWeeklyPeak) {
  const auto at_work = [](int ago) { return ago % 168 >= 60 && ago % 24 >= 12 && ago % 24 < 18; };
  measure(
      "web", "app", [&](int ago) { return at_work(ago) ? 3500 : 100; },
      [](int ago) { return ago % 168 == 160 ? 13'000 : 900; }, 14 * 24);
  deploy("web", Object::array({container("app", "7", "24Gi")}));
  for (int calm = 0; calm < 9; ++calm) deploy_hoarder("calm" + std::to_string(calm));
  for (const Object& row : printed("rightsize")) {
    if (row["workload"] != "shop/Deployment/web") continue;
    EXPECT_GT(row["cpu"], 3.5);
    EXPECT_GT(row["memory"], 13'000 * mebibyte);
    return;
  }
  FAIL() << "web has no row";
}

TEST_F(Rightsize, CpuCoversTheOneReplicaThatIsAlwaysBusy) {
  for (const std::string idle : {"b", "c", "d", "f", "g", "h"})
    add(usage_record("shop/web-7c8-x2x2" + idle, "app", "cpu", steadily(100), now));
  measure("web", "app", steadily(5000), steadily(500));
  deploy("web", Object::array({container("app", "7", "1Gi")}));
  EXPECT_GT(advice({"--risk", "20%"})["cpu"], 5);
}

TEST_F(Rightsize, LowersNothingThatCrashesOrWhoseUsageIsOld) {
  Object& pod = deploy_hoarder("web", 2);
  pod["status"] = Object::parse(
      R"({"conditions": [{"type": "Ready", "status": "False"}], "containerStatuses": [{"name": "app", "restartCount": 850}]})");
  EXPECT_EQ(advice()["cpu_verdict"], "unhealthy");
  pod["status"] = {{"phase", "Failed"}};
  EXPECT_EQ(advice()["memory_verdict"], "unhealthy");
  add(usage_record("shop/gone", "app", "cpu", steadily(1), now + 500'000, 1));
  EXPECT_THAT(advice()["cpu_note"], HasSubstr("no sample in the last 5 days"));
}

TEST_F(Rightsize, LeavesAWorkloadWhoseTemplateIsAheadOfItsPods) {
  deploy_hoarder();
  Object& deployment = add(
      "Deployment", "web",
      R"({"template": {"spec": {"containers": [{"name": "app", "resources": {"limits": {"memory": "4Gi"}}}]}}})");
  EXPECT_EQ(advice()["cpu_verdict"], "replicas-differ");
  deployment["spec"]["template"]["spec"]["containers"][0] = container("app", "2", "4Gi");
  deployment["metadata"]["ownerReferences"] = {{{"kind", "Grafana"}, {"name", "main"}, {"controller", true}}};
  EXPECT_THAT(run("rightsize", {"--patches", file("patches")}).out,
              AllOf(HasSubstr("nothing to patch"), HasSubstr("set its size in Grafana main")));
}

TEST_F(Rightsize, LeavesWhatHasLittleHistory) {
  measure("web", "app", steadily(200), steadily(500), 30);
  deploy("web", Object::array({container("app", "2", "4Gi")}));
  EXPECT_EQ(advice()["cpu_verdict"], "short-history");
  EXPECT_EQ(advice()["cpu"], 2);
  EXPECT_THAT(run("rightsize", {"--min-history", "1d"}).err, HasSubstr("shows no weekly peak"));
}

TEST_F(Rightsize, LeavesWhatAnAutoscalerScalesOnAndGivesTheMatchingTarget) {
  deploy_hoarder();
  Object& spec = add("HorizontalPodAutoscaler", "web",
                     R"({"maxReplicas": 9, "scaleTargetRef": {"kind": "Deployment", "name": "web"},
      "metrics": [{"resource": {"name": "cpu", "target": {"averageUtilization": 10}}}]})")["spec"];
  const Object row = advice();
  EXPECT_EQ(row["cpu"], 2);
  EXPECT_THAT(row["cpu_note"],
              HasSubstr("a target of " + std::to_string(std::lround(20 / row["cpu_wanted"].get<double>()))));
  EXPECT_EQ(row["memory_verdict"], "lower");

  spec["metrics"][0]["resource"]["target"] = {{"averageValue", "500m"}};
  EXPECT_EQ(advice()["cpu_verdict"], "lower");
  spec["metrics"][0] = Object::parse(
      R"({"containerResource": {"name": "memory", "container": "app", "target": {"averageUtilization": 60}}})");
  EXPECT_EQ(advice()["memory_verdict"], "hpa");
  spec.erase("metrics");
  EXPECT_EQ(advice()["cpu_verdict"], "hpa");
}

TEST_F(Rightsize, KeepsTheQosClassUnlessAsked) {
  Object& resources = resources_of(deploy_hoarder());
  resources["limits"] = resources["requests"];
  EXPECT_EQ(advice()["memory_verdict"], "qos");
  const Object changed = advice({"--change-qos"});
  EXPECT_EQ(changed["memory_verdict"], "lower");
  EXPECT_EQ(changed["memory_limit"], 4096 * mebibyte);
  resources = Object::object();
  EXPECT_EQ(advice()["cpu_verdict"], "qos");
  EXPECT_EQ(advice({"--change-qos"})["cpu_verdict"], "raise");
}

TEST_F(Rightsize, KeepsWithinALimitRange) {
  Object& pod = deploy_hoarder();
  resources_of(pod)["limits"] = {{"memory", "8Gi"}};
  pod["metadata"]["annotations"] = {{"kubernetes.io/limit-ranger", "set"}};
  EXPECT_EQ(advice()["cpu_verdict"], "limit-range");
  Object& entry = add("LimitRange", "sizes", R"({"limits": [{"type": "Container", "min": {"cpu": "500m"},
      "maxLimitRequestRatio": {"memory": "4"}}]})")["spec"]["limits"][0];
  EXPECT_EQ(advice()["cpu"], 0.5);
  EXPECT_EQ(advice()["memory"], 2048 * mebibyte);
  entry["type"] = "Pod";
  EXPECT_EQ(advice()["cpu"], 2);
  entry["min"]["cpu"] = "half";
  EXPECT_THAT(run("rightsize").err, AllOf(HasSubstr("LimitRange shop/sizes"), HasSubstr("half")));
}

TEST_F(Rightsize, RaisesNothingPastANodeAQuotaOrARange) {
  measure("web", "app", steadily(7900), steadily(500));
  deploy("web", Object::array({container("app", "4", "128Mi")}), 2);
  EXPECT_EQ(advice()["cpu_verdict"], "no-node-fits");
  objects[0]["status"]["allocatable"]["cpu"] = objects[1]["status"]["allocatable"]["cpu"] = "16";
  objects[1]["spec"]["unschedulable"] = true;
  EXPECT_THAT(advice()["cpu_note"], HasSubstr("room for 1 of its 2"));
  objects[1].erase("spec");
  EXPECT_EQ(advice()["memory_verdict"], "raise");
  add("ResourceQuota", "cap",
      R"({"hard": {"memory": "1600Mi"}})")["status"] = {{"used", {{"memory", "256Mi"}}}};
  add("LimitRange", "sizes", R"({"limits": [{"type": "Container", "max": {"cpu": "6"}}]})");
  EXPECT_EQ(advice()["memory_verdict"], "quota");
  EXPECT_EQ(advice()["cpu_verdict"], "limit-range");
}

TEST_F(Rightsize, MemoryNeverGoesUnderARecentOomKill) {
  Object& pod = deploy_hoarder();
  resources_of(pod)["limits"] = {{"memory", "4Gi"}};
  pod["status"]["containerStatuses"] = Object::parse(
      R"([{"name": "app", "lastState": {"terminated": {"reason": "OOMKilled", "finishedAt": "2025-06-10T00:00:00Z"}}}])");
  const Object row = advice();
  EXPECT_GT(row["memory"], 4096 * mebibyte);
  EXPECT_EQ(row["memory_limit"], row["memory"]);

  pod["status"]["containerStatuses"][0]["lastState"]["terminated"]["finishedAt"] = "2025-01-01T00:00:00Z";
  EXPECT_EQ(advice()["memory_verdict"], "lower");
  Object& kill = add(usage_record("shop/web-7c8-x2x2z", "app", "memory", steadily(2000), now, 1));
  kill["kind"] = "OomKills";
  EXPECT_EQ(advice()["memory"], 2400 * mebibyte);
  kill["series"][0]["values"] = {{now, "0"}};
  EXPECT_EQ(advice()["memory_verdict"], "oom-kill");
}

TEST_F(Rightsize, DoesNotLowerWhatIsThrottled) {
  deploy_hoarder();
  add(usage_record("shop/web-7c8-x2x2z", "app", "cpu", steadily(400), now, 24))["kind"] = "Throttling";
  EXPECT_EQ(advice()["cpu_verdict"], "throttled");
  EXPECT_EQ(advice()["throttled"], 0.125);
}

TEST_F(Rightsize, LeavesPodsThatOthersSizeOrThatDiffer) {
  Object& pod = deploy_hoarder("web", 2);
  resources_of(pod)["requests"]["cpu"] = "1";
  EXPECT_EQ(advice()["memory_verdict"], "replicas-differ");
  pod["spec"]["resources"] = resources_of(pod);
  EXPECT_EQ(advice()["memory_verdict"], "pod-level");
  pod["metadata"]["annotations"] = {{"vpaUpdates", "x"}};
  EXPECT_EQ(advice()["memory_verdict"], "vpa");
}

TEST_F(Rightsize, UsageOfAWholePodSizesOnlyASoleContainer) {
  measure("web", "", steadily(200), steadily(500));
  Object& pod = deploy("web", Object::array({container("app", "2", "4Gi")}));
  EXPECT_EQ(advice()["cpu_verdict"], "lower");
  pod["spec"]["containers"].push_back(container("proxy", "1", "1Gi"));
  EXPECT_EQ(advice()["cpu_verdict"], "not-by-container");
}

TEST_F(Rightsize, SizesEachVmAndRoundsToWholeCpusOnRequest) {
  folder.write("vms/nodes.csv", "node,cpu,memory_gib\nhost,64,256\n");
  folder.write("vms/pods.csv", "pod,node,cpu,memory_gib,workload\n=busy,host,8,16,db\nidle,host,8,16,db\n");
  std::string usage = "time,=busy,idle\n";
  for (std::int64_t hour = 0; hour < 100; ++hour) usage += std::to_string(now + 3600 * hour) + ",2200,100\n";
  folder.write("vms/usage-cpu_milli.csv", usage);
  const Finished done = run_stowage({"rightsize", file("vms"), "--whole-cpus", "-o", "-"});
  EXPECT_THAT(done.out, AllOf(HasSubstr("\nidle,idle,1,17179869184,"), HasSubstr("\n'=busy,'=busy,3,")));
}

TEST_F(Rightsize, PatchesOnlyContainersThatTheTemplateHas) {
  measure("web", "proxy", steadily(20), steadily(50));
  deploy_hoarder()["spec"]["containers"].push_back(container("proxy", "1", "1Gi"));
  EXPECT_THAT(run("rightsize", {"--patches", file("patches")}).out, HasSubstr("it may be injected"));
  add("ReplicaSet", "web-5d9", R"({"template": {"spec": {"containers": [{"name": "app"}]}}})")["apiVersion"] =
      "apps/v1";
  EXPECT_THAT(run("rightsize", {"--patches", file("patches")}).out, HasSubstr("it is injected"));
  EXPECT_THAT(contents_of(file("patches/shop/deployment-web.yaml")),
              AllOf(HasSubstr("# was 4Gi"), Not(HasSubstr("proxy"))));
  EXPECT_THAT(run("rightsize", {"--patches", file("patches")}).err, HasSubstr("is not an empty folder"));
}

TEST_F(Rightsize, RefusesWhatItCannotGoBy) {
  deploy("web", Object::array({container("app", "2", "4Gi")}));
  const std::vector<std::pair<Words, const char*>> cases = {
      {{}, "no cpu or memory usage"},
      {{"--risk", "95%"}, "from 0.1% to 20%"},
      {{"--risk", "disk=1%"}, "neither cpu nor memory"},
      {{"--min-history", "30d"}, "from 1h to 14d"},
      {{"-o", file("sizes.yaml")}, "neither .csv nor .json"}};
  for (const auto& [options, cause] : cases) {
    const Finished done = run("rightsize", options);
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace stowage::testing
