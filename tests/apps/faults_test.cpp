// What the commands say, and leave, when the machine lets them down.
#include <csignal>

#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

/// Has a finished run, and a plan and a report in its folder.
class Faults : public ::testing::Test {
 protected:
  Faults() {
    for (const Words& command : writers()) EXPECT_EQ(run_stowage(command).status, 0);
    before = files_of(run);
  }

  std::vector<Words> writers() const {
    return {{"optimize", example(), "-o", run, "--overwrite", "--evaluations", "8"},
            {"choose", run, "-o", run / "plan.json"},
            {"report", run, "-o", run / "report.html"}};
  }

  static Finished run_under(Words wrapper, const Words& command) {
    const Words words = command_line(command);
    wrapper.insert(wrapper.end(), words.begin(), words.end());
    return Process(wrapper).wait();
  }

  Scratch scratch;
  fs::path run = scratch.path() / "run";
  std::map<std::string, std::string> before;
};

TEST_F(Faults, AWriteThatRunsOutOfRoomLeavesTheOldFiles) {
  for (const Words& command : writers()) {
    const Finished done = run_under({"prlimit", "--fsize=1000"}, command);
    EXPECT_EQ(done.status, 2) << command[0];
    EXPECT_THAT(done.err, ContainsRegex("run/.*: cannot be written: "));
  }
  fs::remove(run / "checkpoint.bin");  // The first may be small enough.
  EXPECT_TRUE(files_of(run) == before);
}

TEST_F(Faults, AReadOnlyFolderIsNamedAndCanStillBeRead) {
  const Words without_privilege =
      geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"} : Words{};
  std::vector<Words> commands = writers();
  commands.push_back({"serve", "--db", run / "service.db", "--listen", "127.0.0.1:0"});
  fs::permissions(run, fs::perms(0555));
  for (const Words& command : commands) {
    const Finished done = run_under(without_privilege, command);
    EXPECT_EQ(done.status, 2) << command[0];
    EXPECT_THAT(done.err, ContainsRegex("/run.*: cannot be written: .*read-only"));
  }
  EXPECT_EQ(run_under(without_privilege, {"choose", run, "-o", "-"}).out, before["plan.json"]);
  fs::permissions(run, fs::perms(0755));
  EXPECT_TRUE(files_of(run) == before);
}

TEST_F(Faults, ADamagedRunIsNamedAndReplacesNoReport) {
  for (const auto& [name, bytes] : before) {
    if (name != "run.json" && !name.ends_with(".bin")) continue;
    std::string flipped = bytes;
    flipped[bytes.size() / 2] ^= 1;
    for (const std::string& damaged : {bytes.substr(0, bytes.size() / 2), flipped}) {
      scratch.write("run/" + name, damaged);
      const Finished done = run_stowage({"report", run, "-o", run / "report.html"});
      EXPECT_EQ(done.status, 2) << name;
      EXPECT_THAT(done.err, HasSubstr(name));
    }
    scratch.write("run/" + name, bytes);
  }
  EXPECT_TRUE(files_of(run) == before);
}

TEST_F(Faults, ResumingAFinishedRunNoticesThatItsPlansAreGone) {
  for (const auto& [name, bytes] : before) {
    if (name.starts_with("plans-")) fs::remove(run / name);
  }
  const Finished done = run_stowage({"optimize", example(), "-o", run, "--resume", "--evaluations", "8"});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, HasSubstr("plans-"));
}

TEST_F(Faults, NoOutputReplacesAnInputOrAPartOfARun) {
  const std::string dump = scratch.write("run/cluster.yaml", contents_of(example()));
  const std::string jobs = scratch.write("run/jobs.csv", "name,replicas,cpu\nindex,1,1\n");
  const std::string plan = run / "plan.json";
  before = files_of(run);
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"recover", dump, "-o", run / "." / "cluster.yaml"}, "is also read as SNAPSHOT"},
      {{"place", dump, "--jobs", jobs, "-o", jobs}, "is also read as --jobs"},
      {{"rebalance", dump, "--usage", "cpu=" + jobs, "-o", jobs}, "is also read as --usage"},
      {{"rebalance", dump, "--plan", plan, "-o", plan}, "is also read as --plan"},
      {{"fit-health", jobs, "-o", jobs}, "is also read as HISTORY"},
      {{"rebalance", dump, "-o", run / "run.json"}, "is part of the run"}};
  for (const auto& [words, message] : cases) {
    const Finished done = run_stowage(words);
    EXPECT_EQ(done.status, 2) << message;
    EXPECT_THAT(done.err, HasSubstr(message));
  }
  EXPECT_TRUE(files_of(run) == before);
}

TEST_F(Faults, ASecondRunOnOneFolderIsRefusedAndTheFirstGoesOn) {
  Process first(command_line({"optimize", example(), "-o", run, "--overwrite", "--evaluations", "100000"}));
  ASSERT_TRUE(first.wait_for(run / "checkpoint.bin"));
  const Finished second = run_stowage(writers()[0]);
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("is being written by another run"));
  first.send(SIGINT);
  EXPECT_EQ(first.wait().status, 0);
  EXPECT_EQ(run_stowage({"choose", run, "-o", "-"}).status, 0);
}

}  // namespace
}  // namespace stowage::testing
