#include <gmock/gmock.h>

#include "formats/plan/plan_file.hpp"
#include "service/engine/engine.hpp"
#include "service/loop/stored_forms.hpp"
#include "service/store/store_error.hpp"
#include "tests/support/files.hpp"

namespace stowage::service {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class ServiceStore : public ::testing::Test {
 protected:
  void expect_refusal(const char* text) const {
    EXPECT_THAT([&] { const Store store(file); }, ThrowsMessage<StoreError>(HasSubstr(text)));
  }

  testing::Scratch scratch;
  std::filesystem::path file = scratch.path() / "db";
};

TEST_F(ServiceStore, OpensTheDatabaseOfRelease01) {
  std::filesystem::copy_file(testing::source_path("tests/service/release_0_1.db"), file);
  Engine engine(file, {}, Time(0));
  EXPECT_EQ(engine.jobs.view(1).job.state, JobState::assigned);
  EXPECT_EQ(engine.jobs.view(2).job.state, JobState::pending);
  EXPECT_EQ(engine.store.job_with_key("first"), 1);
  engine.report_work("east", engine.store.unfinished_work("east").at(0).id, {WorkState::succeeded}, Time(0));
  EXPECT_EQ(engine.jobs.view(1).job.state, JobState::succeeded);
}

TEST_F(ServiceStore, OpensTheDatabaseOfRelease02) {
  std::filesystem::copy_file(testing::source_path("tests/release_0_2/service.db"), file);
  Engine engine(file, {}, Time(0));
  EXPECT_EQ(engine.store.job_with_key("first"), 1);
  EXPECT_THAT(engine.store.body_of(1), HasSubstr("busybox"));
  EXPECT_EQ(engine.jobs.view(2).job.state, JobState::cancelled);
  const WorkRecord work = engine.store.unfinished_work("east").at(0);
  EXPECT_EQ(parse_plan(work.plan, "work").creates.size(), 1);
  engine.report_work("east", work.id, {WorkState::succeeded}, Time(0));
  EXPECT_EQ(engine.jobs.view(1).job.state, JobState::succeeded);
  EXPECT_EQ(parse_plan(engine.store.clusters().at(0).guide, "guide").release.size(), 3);

  const PlanRecord recovery = engine.proposals.get(1);
  EXPECT_EQ(recovery.kind, "recovery");
  EXPECT_THAT(recovery.account.why, HasSubstr("small-5"));
  EXPECT_EQ(recovery.account.fatal_nodes, std::vector<std::string>{"small-5"});

  EXPECT_TRUE(engine.loops.is_paused("west"));
  EXPECT_EQ(parse_sightings(engine.loops.sightings_of("east")).nodes.size(), 6);
  const RoundRecord round = engine.loops.open_round("east").value_or(RoundRecord{});
  EXPECT_EQ(round.state, RoundState::waiting);
  EXPECT_NEAR(round.promised, 0.4, 1e-9);
  EXPECT_EQ(parse_plan(engine.proposals.approve(round.proposal, round.time).plan, "round").release.size(), 2);
  EXPECT_EQ(engine.store.unfinished_work("east").at(0).proposal, round.proposal);
}

TEST_F(ServiceStore, RefusesANewerSchema) {
  EXPECT_EQ(Store(file).identity().size(), 8);
  Database(file, SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 99");
  expect_refusal("schema 99");
}

TEST_F(ServiceStore, RefusesAnotherProgramsDatabase) {
  Database(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec("CREATE TABLE recipes (name TEXT)");
  expect_refusal("another program's");
}

TEST_F(ServiceStore, KeepsEveryByteOfABodyAndGoesOnAfterAFailure) {
  Store store(file);
  const std::string body("a\0b\xff", 4);
  EXPECT_EQ(store.body_of(store.add_job({.name = "first"}, "key", body)), body);
  EXPECT_THROW(store.add_job({.name = "second"}, "key", ""), StoreError);
  const Id third = store.add_job({.name = "third"}, "", "");
  EXPECT_EQ(store.body_of(third), "");
  EXPECT_EQ(store.job(third).value_or(JobRecord{.exit_code = 1}).exit_code, std::nullopt);
}

TEST_F(ServiceStore, HasOneUserAtATime) {
  const std::string identity = Store(file).identity();
  const Store first(file);
  EXPECT_EQ(first.identity(), identity);
  expect_refusal("another process");
}

}  // namespace
}  // namespace stowage::service
