#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class OutputNames : public ::testing::Test {
 protected:
  Finished write(Words words, const std::string& name) const {
    words.insert(words.end(), {"-o", scratch.path() / name});
    return run_stowage(words);
  }

  Scratch scratch;
  std::string run = scratch.path() / "run";
  Words optimize = {"optimize", example(), "--evaluations", "4"};
};

TEST_F(OutputNames, AFormatThatWouldNotBeWrittenIsRefusedBeforeAnyWork) {
  const std::vector<std::tuple<Words, std::string, std::string>> cases = {
      {{"choose", run}, "plan.csv", "like a .csv file, but choose writes only .json"},
      {{"choose", run}, "plan.MD", "like a .md file"},
      {{"choose", run}, "plan.json.gz", "like a .gz file"},
      {{"report", run}, "report.pdf", "writes only .html or .md"},
      {{"report", run}, "report.yaml", "writes only .html or .md"},
      {{"report", run, "--markdown"}, "report.html", "--markdown writes Markdown"},
      {{"recover", example()}, "plan.xlsx", "recover writes only .json"},
      {{"rebalance", example()}, "plan.html", "rebalance writes only .json"},
      {{"place", example(), "--jobs", "jobs"}, "plan.csv", "place writes only .json"},
      {{"drain", example(), "--node", "a"}, "plan.csv", "drain writes only .json"},
      {{"fit-health", "history"}, "model.csv", "fit-health writes only .json"},
      {{"rightsize", example()}, "sizes.xlsx", "writes only .csv or .json"},
      {{"snapshot", "--kubeconfig", run}, "cluster.csv.gz", "like a .csv file"},
      {{"snapshot", "--kubeconfig", run}, "cluster.zip", "writes only .json or .gz"},
      {optimize, "plan.json", "optimize writes a folder"},
      {{"dispatch", "--cluster", "a=" + example(), "--jobs", "jobs"}, "plans.json", "writes a folder"}};
  for (const auto& [words, name, cause] : cases) {
    const Finished done = write(words, name);
    EXPECT_EQ(done.status, 2) << name;
    EXPECT_THAT(done.err, AllOf(HasSubstr(name), HasSubstr(cause)));
  }
  EXPECT_TRUE(is_empty(scratch.path()));
}

TEST_F(OutputNames, ANameThatPromisesNothingElseGetsTheUsualFormat) {
  ASSERT_EQ(write(optimize, "run").status, 0);
  const std::string plan = run_stowage({"choose", run, "-o", "/dev/stdout"}).out;
  EXPECT_TRUE(nlohmann::json::parse(plan).contains("waves"));
  for (const char* name :
       {"plan", "plan.tmp", "plan.txt", "plan.2026-03-01", "plan.yaml", "PLAN.JSON", ".csv"}) {
    EXPECT_EQ(write({"choose", run}, name).status, 0) << name;
    EXPECT_EQ(contents_of(scratch.path() / name), plan) << name;
  }
  for (const char* name : {"report", "report.md.tmp", "report.htm"}) {
    EXPECT_EQ(write({"report", run}, name).status, 0) << name;
    EXPECT_THAT(contents_of(scratch.path() / name), HasSubstr("</html>")) << name;
  }
}

TEST_F(OutputNames, AFolderThatIsMeantMayHaveAnyName) {
  EXPECT_EQ(write(optimize, "v1.2").status, 0);
  EXPECT_EQ(write(optimize, "run.json/").status, 0);
  optimize.emplace_back("--overwrite");
  EXPECT_EQ(write(optimize, "run.json").status, 0);
}

}  // namespace
}  // namespace stowage::testing
