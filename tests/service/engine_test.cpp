#include "service/engine/engine.hpp"

#include <gmock/gmock.h>

#include "formats/plan/plan_file.hpp"
#include "service/refusal.hpp"
#include "tests/service/small_cluster.hpp"
#include "tests/support/files.hpp"

namespace stowage::service {
namespace {

using testing::cluster_json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::job_json;
using ::testing::Not;
using ::testing::SizeIs;
using enum JobState;

constexpr const char* merging = R"(, "merge": true)";

class ServiceEngine : public ::testing::Test {
 protected:
  Engine& engine() { return running ? *running : running.emplace(scratch.path() / "db", policy, now); }

  void report(const std::string& cluster, const std::string& snapshot = cluster_json(1, 4)) {
    engine().clusters.report(
        read_report(cluster, snapshot, 1 << 20, {}, engine().clusters.guide_of(cluster), policy), now);
  }

  Id submit(const std::string& body) { return engine().jobs.submit(read_submitted(body), body, "", now).id; }

  void pass(double seconds) {
    Engine& started = engine();
    started.tick(now += Seconds(seconds));
  }

  JobRecord job(Id id) { return engine().jobs.view(id).job; }
  WorkRecord placement(Id id) { return engine().jobs.view(id).placements.at(0); }
  std::vector<WorkRecord> work(const char* cluster = "east") {
    return engine().store.unfinished_work(cluster);
  }

  void tell(const WorkRecord& of, WorkState state, std::vector<PartRecord> parts = {}) {
    engine().report_work(of.cluster, of.id, {state, "so it went", {}, std::move(parts)}, now);
  }

  std::vector<PlanRecord> keep_up() {
    pass(policy.upkeep_interval.count());
    report("east", testing::contents_of(testing::source_path("examples/cluster.yaml")));
    for (const auto& input : engine().upkeep_due(now)) {
      for (const PlanRecord& plan : upkeep_plans(*input)) engine().proposals.propose(plan, now);
    }
    return engine().store.plans({}, {});
  }

  testing::Scratch scratch;
  ServicePolicy policy;
  Time now{1000};
  std::optional<Engine> running;
};

TEST_F(ServiceEngine, TakesABatchAfterTheWaitOrAboveTheThreshold) {
  policy.batch.threshold = 2;
  report("east");
  const Id first = submit(job_json("a"));
  pass(1.5);
  EXPECT_EQ(job(first).state, queued);
  pass(0.5);
  EXPECT_EQ(job(first).state, assigned);
  submit(job_json("a"));
  submit(job_json("a"));
  pass(0);
  EXPECT_THAT(work(), SizeIs(1));
  submit(job_json("a"));
  pass(0);
  EXPECT_THAT(work(), SizeIs(4));
  EXPECT_NE(job(1).submission, job(2).submission);
  EXPECT_THAT(parse_plan(work()[0].plan, "").creates.at(0).manifest, HasSubstr(job(1).submission));
}

TEST_F(ServiceEngine, BlocksTheWiderJobUntilItsBatchHasFinished) {
  policy.slots = 3;
  report("east");
  const Id wide = submit(job_json("wide", 1, R"(, "replicas": 3)"));
  const Id narrow = submit(job_json("narrow"));
  pass(2);
  tell(placement(narrow), WorkState::started);
  pass(10);
  EXPECT_EQ(job(narrow).state, JobState::running);
  EXPECT_EQ(job(wide).state, blocked);
  tell(placement(narrow), WorkState::succeeded);
  pass(0);
  EXPECT_EQ(job(wide).state, assigned);
}

TEST_F(ServiceEngine, WorksOffABacklogWithoutSpendingAttempts) {
  policy.retries = 0;
  report("east");
  for (int i = 0; i < 6; ++i) submit(job_json("big", 3));
  for (int second = 1; second < 200; ++second) {
    for (const WorkRecord& each : work()) tell(each, WorkState::succeeded);
    pass(1);
    if (second % 15 == 0) report("east");
  }
  EXPECT_THAT(engine().store.jobs(succeeded, {}), SizeIs(6));
}

TEST_F(ServiceEngine, SavesRoomForAStarvingJobOnlyWhereItCanGo) {
  policy.batch.starving = Seconds(20);
  report("east");
  report("west", cluster_json(1, 1));
  submit(job_json("runner", 1, R"(, "replicas": 3, "clusters": "east")"));
  pass(2);
  const Id wide = submit(job_json("wide", 1, R"(, "replicas": 4, "clusters": "east")"));
  pass(30);
  const Id small = submit(job_json("small"));
  const Id later = submit(job_json("later"));
  pass(2);
  EXPECT_EQ(job(wide).state, blocked);
  EXPECT_THAT(job(wide).reasons, ElementsAre(HasSubstr("waits for other jobs")));
  EXPECT_EQ(placement(small).cluster, "west");
  EXPECT_EQ(job(later).state, blocked);
}

TEST_F(ServiceEngine, BlocksOnlyAJobThatWouldFitOnceTheOthersHadEnded) {
  // Each node has 3 of its 4 cores for jobs, and the cluster 6.
  const std::string tenants = testing::pod_json("a", "n0", 1) + testing::pod_json("b", "n1", 1);
  for (const std::optional<std::int64_t> slots : {std::optional<std::int64_t>(), {2}}) {
    policy.slots = slots;
    running.emplace(std::nullopt, policy, now);
    report("east", cluster_json(2, 4, tenants));
    submit(job_json("runner", 2, R"(, "replicas": 2)"));
    pass(2);
    const Id fitting = submit(job_json("fitting", 3));
    const Id past_the_tenants = submit(job_json("large", 3.5));
    const Id past_a_node = submit(job_json("huge", 5));
    pass(2);
    EXPECT_THAT(job(fitting).reasons, ElementsAre(HasSubstr("waits for other jobs")));
    const std::string no_room = "east: capacity: its nodes have room for 0 of 1";
    EXPECT_THAT(job(past_the_tenants).reasons, ElementsAre(no_room));
    EXPECT_THAT(job(past_a_node).reasons, ElementsAre(no_room + ", as no node has 5 of cpu: the most is 4"));
  }
}

TEST_F(ServiceEngine, StopsBlockingAJobWhoseRoomOthersHaveTaken) {
  report("east");
  submit(job_json("runner", 2));
  pass(2);
  const Id id = submit(job_json("later", 3));
  pass(2);
  EXPECT_EQ(job(id).state, blocked);
  now += policy.batch.max_blocked;
  report("east", cluster_json(1, 4, testing::pod_json("tenant", "n0", 2)));
  pass(0);
  EXPECT_EQ(job(id).state, pending);
}

TEST_F(ServiceEngine, FindsTheLatestJobsByStateNameAndId) {
  for (const char* name : {"render-a", "mail", "render-b", "render-c"}) submit(job_json(name));
  engine().jobs.cancel(3);
  const auto found = [&](const Store::Search& search) {
    std::vector<Id> ids;
    for (const JobView& view : engine().jobs.views(search)) ids.push_back(view.job.id);
    return ids;
  };
  const std::vector<int> both = {static_cast<int>(queued), static_cast<int>(cancelled)};
  EXPECT_THAT(found({both, "Render", 0, 2}), ElementsAre(4, 3));
  EXPECT_THAT(found({both, "render", 3, 2}), ElementsAre(1));
  EXPECT_THAT(found({{both[0]}, "", 0, 9}), ElementsAre(4, 2, 1));
  EXPECT_THAT(found({both, "2", 0, 9}), ElementsAre(2));
  EXPECT_THAT(found({both, "%", 0, 9}), IsEmpty());
}

TEST_F(ServiceEngine, FreesACancelledJobsRoomAtOnce) {
  report("east");
  const Id first = submit(job_json("a", 4));
  pass(2);
  engine().jobs.cancel(first);
  const Id second = submit(job_json("a", 4));
  pass(2);
  EXPECT_EQ(job(second).state, assigned);
}

TEST_F(ServiceEngine, LetsAnApprovedPlanBeRejectedUntilItStarts) {
  const Id id = keep_up().at(0).id;
  engine().proposals.approve(id, now);
  EXPECT_EQ(engine().proposals.reject(id, now).state, PlanState::rejected);
  EXPECT_TRUE(work().at(0).cancelled);
}

TEST_F(ServiceEngine, RetriesAtTheIntervalAndThenFailsWithTheReasons) {
  policy.retries = 2;
  policy.retry_interval = Seconds(10);
  report("east");
  const Id runner = submit(job_json("runner"));
  const Id huge = submit(job_json("huge", 100));
  pass(2);
  pass(9);
  EXPECT_EQ(job(huge).state, pending);
  EXPECT_EQ(job(huge).attempts, 1);
  pass(1);
  EXPECT_EQ(job(huge).attempts, 2);
  pass(10);
  EXPECT_EQ(job(huge).state, failed);
  EXPECT_THAT(job(huge).reasons, ElementsAre(HasSubstr("east: capacity")));
  EXPECT_EQ(job(runner).state, assigned);
}

TEST_F(ServiceEngine, FailsAJobThatIsWiderThanAllSlots) {
  policy.slots = 2;
  policy.retries = 1;
  report("east");
  const Id wide = submit(job_json("wide", 1, R"(, "replicas": 3)"));
  pass(2);
  EXPECT_EQ(job(wide).state, pending);
  pass(30);
  EXPECT_EQ(job(wide).state, failed);
  EXPECT_THAT(job(wide).reasons, ElementsAre("it needs 3 slots, and the service has 2"));
}

TEST_F(ServiceEngine, GivesASilentClusterNothingAndTakesNothingFromIt) {
  report("east", cluster_json(4, 4));
  const Id early = submit(job_json("early"));
  pass(2);
  pass(58);
  report("west");
  const Id late = submit(job_json("late"));
  pass(2);
  EXPECT_EQ(placement(early).cluster, "east");
  EXPECT_EQ(placement(late).cluster, "west");
  EXPECT_THAT(engine().clusters.views(now).back().standing.unavailable, HasSubstr("stale"));
}

TEST_F(ServiceEngine, BooksUnfinishedWorkAgainAfterAReportAndARestart) {
  report("east");
  const Id first = submit(job_json("first", 3));
  pass(2);
  const Id second = submit(job_json("second", 3));
  report("east");
  pass(2);
  EXPECT_EQ(job(second).state, blocked);
  running.reset();
  pass(5);
  EXPECT_EQ(job(second).attempts, 0);
  report("east");
  pass(2);
  EXPECT_EQ(job(second).state, blocked);
  tell(placement(first), WorkState::succeeded);
  report("east");
  pass(2);
  EXPECT_EQ(job(second).state, assigned);
}

TEST_F(ServiceEngine, DispatchesRefusedWorkAgain) {
  report("east");
  const Id id = submit(job_json("a", 4));
  pass(2);
  const WorkRecord refused = placement(id);
  tell(refused, WorkState::refused);
  tell(refused, WorkState::refused);
  EXPECT_THAT(job(id).reasons, ElementsAre("east: refused: so it went"));
  pass(30);
  EXPECT_EQ(job(id).state, assigned);
  EXPECT_NE(placement(id).id, refused.id);
  EXPECT_THROW(tell(refused, WorkState::started), Refusal);
}

TEST_F(ServiceEngine, ForgetsAnAssignmentThatWasRolledBack) {
  report("east");
  const Id id = submit(job_json("a", 4));
  engine().store.begin();
  pass(2);
  engine().store.roll_back();
  engine().reload();
  EXPECT_THAT(work(), IsEmpty());
  pass(0);
  EXPECT_EQ(job(id).state, assigned);
}

TEST_F(ServiceEngine, GivesEachMergedJobItsOwnResult) {
  report("east");
  for (const char* name : {"a", "b", "c"}) submit(job_json(name, 1, merging));
  pass(2);
  ASSERT_THAT(work(), SizeIs(1));
  engine().jobs.cancel(3);
  EXPECT_FALSE(work()[0].cancelled);
  tell(work()[0], WorkState::failed,
       {{.job = 1, .state = WorkState::succeeded, .exit_code = 0},
        {.job = 2, .state = WorkState::failed, .exit_code = 7}});
  EXPECT_EQ(job(1).state, succeeded);
  EXPECT_EQ(job(2).state, failed);
  EXPECT_EQ(job(2).exit_code, 7);
  EXPECT_EQ(job(3).state, cancelled);
}

TEST_F(ServiceEngine, CancelsWorkWithItsLastJob) {
  report("east");
  for (const char* name : {"a", "b"}) submit(job_json(name, 1, merging));
  pass(2);
  for (const Id id : {1, 2}) engine().jobs.cancel(id);
  EXPECT_TRUE(work().at(0).cancelled);
  tell(work()[0], WorkState::refused);
  pass(30);
  EXPECT_THAT(work(), IsEmpty());
}

TEST_F(ServiceEngine, DispatchesApartWhatDoesNotFitTogether) {
  report("east", cluster_json(2, 4));
  for (const char* name : {"a", "b"}) submit(job_json(name, 3, merging));
  pass(2);
  EXPECT_THAT(work(), SizeIs(2));
}

TEST_F(ServiceEngine, DividesAJobAndNeverRunsAShareTwice) {
  report("east");
  report("west");
  const Id id = submit(job_json("a", 1, R"(, "replicas": 6, "divisible": true, "group": "g")"));
  pass(2);
  const std::string manifest = parse_plan(work().at(0).plan, "").creates.at(0).manifest;
  EXPECT_THAT(manifest, HasSubstr(R"("parallelism":3)"));
  EXPECT_THAT(manifest, HasSubstr(R"("stowage/group":"g")"));
  tell(work()[0], WorkState::started);
  tell(work("west").at(0), WorkState::refused);
  EXPECT_EQ(job(id).state, failed);
  EXPECT_TRUE(work().at(0).cancelled);
}

TEST_F(ServiceEngine, KeepsTheChosenPlanOverARestart) {
  engine().clusters.set_guide("east", Plan{.release = {"n0"}, .kept = {"n1"}});
  running.reset();
  report("east", cluster_json(2, 4));
  const Id id = submit(job_json("a", 1, R"(, "replicas": 2)"));
  pass(2);
  EXPECT_THAT(placement(id).nodes, ElementsAre("n1", "n1"));
}

TEST_F(ServiceEngine, PlacesNothingOnANodeThatTheChosenPlanHasYetToAdd) {
  engine().clusters.set_guide(
      "east", Plan{.release = {"n0"}, .kept = {"new-1"}, .provision = {{"new-1", "small", "", "n0"}}});
  running.reset();
  report("east", cluster_json(1, 4));
  const Id id = submit(job_json("a", 1, R"(, "replicas": 2)"));
  pass(2);
  EXPECT_THAT(placement(id).nodes, ElementsAre("n0", "n0"));
  EXPECT_THAT(engine().clusters.views(now).at(0).standing.warnings,
              ::testing::Contains(HasSubstr("does not have yet (new-1)")));
}

TEST_F(ServiceEngine, TakesNoLicenceFromTheChosenPlan) {
  Settings settings;
  settings.allow.start_first = true;
  settings.lift = {{.pods = {.namespaces = {"shop"}}, .holds = {Hold::sole_replica}}};
  settings.hold = {{.namespaces = {"bank"}}};
  const Settings inherited = with_guide({.name = "east"}, Plan{.settings = settings}, policy).settings;
  EXPECT_EQ(inherited.allow, Allowances{});
  EXPECT_THAT(inherited.lift, IsEmpty());
  EXPECT_EQ(inherited.hold, settings.hold);
}

TEST_F(ServiceEngine, ProposesAPlanOnceAndLetsItExpire) {
  const std::vector<PlanRecord> plans = keep_up();
  ASSERT_THAT(plans, Not(IsEmpty()));
  EXPECT_THAT(keep_up(), SizeIs(plans.size()));
  pass(599);
  EXPECT_EQ(engine().proposals.get(1).state, PlanState::waiting);
  pass(1);
  EXPECT_EQ(engine().proposals.get(1).state, PlanState::expired);
  EXPECT_THROW(engine().proposals.approve(1, now), Refusal);
  EXPECT_THAT(work(), IsEmpty());
}

TEST_F(ServiceEngine, MakesWorkOfAnApprovedPlanOnce) {
  keep_up();
  engine().proposals.approve(1, now);
  engine().proposals.approve(1, now);
  ASSERT_THAT(work(), SizeIs(1));
  tell(work()[0], WorkState::succeeded);
  EXPECT_EQ(engine().proposals.get(1).state, PlanState::applied);
}

TEST_F(ServiceEngine, AppliesOnePlanAtATimeAndWithdrawsOneThatNeverStarts) {
  policy.auto_apply = true;
  keep_up();
  EXPECT_THAT(keep_up(), SizeIs(1));
  pass(600);
  EXPECT_TRUE(work().at(0).cancelled);
  EXPECT_EQ(engine().proposals.get(1).state, PlanState::expired);
}

TEST_F(ServiceEngine, ProposesNothingForASoundCluster) {
  report("east");
  EXPECT_THAT(upkeep_plans(*engine().clusters.input_of("east")), IsEmpty());
}

}  // namespace
}  // namespace stowage::service
