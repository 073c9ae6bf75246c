// Each test named WorkedExample is the example on that objective's page in docs/objectives/.

#include <cmath>
#include <functional>

#include <gtest/gtest.h>

#include "cluster/input_error.hpp"
#include "models/node_health.hpp"
#include "planner/verify.hpp"
#include "tests/support/builders.hpp"

namespace stowage::testing {
namespace {

double score(Objective objective, const Sketch& sketch, const Plan& plan = {}) {
  const Verdict verdict = verify(sketch.snapshot(), sketch.settings, plan);
  EXPECT_FALSE(verdict.violation) << verdict.violation->message;
  return verdict.summary.objectives[objective];
}

TEST(Health, WorkedExample) {
  Sketch s;
  s.add_node("a");
  s.add_node("b").problems = {"DiskPressure"};
  s.add_replicas("web", {"a", "a", "a", "b"});
  EXPECT_NEAR(score(Objective::health, s), 0.9652, 5e-5);
  EXPECT_NEAR(score(Objective::health, s, plan_of({{"web-4 b>a"}})), 0.9933, 5e-5);
}

TEST(Health, CountsOnlyThePodsThatGoOnRunning) {
  Sketch s;
  s.add_node("a");
  s.add_node("b").problems = {"DiskPressure"};
  s.add_replicas("web", {"a", "", "b"});
  terminate(s.pod("web-3"));
  s.add_pod("agent-1", "b").node_bound = true;
  EXPECT_NEAR(score(Objective::health, s), (0.9933 + 0.8808) / 2, 1e-4);
  EXPECT_NEAR(score(Objective::health, s, plan_of({}, {"b"})), 0.9933, 1e-4);
}

TEST(Health, ReadsRestartsStuckPodsAndANodesOwnSignals) {
  Sketch s;
  s.add_node("a");
  s.add_pod("web-1", "a").restarts = 500;
  terminate(s.add_pod("web-2", "a"), 1000);
  const auto health = [&] { return assess_nodes(s.snapshot(), s.settings)[0].probability; };
  EXPECT_DOUBLE_EQ(health(), 1 / (1 + std::exp(-5 + 0.6 * std::log1p(10.0 / 2) + 1.2 * std::log1p(1))));
  s.settings.health.model = {-1, {{"ecc_errors", 0.5}}};
  EXPECT_THROW(health(), InputError);
  s.node("a").signals["ecc_errors"] = 2;
  EXPECT_DOUBLE_EQ(health(), 0.5);
}

TEST(Grades, FollowHealthAndAlerts) {
  Sketch s;
  s.add_node("a");
  s.add_node("b").problems = {"DiskPressure"};
  s.add_node("c").alerts = {{"fan", Severity::p2}};
  s.add_node("d").alerts = {{"fan", Severity::p1}, {"fire", Severity::p0}};
  s.add_node("e").problems = {"DiskPressure", "PIDPressure"};
  s.add_node("f").ready = false;
  s.settings.health.model.terms[0].weight = 0;
  std::string grades;
  for (const NodeHealth& node : assess_nodes(s.snapshot(), s.settings)) grades += name_of(node.grade).front();
  EXPECT_EQ(grades, "hwwfff");
}

TEST(Grades, AClusterIsFatalByAThirdOfItsNodesOrItsOwnAlert) {
  using enum Grade;
  const auto grade = [](const std::vector<Grade>& grades, const std::vector<Alert>& alerts = {}) {
    std::vector<NodeHealth> nodes(grades.size());
    for (std::size_t i = 0; i < grades.size(); ++i) nodes[i].grade = grades[i];
    return grade_cluster({.alerts = alerts}, {}, nodes);
  };
  EXPECT_EQ(grade({}), healthy);
  EXPECT_EQ(grade({healthy, healthy}), healthy);
  EXPECT_EQ(grade({healthy, warning}), warning);
  EXPECT_EQ(grade({healthy, healthy, healthy, fatal}), warning);
  EXPECT_EQ(grade({healthy, healthy, fatal}), fatal);
  EXPECT_EQ(grade({healthy}, {{"slow", Severity::p1}}), warning);
  EXPECT_EQ(grade({healthy}, {{"down", Severity::p0}}), fatal);
}

TEST(Resource, WorkedExample) {
  Sketch s;
  s.add_node("a", 8, 32);
  s.add_node("b", 16, 64).allocatable["nvidia.com/gpu"] = 1000;
  s.add_node("c", 8, 32).price = 5;
  s.add_pod("web-1", "a");
  EXPECT_DOUBLE_EQ(score(Objective::resource, s), 71);
  EXPECT_DOUBLE_EQ(score(Objective::resource, s, plan_of({}, {"b"})), 17);
  EXPECT_DOUBLE_EQ(score(Objective::resource, s, plan_of({{"web-1 a>c"}}, {"a", "b"})), 5);
}

TEST(Residual, WorkedExample) {
  Sketch s;
  s.add_node("a");
  s.add_node("b");
  s.add_replicas("old", {"a", "a", "a", "a"});
  terminate(s.pod("old-1"), 5);
  for (const char* pod : {"old-2", "old-3", "old-4"}) terminate(s.pod(pod), 3600);
  s.add_pod("web-1", "b").finalizers = {"example.com/keep"};
  s.add_node("c");
  s.settings.allow.cleanup = true;
  EXPECT_DOUBLE_EQ(score(Objective::residual, s), -25);
  EXPECT_DOUBLE_EQ(score(Objective::residual, s, plan_of({}, {"a"})), -25);
  EXPECT_DOUBLE_EQ(score(Objective::residual, s, plan_of({}, {}, {"old-2", "old-3", "old-4"})), -100);
  EXPECT_DOUBLE_EQ(score(Objective::residual, s, plan_of({{"web-1 b>c"}})), 0);
}

TEST(Residual, APodEvictedFromAFatalNodeIsExpectedToStick) {
  Sketch s;
  s.add_node("a").ready = false;
  s.add_node("b");
  s.add_pod("web-1", "a");
  EXPECT_DOUBLE_EQ(score(Objective::residual, s), 0);
  EXPECT_DOUBLE_EQ(score(Objective::residual, s, plan_of({{"web-1 a>b"}}, {"a"})), 100);
}

TEST(Occupancy, WorkedExample) {
  Sketch s;
  s.add_node("a", 10, 10);
  s.add_node("b", 10, 10);
  s.add_pod("db-1", "a", 1, 7);
  s.add_pod("web-1", "a", 1, 1);
  s.rest.forecast.periods = 2;
  s.rest.forecast.workloads["db"]["cpu"] = cores({4, 6});
  s.rest.forecast.workloads["web"]["cpu"] = cores({2, 3});
  EXPECT_NEAR(score(Objective::occupancy, s), 0.32, 1e-12);
  EXPECT_EQ(score(Objective::occupancy, s, plan_of({{"web-1 a>b"}})), 0);
}

TEST(Occupancy, EachResourceHasItsOwnShape) {
  Sketch s;
  s.add_node("a", 10, 10).allocatable["ephemeral-storage"] = 100 * gibibyte;
  s.add_pod("db-1", "a", 6, 1).requests["ephemeral-storage"] = 95 * gibibyte;
  EXPECT_NEAR(score(Objective::occupancy, s), 0.14, 1e-12);
  s.settings.occupancy.cpu = {0.5, 2, 10};
  EXPECT_NEAR(score(Objective::occupancy, s), 0.14 + 0.3, 1e-12);
}

TEST(Utilization, WorkedExample) {
  Sketch s;
  s.add_node("a", 8, 32);
  s.add_node("b", 8, 32);
  s.add_replicas("web", {"a", "b"}, {}, 2, 4);
  s.add_replicas("agent", {"a", "b"}, {}, 1, 4);
  s.pod("agent-1").node_bound = s.pod("agent-2").node_bound = true;
  EXPECT_DOUBLE_EQ(score(Objective::utilization, s), 0.3125);
  EXPECT_DOUBLE_EQ(score(Objective::utilization, s, plan_of({{"web-2 b>a"}}, {"b"})), 0.5);
}

TEST(Utilization, WeighsGpusAndMeanLoads) {
  Sketch s;
  s.add_node("a", 8, 32).allocatable["nvidia.com/gpu"] = 4000;
  s.add_pod("train-1", "a", 8, 8).requests["nvidia.com/gpu"] = 3000;
  s.rest.forecast.periods = 2;
  s.rest.forecast.workloads["train"]["cpu"] = cores({1, 3});
  s.rest.forecast.nodes["a"]["cpu"] = cores({2, 2});
  s.settings.utilization.gpu = 2;
  EXPECT_DOUBLE_EQ(score(Objective::utilization, s), (0.5 + 0.25 + 2 * 0.75) / 4);
}

TEST(Loss, WorkedExample) {
  Sketch s;
  s.add_node("a", 8, 32, "z1");
  s.add_node("b", 8, 32, "z1");
  s.add_node("c", 8, 32, "z2").allocatable["ephemeral-storage"] = 100 * gibibyte;
  s.node("a").allocatable = s.node("b").allocatable = s.node("c").allocatable;
  Pod& db = s.add_pod("db-1", "a", 1, 20);
  db.requests["ephemeral-storage"] = 50 * gibibyte;
  db.start_up_seconds = 50;
  s.add_pod("web-1", "");
  EXPECT_EQ(score(Objective::loss, s, plan_of({{"web-1 >a"}})), 0);
  EXPECT_NEAR(score(Objective::loss, s, plan_of({{"db-1 a>b"}})), 1.4, 1e-12);
  EXPECT_NEAR(score(Objective::loss, s, plan_of({{"db-1 a>c"}})), 2.1, 1e-12);
  EXPECT_NEAR(score(Objective::loss, s, plan_of({{"db-1 a>b"}, {"db-1 b>c"}})), 3.5, 1e-12);
}

Sketch two_zones() {
  Sketch s;
  s.add_node("a", 8, 32, "z1");
  s.add_node("b", 8, 32, "z1");
  s.add_node("c", 8, 32, "z2");
  return s;
}

TEST(Quality, WorkedExample) {
  Sketch s = two_zones();
  s.add_replicas("web", {"a", "a", "b"});
  s.add_pod("cache-1", "c").constraints.preferred_affinity = {{pods_of("web"), 100}};
  EXPECT_DOUBLE_EQ(score(Objective::quality, s), 0.25);
  EXPECT_DOUBLE_EQ(score(Objective::quality, s, plan_of({{"cache-1 c>a"}})), 0.5);
  EXPECT_DOUBLE_EQ(score(Objective::quality, s, plan_of({{"web-1 a>c"}})), 1);
}

/// Lone pods have no other wish, so each cluster has just the wishes under test. Moving web-1 meets them.
void expect_mended(const Sketch& sketch, double before) {
  EXPECT_NEAR(score(Objective::quality, sketch), before, 1e-6);
  EXPECT_NEAR(score(Objective::quality, sketch, plan_of({{"web-1 a>c"}})), 1, 1e-6);
}

TEST(Quality, CountsEachKindOfSoftWish) {
  Sketch base = two_zones();
  base.add_pod("web-1", "a");
  base.add_pod("db-1", "a");
  EXPECT_EQ(score(Objective::quality, base), 1);

  Sketch s = base;
  s.pod("web-1").constraints.preferred_nodes = {{nodes_with(zone_key, {"z1"}).terms[0], 20},
                                                {nodes_with(zone_key, {"z2"}).terms[0], 80}};
  expect_mended(s, 0.25);
  s = base;
  s.node("a").taints = {{"spot", "", TaintEffect::prefer_no_schedule}};
  s.pod("db-1").constraints.tolerations = {{"spot"}};
  expect_mended(s, 0);
  s = base;
  s.pod("web-1").constraints.preferred_anti_affinity = {{pods_of("db"), 75}, {pods_of("cache"), 25}};
  expect_mended(s, 0.25);
  s = base;
  s.pod("db-1").labels = s.pod("web-1").labels;
  s.pod("web-1").constraints.spread = {{.selector = app_is("web"), .topology_key = zone_key, .hard = false}};
  expect_mended(s, 0.5);
}

TEST(Quality, CountsEachHardRuleThatTheSnapshotBreaks) {
  Sketch base = two_zones();
  base.add_pod("web-1", "a");
  base.add_pod("db-1", "a");
  base.add_pod("cache-1", "c");
  const std::vector<std::function<void(Sketch&)>> faults = {
      [](Sketch& s) { s.pod("web-1").constraints.node_affinity = nodes_with(zone_key, {"z2"}); },
      [](Sketch& s) { s.pod("web-1").constraints.anti_affinity = {pods_of("db")}; },
      [](Sketch& s) { s.pod("web-1").constraints.affinity = {pods_of("cache")}; },
      [](Sketch& s) {
        s.pod("web-1").constraints.host_ports = s.pod("db-1").constraints.host_ports = {{80}};
      },
      [](Sketch& s) { s.pod("db-1").requests["cpu"] = 8000; },
      [](Sketch& s) { s.rest.colocations = {{"db", "web", 0}}; },
  };
  for (const auto& fault : faults) {
    SCOPED_TRACE(&fault - faults.data());
    Sketch s = base;
    fault(s);
    expect_mended(s, 0);
  }
  base.pod("db-1").labels = base.pod("web-1").labels;
  base.pod("web-1").constraints.spread = {{app_is("web"), zone_key}};
  expect_mended(base, 0.5);
}

}  // namespace
}  // namespace stowage::testing
