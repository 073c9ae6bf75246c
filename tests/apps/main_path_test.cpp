#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

class MainPath : public ::testing::Test {
 protected:
  Finished optimize(Words arguments) {
    arguments.insert(arguments.begin(), {"optimize", "-o", run, "--evaluations", "16"});
    Finished done = run_stowage(arguments);
    EXPECT_EQ(done.status, 0) << done.err;
    return done;
  }

  json plans() const { return json::parse(run_stowage({"plans", run, "--json"}).out); }

  /// Writes `plan`.
  json chosen(Words arguments) {
    arguments.insert(arguments.begin(), {"choose", run, "-o", plan});
    const Finished done = run_stowage(arguments);
    EXPECT_EQ(done.status, 0) << done.err;
    return json::parse(contents_of(plan));
  }

  /// Exports each plan, "do nothing" included, and returns the files.
  Words export_all() const {
    Words files;
    for (const json& entry : plans()) {
      files.push_back(scratch.path() / (entry["id"].dump() + ".json"));
      EXPECT_EQ(run_stowage({"choose", run, "--id", entry["id"].dump(), "-o", files.back()}).status, 0);
    }
    return files;
  }

  void expect_checker_to_pass(const std::string& name) {
    const std::string snapshot = shared_path("data/kubernetes/" + name);
    optimize({snapshot, "--config", scratch.write("short.yaml", "search: {effort: 0.05, front_size: 16}")});
    Words words = export_all();
    ASSERT_GT(words.size(), 2);
    words.insert(words.begin(), {shared_path("tools/check-plan"), snapshot});
    const Finished checked = Process(words).wait();
    EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
  }

  Scratch scratch;
  std::string run = scratch.path() / "my run";
  std::string plan = scratch.path() / "plan.json";
};

TEST_F(MainPath, OptimizeEndsWithAMenuAndTheNextCommand) {
  const Finished done = optimize({example()});
  for (const char* phrase : {"do nothing", "cheapest", "gentlest", "hot spots", "RMSE", "shop/db-0"}) {
    EXPECT_THAT(done.out, HasSubstr(phrase));
  }
  EXPECT_THAT(done.out, HasSubstr("stowage choose '" + run + "'"));
  EXPECT_LE(widest_line(done.out.substr(0, done.out.find("Next"))), 110);
  EXPECT_THAT(done.err, HasSubstr("evaluations"));
  EXPECT_THAT(done.err, Not(HasSubstr("\r")));
  EXPECT_LE(widest_line(run_stowage({"plans", run}).out), 110);
}

TEST_F(MainPath, EveryPlanOfTheExampleDoesItsDutiesAndVerifies) {
  optimize({example()});
  const json listed = plans();
  ASSERT_GT(listed.size(), 3);
  EXPECT_EQ(listed[0]["id"], 0);
  EXPECT_EQ(listed[0]["nodes"], 9);
  EXPECT_LT(listed[1]["objectives"]["resource"], listed[0]["objectives"]["resource"]);
  for (const json& entry : listed) {
    const int shirked = entry["id"] == 0 ? 1 : 0;
    EXPECT_EQ(entry["left_pending"], shirked);
    EXPECT_EQ(entry["left_on_fatal_nodes"], shirked);
  }
  for (const std::string& file : export_all()) {
    const Finished done = run_stowage({"verify", example(), "--plan", file});
    EXPECT_EQ(done.status, 0) << done.out;
    EXPECT_THAT(done.err, Not(HasSubstr("fingerprint")));
  }
}

TEST_F(MainPath, ChoosesByStrategyWeightsAndMoves) {
  optimize({example()});
  const json listed = plans();
  const json cheapest = chosen({"--strategy", "cheapest"});
  EXPECT_EQ(cheapest["format"], "stowage.plan/1");
  EXPECT_EQ(cheapest["objectives"]["resource"], listed[1]["objectives"]["resource"]);
  EXPECT_EQ(chosen({"--weights", "resource=2"}), cheapest);
  EXPECT_EQ(chosen({}), chosen({"--strategy", "balanced"}));
  EXPECT_LT(chosen({"--strategy", "gentlest"})["objectives"]["loss"], cheapest["objectives"]["loss"]);
  EXPECT_EQ(chosen({"--max-moves", "0"}), chosen({"--id", "0"}));

  const std::string later = scratch.write("later.yaml", "strategies: {thrifty: {resource: 1}}");
  EXPECT_EQ(chosen({"--config", later, "--strategy", "thrifty"}), cheapest);
  EXPECT_EQ(json::parse(run_stowage({"choose", run, "--strategy", "cheapest", "-o", "-"}).out), cheapest);
}

TEST_F(MainPath, ChooseRefusesWhatTheRunLacksAndNeverWritesOverIt) {
  optimize({example()});
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"-o", plan, "--strategy", "cheepest"}, "did you mean \"cheapest\"?"},
      {{"-o", plan, "--weights", "resorce=1"}, "did you mean \"resource\"?"},
      {{"-o", plan, "--id", "9999"}, "--id: \"9999\""},
      {{"-o", plan, "--id", "1", "--max-moves", "0"}, "more than --max-moves"},
      {{"-o", run + "/run.json"}, "is part of the run"}};
  for (auto [words, message] : cases) {
    words.insert(words.begin(), {"choose", run});
    const Finished done = run_stowage(words);
    EXPECT_EQ(done.status, 2) << message;
    EXPECT_THAT(done.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(plan));
  EXPECT_GT(plans().size(), 1);
}

TEST_F(MainPath, APlanCarriesItsSettingsToTheVerifier) {
  optimize({example(), "--config", example("config.yaml")});
  ASSERT_FALSE(chosen({"--weights", "residual=1"})["cleanup"].empty());
  EXPECT_EQ(run_stowage({"verify", example(), "--plan", plan}).status, 0);
  EXPECT_EQ(
      run_stowage({"verify", example(), "--plan", plan, "--config", scratch.write("c.json", "{}")}).status,
      1);
  EXPECT_TRUE(chosen({"--strategy", "weekend"}).contains("waves"));
}

TEST_F(MainPath, ACsvClusterShrinksAsFarAsItsColocationLimitLets) {
  optimize({example("csv")});
  // Three ledgers need three hosts, and the cheapest three are one large and both small ones.
  EXPECT_NEAR(chosen({"--strategy", "cheapest"})["objectives"]["resource"], 1.7, 1e-9);
  EXPECT_EQ(run_stowage({"verify", example("csv"), "--plan", "-"}, {.in = plan}).status, 0);
  const Finished elsewhere = run_stowage({"verify", example(), "--plan", plan});
  EXPECT_EQ(elsewhere.status, 1);
  EXPECT_THAT(elsewhere.err, HasSubstr("was made for another snapshot"));
}

TEST_F(MainPath, VerifyNamesTheRuleThatAHandWrittenPlanBreaks) {
  const auto one_move = [&](const std::string& pod, const std::string& from, const std::string& to) {
    const json move = {{"pod", "shop/" + pod}, {"from", from}, {"to", to}};
    return scratch.write(pod + to, fmt::format(R"({{"waves": [[{}]]}})", move.dump())).string();
  };
  const Finished full = run_stowage({"verify", example(), "--plan", one_move("web-3", "small-2", "small-1")});
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.out, HasSubstr("\"capacity\" in wave 1"));

  const std::string held = one_move("db-0", "big-1", "small-7");
  EXPECT_THAT(run_stowage({"verify", example(), "--plan", held}).out, HasSubstr("sole-replica"));
  EXPECT_EQ(run_stowage({"verify", example(), "--plan", held, "--allow", "sole-replica"}).status, 0);

  const std::string into_room = one_move("web-3", "small-2", "small-1");
  const std::string makes_room = one_move("find-1", "small-1", "small-7");
  EXPECT_EQ(run_stowage({"verify", example(), "--plan", into_room, "--after", makes_room}).status, 0);
  const Finished bad_start = run_stowage({"verify", example(), "--plan", makes_room, "--after", held});
  EXPECT_EQ(bad_start.status, 1);
  EXPECT_THAT(bad_start.out, HasSubstr(held));
}

TEST_F(MainPath, ShopPlansPassTheOutsideChecker) {
  SKIP_WITHOUT_SHARED();
  expect_checker_to_pass("shop.json.gz");
}

TEST_F(MainPath, OpenbPlansPassTheOutsideChecker) {
  SKIP_WITHOUT_SHARED();
  expect_checker_to_pass("openb.json.gz");
}

}  // namespace
}  // namespace stowage::testing
