#include <algorithm>
#include <array>

#include <fcntl.h>
#include <gmock/gmock.h>

#include "formats/output/descriptor.hpp"
#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Usage, HelpDescribesEachCommand) {
  const Finished overview = run_stowage({"--help"});
  EXPECT_EQ(overview.status, 0);
  for (const std::string name : {"inspect", "optimize", "plans", "choose", "verify"}) {
    EXPECT_THAT(overview.out, HasSubstr(name));
    const Finished help = run_stowage({name, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Usage: stowage " + name));
    EXPECT_EQ(run_stowage({"help", name}).out, help.out);
  }
  EXPECT_THAT(run_stowage({"--version"}).out, ::testing::StartsWith("stowage "));
  EXPECT_EQ(run_stowage({}).status, 2);
}

TEST(Usage, BadInputGetsStatusTwoAndOneLine) {
  const Scratch scratch;
  const std::string run = scratch.path() / "run";
  const std::string csv = example("csv");
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"optimise"}, "did you mean \"optimize\"?"},
      {{"\x1b[2J"}, R"("\x1b[2J" is not a command)"},
      {{"inspect"}, "SNAPSHOT... is missing"},
      {{"inspect", "no-such-file.json"}, "no-such-file.json"},
      {{"inspect", "-", "--config", "-"}, "only one input"},
      {{"inspect", csv, "--allow", "sole-replicas"}, "did you mean \"sole-replica\"?"},
      {{"inspect", csv, "--config", scratch.write("c.yaml", "limts: {}")}, "did you mean \"limits\"?"},
      {{"inspect", scratch.write("nodes.csv", "node,cpu\na,-4\n")}, "cpu: \"-4\""},
      {{"optimize", csv}, "-o RUN is missing"},
      {{"optimize", csv, "-o"}, "--output"},
      {{"optimize", csv, "-o", ""}, "--output is empty"},
      {{"optimize", csv, "-o", "--resume"}, "--output needs its RUN"},
      {{"optimize", csv, "--ouput", run}, "did you mean \"--output\"?"},
      {{"optimize", csv, "-o", run, "--thraeds=2"}, "did you mean \"--threads\"?"},
      {{"optimize", csv, "-o", run, "--seed", "1", "--seed", "2"}, "more than once"},
      {{"optimize", csv, "-o", run, "--seed", "-1"}, "--seed: \"-1\""},
      {{"optimize", csv, "-o", run, "--evaluations", "0"}, "--evaluations: \"0\""},
      {{"optimize", csv, "-o", run, "--threads", "2x"}, "--threads: \"2x\""},
      {{"optimize", csv, "-o", run, "--time-limit", "nan"}, "--time-limit: \"nan\""},
      {{"optimize", csv, "-o", run, "--resume", "--overwrite"}, "cannot go together"},
      {{"plans", run}, "does not exist"},
      {{"plans", run, "more"}, "\"more\" is one argument too many"},
      {{"choose", run, "-o", "-", "--id", "1", "--strategy", "safest"}, "cannot go together"},
      {{"verify", csv}, "--plan PLAN is missing"},
      {{"verify", csv, "--plan", scratch.write("cut.json", "{\"waves\": [")}, "cut.json"}};
  for (const auto& [words, message] : cases) {
    const Finished done = run_stowage(words);
    EXPECT_EQ(done.status, 2) << message;
    EXPECT_EQ(done.out, "");
    EXPECT_THAT(done.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(done.err, '\n'), 1) << done.err;
  }
  EXPECT_FALSE(std::filesystem::exists(run));
}

TEST(Usage, AClosedPipeChangesNoVerdictAndLosesNoRun) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  close(ends[0]);
  const Descriptor closed(ends[1]);
  const Scratch scratch;
  const std::string run = scratch.path() / "run";
  const Streams unread{.out = closed.number(), .err = closed.number()};
  EXPECT_EQ(run_stowage({"optimize", example("csv"), "-o", run}, unread).status, 0);
  EXPECT_EQ(run_stowage({"plans", run}, unread).status, 0);
  const std::string bad_plan = scratch.write("plan.json", R"({"waves": [], "release": ["host-1"]})");
  EXPECT_EQ(run_stowage({"verify", example("csv"), "--plan", bad_plan}, unread).status, 1);
}

TEST(Usage, AFailedWriteIsReported) {
  const Descriptor full(open("/dev/full", O_WRONLY));
  if (!full) GTEST_SKIP() << "/dev/full is absent";
  const Finished done = run_stowage({"inspect", example("csv")}, {.out = full.number()});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, HasSubstr("standard output: cannot be written"));
}

TEST(Usage, ProgressIsRedrawnOnATerminal) {
  const Descriptor screen(posix_openpt(O_RDWR | O_NOCTTY));
  if (!screen || grantpt(screen.number()) != 0 || unlockpt(screen.number()) != 0)
    GTEST_SKIP() << "no terminals";
  const Scratch scratch;
  Words words = command_line({"optimize", example("csv"), "-o", scratch.path() / "run"});
  words.insert(words.begin(), {"/usr/bin/env", "TERM=xterm"});
  Descriptor terminal(open(ptsname(screen.number()), O_WRONLY | O_NOCTTY));
  Process process(words, {.err = terminal.number()});
  terminal = Descriptor();

  std::string shown;
  std::array<char, 4096> bytes{};
  for (ssize_t count = 0; (count = read(screen.number(), bytes.data(), bytes.size())) > 0;) {
    shown.append(bytes.data(), count);
  }
  EXPECT_EQ(process.wait().status, 0);
  EXPECT_THAT(shown, HasSubstr("\r["));
  EXPECT_THAT(shown, Not(HasSubstr("\n")));
  EXPECT_THAT(shown, ::testing::EndsWith("\r\x1b[K"));
}

}  // namespace
}  // namespace stowage::testing
