#include <csignal>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

/// Its cluster keeps a search busy long after the first checkpoint.
class Survival : public ::testing::Test {
 protected:
  Survival() {
    std::string nodes = "node,cpu,memory_gib\n";
    std::string pods = "pod,workload,node,cpu,memory_gib\n";
    for (int i = 0; i < 24; ++i) nodes += fmt::format("n{},{},64\n", i, 16 + i % 3 * 8);
    for (int i = 0; i < 96; ++i) {
      pods += fmt::format("p{},w{},n{},{},{}\n", i, i % 11, i % 24, 1 + i % 11 % 4, 2 + i % 11);
    }
    scratch.write("cluster/nodes.csv", nodes);
    scratch.write("cluster/pods.csv", pods);
  }

  Words optimize(const fs::path& folder, Words more = {}) const {
    more.insert(more.begin(), {"optimize", cluster, "-o", folder, "--evaluations", "32"});
    return more;
  }

  Finished stopped_by(int signal) const {
    Process process(command_line(optimize(run)));
    EXPECT_TRUE(process.wait_for(run / "checkpoint.bin"));
    process.send(signal);
    return process.wait();
  }

  void expect_usable_front() const {
    const fs::path plan = scratch.path() / "plan.json";
    EXPECT_THAT(run_stowage({"choose", run, "-o", plan}).out, HasSubstr("by the strategy balanced"));
    EXPECT_EQ(run_stowage({"verify", cluster, "--plan", plan}).status, 0);
  }

  void expect_same_as_unbroken(Words more = {}) const {
    const fs::path unbroken = scratch.path() / "unbroken";
    ASSERT_EQ(run_stowage(optimize(unbroken, std::move(more))).status, 0);
    EXPECT_EQ(contents_of(run / "run.json"), contents_of(unbroken / "run.json"));
    EXPECT_TRUE(files_of(run) == files_of(unbroken));
  }

  Scratch scratch;
  fs::path cluster = scratch.path() / "cluster";
  fs::path run = scratch.path() / "run";
};

TEST_F(Survival, OneAndTwoThreadsGiveTheSameBytes) {
  ASSERT_EQ(run_stowage(optimize(run, {"--threads", "1"})).status, 0);
  expect_same_as_unbroken({"--threads", "2"});
}

TEST_F(Survival, CtrlCLeavesAFrontAndResumesToTheSameBytes) {
  const Finished stopped = stopped_by(SIGINT);
  EXPECT_EQ(stopped.status, 0) << stopped.err;
  EXPECT_THAT(stopped.out, HasSubstr("Interrupted"));
  EXPECT_THAT(stopped.out, HasSubstr("optimize --resume"));
  expect_usable_front();
  EXPECT_THAT(run_stowage(optimize(run, {"--resume"})).err, HasSubstr("Resuming"));
  expect_same_as_unbroken();
}

TEST_F(Survival, SigtermLeavesAFront) {
  EXPECT_THAT(stopped_by(SIGTERM).out, HasSubstr("Interrupted"));
  expect_usable_front();
}

TEST_F(Survival, AKilledRunResumesToTheSameBytesAndOnlyAsItBegan) {
  ASSERT_EQ(stopped_by(SIGKILL).status, -SIGKILL);
  for (const Words& refused : {Words{"plans", run}, optimize(run), optimize(run, {"--resume", "--seed", "2"}),
                               Words{"optimize", example(), "-o", run, "--resume"}}) {
    const Finished done = run_stowage(refused);
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.err, HasSubstr("resume"));
  }
  EXPECT_THAT(run_stowage(optimize(run, {"--resume"})).err, HasSubstr("Resuming"));
  expect_same_as_unbroken();
}

TEST_F(Survival, ARunKilledBeforeAnyCheckpointStartsAfresh) {
  ASSERT_EQ(stopped_by(SIGKILL).status, -SIGKILL);
  fs::remove(run / "checkpoint.bin");
  EXPECT_THAT(run_stowage(optimize(run, {"--resume"})).err, HasSubstr("afresh"));
  expect_same_as_unbroken();
}

TEST_F(Survival, AFinishedRunIsReplacedOnlyOnRequest) {
  const Finished first = run_stowage(optimize(run));
  const auto before = files_of(run);

  const Finished again = run_stowage(optimize(run));
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("--overwrite"));
  const Finished resumed = run_stowage(optimize(run, {"--resume"}));
  EXPECT_EQ(resumed.status, 0);
  EXPECT_EQ(resumed.out, first.out);
  EXPECT_THAT(resumed.err, Not(HasSubstr("evaluations")));
  EXPECT_EQ(run_stowage(optimize(run, {"--resume", "--seed", "2"})).status, 2);
  EXPECT_TRUE(files_of(run) == before);

  EXPECT_EQ(run_stowage({"optimize", example("csv"), "-o", run, "--overwrite"}).status, 0);
  EXPECT_FALSE(files_of(run) == before);
}

TEST_F(Survival, AFolderOfOtherFilesIsNeverOverwritten) {
  const auto before = files_of(cluster);
  EXPECT_EQ(run_stowage(optimize(cluster, {"--overwrite"})).status, 2);
  EXPECT_EQ(files_of(cluster), before);
}

TEST_F(Survival, ATimeLimitEndsASearchThatWouldGoOnForHours) {
  const Finished done =
      run_stowage({"optimize", cluster, "-o", run, "--evaluations", "100000", "--time-limit", "0.5"});
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr("time limit"));
  expect_usable_front();
}

}  // namespace
}  // namespace stowage::testing
