#include <csignal>
#include <cstdlib>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// Empty in a build without MPI.
const fs::path mpirun_program = STOWAGE_MPIRUN;

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words with_variables(const Words& variables, const Words& command) {
  return joined(joined({"/usr/bin/env"}, variables), command);
}

/// One rank for each command, on this machine alone. A job that hangs is ended, and fails its test.
Words mpirun(const std::vector<Words>& commands) {
  Words words = {mpirun_program, "--oversubscribe", "--bind-to", "none", "--timeout", "240"};
  words = joined(words, {"--mca", "pml", "ob1", "--mca", "btl", "self,vader"});
  words = joined(words, {"--mca", "oob_tcp_if_include", "lo"});
  if (geteuid() == 0) words.emplace_back("--allow-run-as-root");
  for (const Words& command : commands) words = joined(joined(words, {"-n", "1"}), joined(command, {":"}));
  words.pop_back();
  // Open MPI leaks from plugins that it has unloaded by the end, so a sanitizer cannot tell its leaks from
  // ours.
  return with_variables({"LSAN_OPTIONS=detect_leaks=0"}, words);
}

Words mpirun(int ranks, const Words& command) { return mpirun(std::vector(ranks, command)); }

Finished finish(const Words& words) { return Process(words).wait(); }

Words lines_starting(const std::string& text, std::string_view start) {
  std::istringstream stream(text);
  Words lines;
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with(start)) lines.push_back(line);
  }
  return lines;
}

void expect_one_error(const Finished& done, const std::string& pattern) {
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(lines_starting(done.err, "stowage: "), ElementsAre(ContainsRegex(pattern))) << done.err;
}

class Launched : public ::testing::Test {
 protected:
  Words optimize(const Words& more = {}, const std::string& input = example()) const {
    return command_line(joined({"optimize", input, "-o", run, "--threads", "1"}, more));
  }

  Scratch scratch;
  fs::path run = scratch.path() / "run";
  Words brief = {"--evaluations", "8"};
};

TEST_F(Launched, AProcessOnItsOwnNeverInitialisesMpi) {
  // With no such component, initialising MPI would end the process.
  const Words broken_mpi = {"OMPI_MCA_pml=absent", "OMPI_MCA_btl=self,vader",
                            "OMPI_MCA_oob_tcp_if_include=lo"};
  const Words batch_script = {"SLURM_JOB_ID=7", "SLURM_NTASKS=4", "SLURM_PROCID=0"};
  for (const Words& variables :
       {Words{}, batch_script, joined(batch_script, {"SLURM_STEP_NUM_TASKS=1", "PMIX_RANK=0"}),
        Words{"OMPI_COMM_WORLD_SIZE=1", "SLURM_STEP_NUM_TASKS=2", "SLURM_PROCID=1"}}) {
    const Finished done =
        finish(with_variables(joined(broken_mpi, variables), optimize(joined(brief, {"--overwrite"}))));
    EXPECT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(done.out, HasSubstr("cheapest"));
  }
}

TEST_F(Launched, TasksThatCannotConnectAreRefusedByTheFirst) {
  expect_one_error(finish(with_variables({"SLURM_STEP_NUM_TASKS=2", "SLURM_PROCID=0"}, optimize())),
                   "--mpi=pmix|built without MPI");
  const Finished second = finish(with_variables({"SLURM_STEP_NUM_TASKS=2", "SLURM_PROCID=1"}, optimize()));
  EXPECT_EQ(second.out + second.err, "");
  expect_one_error(finish(with_variables({"SLURM_STEP_NUM_TASKS=2", "SLURM_PROCID=2"}, optimize())),
                   "SLURM_PROCID");
  EXPECT_FALSE(fs::exists(run));
}

class Ranks : public Launched {
 protected:
  void SetUp() override {
    if (mpirun_program.empty()) GTEST_SKIP() << "built without Open MPI and Boost.MPI";
  }

  std::map<fs::path, std::string> stored() const {
    std::map<fs::path, std::string> files;
    for (const fs::path& file : fs::directory_iterator(run)) files[file] = contents_of(file);
    return files;
  }

  /// Replaces the run with that of one process, and returns what that printed.
  Finished expect_same_as_one_process(const Words& options) const {
    const auto spread = stored();
    fs::remove_all(run);
    Finished alone = finish(optimize(options));
    EXPECT_EQ(alone.status, 0);
    EXPECT_TRUE(stored() == spread);
    return alone;
  }

  /// Runs two ranks, and signals one of them at the second checkpoint, when the search is under way.
  Finished signalled(int rank, int signal, const Words& command) const {
    const fs::path id_file = scratch.path() / "id";
    std::vector<Words> commands(2, command);
    commands[rank] = joined({"/bin/sh", "-c", R"(echo $$ > "$0" && exec "$@")", id_file}, command);
    Process job(mpirun(commands));
    EXPECT_TRUE(job.wait_for(run / "checkpoint.bin"));
    const std::string first = contents_of(run / "checkpoint.bin");
    for (int tries = 0; tries < 10'000 && contents_of(run / "checkpoint.bin") == first; ++tries) usleep(5000);
    kill(std::stoi(contents_of(id_file)), signal);
    return job.wait();
  }

  void expect_to_resume() const {
    const Finished resumed = finish(mpirun(3, optimize(joined(lengthy, {"--resume"}))));
    EXPECT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_EQ(lines_starting(resumed.err, "Resuming").size(), 1);
    expect_same_as_one_process(lengthy);
  }

  /// Settings under which one policy would take hours.
  Words endless() const {
    return {"--evaluations", "8", "--config", scratch.write("endless.yaml", "search: {effort: 1000000}\n")};
  }

  Words lengthy = {"--evaluations", "96"};
};

TEST_F(Ranks, ShareTheTasksAndGiveTheBytesOfOneProcess) {
  const Words options = {"--evaluations", "48", "--seed", "5"};
  const Words two_threads =
      command_line(joined({"optimize", example(), "-o", run, "--threads", "2"}, options));
  const Finished spread = finish(mpirun({optimize(options), two_threads, optimize(options)}));
  ASSERT_EQ(spread.status, 0) << spread.err;
  EXPECT_THAT(spread.err, ContainsRegex("Tasks by rank: [1-9][0-9]*, [1-9][0-9]*, [1-9][0-9]*\\."));
  EXPECT_EQ(spread.out, expect_same_as_one_process(options).out);
}

TEST_F(Ranks, ShareBothSearchesOfARunWithACatalog) {
  const Words command =
      optimize({"--evaluations", "24", "--profile", "production", "--catalog", example("catalog.csv")},
               example("ordinary.yaml"));
  const Finished spread = finish(mpirun(2, command));
  ASSERT_EQ(spread.status, 0) << spread.err;
  const auto by_ranks = stored();
  EXPECT_THAT(by_ranks.at(run / "run.json"), HasSubstr("purchase"));
  fs::remove_all(run);
  EXPECT_EQ(finish(command).status, 0);
  EXPECT_TRUE(stored() == by_ranks);
}

TEST_F(Ranks, FindEachOtherBySlurmsVariablesAndPmix) {
  const auto task = [&](int rank) {
    return with_variables({"-u", "OMPI_COMM_WORLD_SIZE", "-u", "OMPI_COMM_WORLD_RANK",
                           "SLURM_STEP_NUM_TASKS=2", fmt::format("SLURM_PROCID={}", rank)},
                          optimize(brief));
  };
  const Finished done = finish(mpirun({task(0), task(1)}));
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.err, HasSubstr("Tasks by rank"));
  expect_same_as_one_process(brief);
}

TEST_F(Ranks, OnlyTheFirstWarnsAndWrites) {
  const std::string input =
      scratch.write("odd.yaml", contents_of(example()) + "\n---\n" +
                                    "{apiVersion: v1, kind: Pod, metadata: {name: lost, "
                                    "namespace: shop}, spec: {nodeName: gone, containers: [{name: a}]}}\n");
  const fs::path other = scratch.path() / "other";
  const Finished spread =
      finish(mpirun({optimize(brief, input), command_line(joined({"optimize", input, "-o", other}, brief))}));
  ASSERT_EQ(spread.status, 0) << spread.err;
  EXPECT_FALSE(fs::exists(other));
  const Words warnings = lines_starting(finish(optimize({"--resume"}, input)).err, "warning: ");
  ASSERT_FALSE(warnings.empty());
  EXPECT_EQ(lines_starting(spread.err, warnings.front()).size(), 1);
}

TEST_F(Ranks, ResumeAfterTheFirstIsKilled) {
  ASSERT_NE(signalled(0, SIGKILL, optimize(lengthy)).status, 0);
  expect_to_resume();
}

TEST_F(Ranks, ResumeAfterAnotherIsKilled) {
  ASSERT_NE(signalled(1, SIGKILL, optimize(lengthy)).status, 0);
  expect_to_resume();
}

TEST_F(Ranks, ASignalToAnotherRankCutsNoTaskShort) {
  ASSERT_EQ(signalled(1, SIGTERM, optimize(lengthy)).status, 0);
  expect_same_as_one_process(lengthy);
}

TEST_F(Ranks, AStopReachesEveryRank) {
  // The first checkpoints come before the policies, so the signal waits for those to be under way.
  const Words stopped_later = {"/bin/sh", "-c",
                               R"("$@" & while [ ! -e "$0" ] && kill -0 $!; do sleep 0.1; done
                                  sleep 1; kill $!; wait $!)",
                               run / "checkpoint.bin"};
  const Finished done = finish(mpirun({joined(stopped_later, optimize(endless())), optimize(endless())}));
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr("Interrupted"));
}

TEST_F(Ranks, ATimeLimitEndsEveryRank) {
  const Finished done =
      finish(mpirun({optimize(joined(endless(), {"--time-limit", "2"})), optimize(endless())}));
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr("cheapest"));
}

TEST_F(Ranks, InputThatDiffersEndsTheJob) {
  expect_one_error(finish(mpirun({optimize(), optimize(), optimize({}, example("csv"))})),
                   "rank 2 on .* another snapshot");
  expect_one_error(finish(mpirun({optimize(), optimize({"--seed", "2"})})), "rank 1 on .* other settings");
  EXPECT_FALSE(fs::exists(run));
}

TEST_F(Ranks, BadInputOnAnyRankEndsTheJob) {
  const Words bad = optimize({}, scratch.path() / "absent.yaml");
  expect_one_error(finish(mpirun({optimize(), bad, optimize()})), "rank 1 on .*absent.yaml");
  expect_one_error(finish(mpirun({bad, optimize()})), "absent.yaml");
  expect_one_error(finish(mpirun(2, optimize({"--seed", "many"}))), "--seed");
  EXPECT_FALSE(fs::exists(run));
}

TEST_F(Ranks, AFinishedRunEndsTheJob) {
  const Finished first = finish(optimize(brief));
  expect_one_error(finish(mpirun(2, optimize(brief))), "--overwrite");
  const Finished again = finish(mpirun(2, optimize(joined(brief, {"--resume"}))));
  EXPECT_EQ(again.status, 0);
  EXPECT_EQ(again.out, first.out);
  EXPECT_EQ(lines_starting(again.err, "This run had already finished").size(), 1);
  EXPECT_THAT(again.err, Not(HasSubstr("Tasks by rank")));
}

}  // namespace
}  // namespace stowage::testing
