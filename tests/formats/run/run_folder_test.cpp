#include "formats/run/run_folder.hpp"

#include <cmath>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "tests/formats/refusal.hpp"
#include "tests/formats/run/sample_run.hpp"
#include "tests/support/files.hpp"

namespace stowage {
namespace {

namespace fs = std::filesystem;
using testing::contents_of;
using ::testing::HasSubstr;
using testing::refusal_of;
using testing::sample_run;
using Stop = RunSummary::Stop;

stowage::Run whole_run(const fs::path& folder) {
  const RunReader reader(folder);
  stowage::Run run{reader.summary(), reader.roster(), {}};
  for (const PlanSummary& plan : run.summary.plans) run.steps.push_back(reader.steps(plan.id));
  return run;
}

class RunFolder : public ::testing::Test {
 protected:
  RunWriter open(Opening opening) const { return {folder, opening, snapshot}; }

  std::string refusal_to_open(Opening opening) const {
    return refusal_of([&] { open(opening); });
  }

  std::string refusal_to_read() const {
    return refusal_of([&] {
      whole_run(folder);
      RunReader(folder).snapshot();
    });
  }

  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> result;
    for (const auto& entry : fs::directory_iterator(folder))
      result[entry.path().filename()] = contents_of(entry);
    return result;
  }

  void put(const std::string& name, std::string_view bytes) const {
    scratch.write("runs/today/" + name, bytes);
  }

  testing::Scratch scratch;
  fs::path folder = scratch.path() / "runs/today";
  Snapshot snapshot = testing::sample_snapshot();
};

TEST_F(RunFolder, GivesBackAllThatWasWritten) {
  const auto run = sample_run();
  open(Opening::create).write(run);
  EXPECT_EQ(whole_run(folder), run);
  const RunReader reader(folder);
  EXPECT_EQ(reader.snapshot(), snapshot);
  EXPECT_EQ(reader.plan(1), named_plan(run.summary, run.roster, 1, run.steps[1]));
  EXPECT_THAT(refusal_of([&] { reader.plan(2); }), HasSubstr("has no plan 2; its ids go from 0 to 1"));
}

TEST_F(RunFolder, EncodingInTheBackgroundGivesTheSameFiles) {
  auto run = sample_run();
  run.summary.stop = Stop::interrupted;
  const auto written = [&](bool in_background) {
    RunWriter writer = open(Opening::overwrite);
    if (in_background) writer.encode_in_background();
    writer.write_checkpoint("bytes");
    writer.write(run);
    writer.write(run);
    return files();
  };
  EXPECT_EQ(written(true), written(false));
}

TEST_F(RunFolder, KeepsNewNodesTheCatalogAndNodePools) {
  const InstanceType type{"m5.large", 0.1, 0.04, {{"cpu", 2000}}, {{"cpu", 1930}}, "amd64", "", {"z"}, true};
  snapshot.catalog = {type};
  snapshot.node_pools = {
      {"web", Selector::equal_to({{"a", "b"}}), {{"cpu", 0}}, {{"c", "d"}}, {{"e"}}, "it is not Ready"}};
  auto run = sample_run();
  run.summary.fingerprint = fingerprint_of(snapshot);
  run.summary.settings.provision = {.pools = {{.pool = "web", .max_nodes = 3}}, .spot_share = 0.5};
  run.summary.plans[1].purchase = {1, 0.04, 0.25, 2};
  run.roster.nodes.emplace_back("new-1");
  run.roster.new_nodes = {{"new-1", "m5.large", "z", "a", 1, true, type}};
  run.steps[1].provision = {{2, 2}};
  open(Opening::create).write(run);
  EXPECT_EQ(whole_run(folder), run);
  const RunReader reader(folder);
  EXPECT_EQ(reader.snapshot(), snapshot);
  EXPECT_EQ(reader.plan(1).provision,
            (std::vector<Provision>{{"new-1", "m5.large", "z", "a", 2, true, type}}));
}

TEST_F(RunFolder, KeepsStartFirstMovesExposureAndGuardRails) {
  auto run = sample_run();
  run.summary.settings.survive = Survive::zone;
  run.summary.settings.hold = {{.namespaces = {"shop"}}};
  run.summary.plans[1].exposure = {1, {1, "a", {"shop/web-1"}}, {}};
  run.summary.plans[1].least_moves = 1;
  run.summary.steady_basis = {0.1, 2, 3.5, 4, true};
  run.summary.excused = {"shop/old"};
  run.roster.pods[1].family = "shop/Deployment/web";
  run.steps[1].waves[0][0].start_first = true;
  run.steps[1].outages = {1};
  open(Opening::create).write(run);
  EXPECT_EQ(whole_run(folder), run);
  const Plan plan = RunReader(folder).plan(1);
  EXPECT_TRUE(plan.waves[0][0].start_first);
  EXPECT_EQ(plan.notes.outages, std::vector<std::string>{"shop/Deployment/web"});
}

TEST_F(RunFolder, OpensTheRunOfRelease01) {
  if (std::endian::native != std::endian::little || sizeof(long) != 8) GTEST_SKIP() << "archives are native";
  folder = testing::source_path("tests/formats/run/release_0_1");
  EXPECT_EQ(whole_run(folder).steps, sample_run().steps);
  EXPECT_EQ(RunReader(folder).summary().plans, sample_run().summary.plans);
  EXPECT_EQ(RunReader(folder).snapshot(), snapshot);
  EXPECT_EQ(RunReader(folder).summary().fingerprint, fingerprint_of(snapshot));
}

TEST_F(RunFolder, KeepsAnAccuracyThatIsNotANumber) {
  auto run = sample_run();
  run.summary.accuracy[0].correlation = NAN;
  open(Opening::create).write(run);
  EXPECT_TRUE(std::isnan(RunReader(folder).summary().accuracy[0].correlation));
}

TEST_F(RunFolder, ListsPlansFromTheSummaryAlone) {
  open(Opening::create).write(sample_run());
  for (const auto& [name, bytes] : files()) {
    if (name != "run.json") fs::remove(folder / name);
  }
  EXPECT_EQ(RunReader(folder).summary(), sample_run().summary);
  EXPECT_THAT(refusal_to_read(), HasSubstr("is missing"));
}

TEST_F(RunFolder, EndsWithTheSameBytesAfterStoppingAndResuming) {
  open(Opening::create).write(sample_run());
  const auto unbroken = files();
  fs::remove_all(folder);

  const std::string state("state\0\xff", 7);
  open(Opening::resume).write_checkpoint(state);
  EXPECT_THAT(refusal_to_read(), HasSubstr("is an unfinished run"));
  auto early = sample_run(Stop::interrupted);
  early.steps[1].release.clear();
  open(Opening::resume).write(early);
  EXPECT_EQ(whole_run(folder), early);
  EXPECT_TRUE(RunReader(folder).resumable());
  EXPECT_EQ(open(Opening::resume).checkpoint(), state);

  put(".stowage-partial-1-1", "left by a killed writer");
  open(Opening::resume).write(sample_run());
  EXPECT_EQ(files(), unbroken);
  EXPECT_FALSE(RunReader(folder).resumable());
}

TEST_F(RunFolder, NeverOverwritesByAccident) {
  const Snapshot other;
  const auto refusal_of_other = [&] {
    return refusal_of([&] { return RunWriter(folder, Opening::resume, other); });
  };
  open(Opening::create).write_checkpoint("state");
  EXPECT_THAT(refusal_to_open(Opening::create), HasSubstr("holds an unfinished run"));
  EXPECT_THAT(refusal_of_other(), HasSubstr("is a run of another snapshot"));

  open(Opening::resume).write(sample_run());
  const auto before = files();
  EXPECT_THAT(refusal_to_open(Opening::create), HasSubstr("holds a run already"));
  EXPECT_THAT(refusal_of_other(), HasSubstr("is a run of another snapshot"));
  EXPECT_TRUE(open(Opening::resume).finished());
  EXPECT_THAT(refusal_of([&] { open(Opening::resume).write_checkpoint(""); }),
              HasSubstr("holds a finished run"));
  open(Opening::overwrite);
  EXPECT_EQ(files(), before);
}

TEST_F(RunFolder, OverwritesOnlyItsOwnFiles) {
  open(Opening::create).write_checkpoint("old");
  put("run.json", "damaged");
  put("plans-for-friday.bin", "mine");
  EXPECT_EQ(open(Opening::overwrite).checkpoint(), std::nullopt);
  open(Opening::overwrite).write(sample_run(Stop::time_limit));
  EXPECT_EQ(open(Opening::resume).checkpoint(), std::nullopt);
  open(Opening::overwrite).write_checkpoint("new");
  EXPECT_EQ(whole_run(folder), sample_run(Stop::time_limit));
  EXPECT_EQ(open(Opening::resume).checkpoint(), "new");
  open(Opening::resume).write(sample_run());
  EXPECT_EQ(whole_run(folder), sample_run());
  EXPECT_EQ(files().at("plans-for-friday.bin"), "mine");
}

TEST_F(RunFolder, RefusesWhatIsNotARun) {
  EXPECT_THAT(refusal_to_read(), HasSubstr("does not exist"));
  put("notes.txt", "mine");
  EXPECT_THAT(refusal_to_read(), HasSubstr("is not a run"));
  put("run.json", "{}");
  EXPECT_THAT(refusal_to_read(), HasSubstr("is not the summary of a run"));
  for (const Opening opening : {Opening::create, Opening::resume, Opening::overwrite}) {
    EXPECT_THAT(refusal_to_open(opening), HasSubstr("holds other files"));
  }
  EXPECT_EQ(files().size(), 2);
  folder /= "notes.txt";
  EXPECT_THAT(refusal_to_open(Opening::overwrite), HasSubstr("is a file"));
}

TEST_F(RunFolder, KeepsTwoWritersApart) {
  {
    const RunWriter first = open(Opening::create);
    EXPECT_THAT(refusal_to_open(Opening::overwrite), HasSubstr("is being written by another run"));
  }
  EXPECT_EQ(refusal_to_open(Opening::create), "accepted");
}

TEST_F(RunFolder, RefusesANewerRun) {
  open(Opening::create).write_checkpoint("state");
  std::string checkpoint = files().at("checkpoint.bin");
  checkpoint[8] = 2;
  put("checkpoint.bin", checkpoint);
  EXPECT_THAT(refusal_to_open(Opening::resume), HasSubstr("has version 2, newer"));
  put("run.json", R"({"format": "stowage.run/3"})");
  EXPECT_THAT(refusal_to_read(), HasSubstr("is newer than this release reads"));
}

TEST_F(RunFolder, NoticesAnyFileCutShortOrChanged) {
  open(Opening::create).write_checkpoint("state");
  open(Opening::resume).write(sample_run(Stop::interrupted));
  for (const auto& [name, bytes] : files()) {
    for (std::size_t at = 0; at + 1 < bytes.size(); at += at < 40 ? 1 : 13) {
      std::string changed = bytes;
      changed[at] ^= 1;
      for (const std::string& damaged : {changed, bytes.substr(0, at)}) {
        put(name, damaged);
        const std::string message =
            name == "checkpoint.bin" ? refusal_to_open(Opening::resume) : refusal_to_read();
        ASSERT_THAT(message, HasSubstr(name)) << "at byte " << at;
      }
    }
    put(name, bytes);
  }
}

TEST_F(RunFolder, HoldsTheOldRunOrTheNewAfterAKill) {
  std::array runs = {sample_run(Stop::interrupted), sample_run(Stop::time_limit)};
  runs[1].steps[1].waves.emplace_back(20'000);
  open(Opening::create).write_checkpoint("a");
  open(Opening::resume).write(runs[0]);
  for (int trial = 0; trial < 30; ++trial) {
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      RunWriter writer = open(Opening::resume);
      for (int round = 1; round < 1000; ++round) {
        writer.write(runs[round % 2]);
        writer.write_checkpoint(round % 2 == 0 ? "a" : "bb");
      }
      _exit(0);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(700 * trial));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    ASSERT_THAT(whole_run(folder), ::testing::AnyOfArray(runs));
    ASSERT_EQ(RunReader(folder).snapshot(), snapshot);
    ASSERT_THAT(open(Opening::resume).checkpoint().value_or(""), ::testing::AnyOf("a", "bb"));
  }
}

}  // namespace
}  // namespace stowage
