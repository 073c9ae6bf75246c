#include "tests/apps/sized_cluster.hpp"

namespace stowage::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class MarkdownSummary : public SizedCluster {
 protected:
  void optimize(Words words) const {
    words.insert(words.begin(), {"optimize", "--evaluations", "8", "-o", file("run")});
    const Finished done = run_stowage(words);
    ASSERT_EQ(done.status, 0) << done.err;
  }

  std::string summary(Words options = {}) const {
    options.insert(options.begin(), {"report", file("run"), "-o", file("summary.md")});
    const Finished done = run_stowage(options);
    EXPECT_EQ(done.status, 0) << done.err;
    return contents_of(file("summary.md"));
  }
};

TEST_F(MarkdownSummary, IsOfThePlanThatChoosePicks) {
  optimize({example("ordinary.yaml"), "--profile", "production", "--prices", example("catalog.csv")});
  const std::string text = summary();
  EXPECT_THAT(text, AllOf(HasSubstr("saves 730 a month (55.6%)\n"), HasSubstr("by the strategy steady"),
                          HasSubstr("\n|--:|--:|"), HasSubstr("\n| 0 | 1,314 | 0.0% | 9 |"),
                          HasSubstr("No workload goes down."), HasSubstr("\n- any node: no pod\n"),
                          Not(HasSubstr("It saves")),
                          HasSubstr("worse than today, when a lost zone would strand 0 pods"),
                          HasSubstr("It releases 5 nodes: node-"), HasSubstr("\n| shop | 18 |")));
  const std::string id = std::to_string(std::stoi(text.substr(std::string("### Plan ").size())));
  EXPECT_THAT(text, HasSubstr("\nstowage choose " + file("run") + " --id " + id + " -o plan.json\n"));
  EXPECT_EQ(run_stowage({"choose", file("run"), "--id", id, "-o", "-"}).out,
            run_stowage({"choose", file("run"), "-o", "-"}).out);

  EXPECT_EQ(run_stowage({"report", file("run"), "--markdown", "-o", "-"}).out, text);
  EXPECT_THAT(summary({"--id", "0"}), StartsWith("### Plan 0 leaves the price as it is\n"));
  EXPECT_THAT(run_stowage({"report", file("run"), "--id", "1", "-o", "-"}).err,
              HasSubstr("the page has every plan"));
}

TEST_F(MarkdownSummary, SaysFirstThatItIsAWhatIfAndListsNewNodes) {
  deploy_hoarder("web", 4);
  optimize(
      {dump(), "--rightsize", "--catalog",
       folder.write("types.csv", "instance_type,cpu,memory_gib,price\nlarge,8,32,0.4\nsmall,4,16,0.1\n")});
  EXPECT_THAT(summary({"--strategy", "cheapest"}),
              AllOf(StartsWith("### With new sizes, plan 1 saves 1,095 a month (93.8%)\n\nThis is a what-if"),
                    HasSubstr(" and `apply` refuses it "), HasSubstr("It adds 1 node, for 73.00 a month:"),
                    HasSubstr("| right-sized | 73 | 1,095 | 93.8% |"),
                    HasSubstr("| shop/Deployment/web | 4 | 2 to ")));
}

TEST_F(MarkdownSummary, NamesStayText) {
  const std::vector<std::pair<std::string, std::string>> names = {
      {"<b>x</b>", "`<b>x</b>`"}, {"[a](b)", "`[a](b)`"}, {"@all", "`@all`"},       {"#12", "`#12`"},
      {"*a*", "`*a*`"},           {"_a_", "`_a_`"},       {"a_b", "a_b"},           {"a|b", "`a\\|b`"},
      {"`a`", "`` `a` ``"},       {"&amp;", "`&amp;`"},   {"www.a.b", "`www.a.b`"}, {":x:", "`:x:`"}};
  for (std::size_t i = 0; i < names.size(); ++i) {
    Object& pod = deploy("app" + std::to_string(i), Object::array({container("app", "100m", "1Gi")}));
    pod["metadata"]["labels"]["team"] = names[i].first;
  }
  objects[3]["metadata"]["name"] = "<img src=x>\n# `d";
  optimize({dump(), "--cost-by", "team"});
  const std::string text = summary({"--strategy", "cheapest"});
  for (const auto& [name, written] : names) EXPECT_THAT(text, HasSubstr("\n| " + written + " | 1 |")) << name;
  EXPECT_THAT(text, AllOf(HasSubstr(" `<img` `src=x>\\"), Not(HasSubstr("\n# "))));
}

}  // namespace
}  // namespace stowage::testing
