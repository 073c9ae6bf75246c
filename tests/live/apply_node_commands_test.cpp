#include <fmt/format.h>

#include "tests/live/apply_nodes_fixture.hpp"

namespace stowage::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::SizeIs;

/// What is particular to the operator's own commands, whose scripts are in the tests.
class ApplyNodeCommands : public ApplyNodes {
 protected:
  void SetUp() override {
    ApplyNodes::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) set_cloud("command");
  }

  /// Each removal is a line of the file "removals".
  Words adding_by(const std::string& line, Words more = {}) const {
    more.insert(more.end(), {"--provider", "command", "--add-node-command",
                             fmt::format("cd '{}'; {}", scratch.path().string(), line),
                             "--remove-node-command", fmt::format("cat >>'{}'", file("removals"))});
    return more;
  }

  /// A command that notes its start, and fails once there is a file "end".
  static constexpr const char* lingering =
      "cat >>asked; for i in $(seq 1200); do [ -e end ] && exit 1; sleep 0.1; done";

  std::ptrdiff_t lines_of(const std::string& name) const {
    return std::filesystem::exists(file(name)) ? std::ranges::count(contents_of(file(name)), '\n') : 0;
  }
};

TEST_F(ApplyNodeCommands, ACommandGetsTheNodeAsDataAndCannotPassAnOldNodeOffAsNew) {
  rig().create(node_object("idle"));
  Json odd = new_node("new-1", "c4");
  odd["instance_type"] = "c4 $(exit 1); 'x'";
  plan_with({odd}, one_by_one("web", "new-1"), {old});
  const Applied run =
      apply({"--provider", "command", "--add-node-command",
             fmt::format(R"(cat >'{}'; echo done; echo '{{"name": "idle"}}')", file("add.json")),
             "--remove-node-command", fmt::format("cat >'{}'", file("remove.json"))});
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_THAT(text_at(run.report, "/reason"), HasSubstr("idle, which is not a new node"));
  const Json added = Json::parse(contents_of(file("add.json")));
  const Json removed = Json::parse(contents_of(file("remove.json")));
  EXPECT_EQ(added.at("instance_type"), odd.at("instance_type"));
  EXPECT_EQ(added.at("labels"), Json({{"stowage/order", added.at("key")}}));
  EXPECT_EQ(removed.at("key"), added.at("key"));
  EXPECT_EQ(removed.at("name"), nullptr);
  EXPECT_FALSE(cordoned("idle"));
}

TEST_F(ApplyNodeCommands, NoneIsRunForANodeInUseThatACommandFailedToName) {
  plan_replacement("c4");
  const auto applying = start(adding_by(lingering));
  ASSERT_TRUE(eventually([&] { return lines_of("asked") == 1; }));
  rig().create(node_object("unnamed"));
  Json stranger = pod_object({"stranger"});
  stranger["spec"]["nodeName"] = "unnamed";
  rig().create(stranger);
  scratch.write("end", "");
  const Applied run(applying->wait());
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_EQ(text_at(run.report, "/added/0/state"), "unsettled");
  EXPECT_THAT(text_at(run.report, "/added/0/detail"), HasSubstr("its node may be unnamed, which holds"));

  rig().patch("/api/v1/nodes/unnamed",
              {{"metadata", {{"labels", {{"stowage/order", text_at(run.report, "/added/0/key")}}}}}});
  EXPECT_EQ(text_at(abort_with(adding_by("")).report, "/added/0/state"), "kept");
  EXPECT_EQ(lines_of("removals"), 0);
}

TEST_F(ApplyNodeCommands, AnAbortKeepsTheOrderOfOneThatMayStillRun) {
  plan_replacement("c4");
  const auto applying = start(adding_by(std::string("exec >/dev/null 2>&1; ") + lingering));
  ASSERT_TRUE(eventually([&] { return lines_of("asked") == 1; }));
  kill_apply(*applying);
  const Applied early = abort_with(adding_by(""));
  scratch.write("end", "");
  EXPECT_EQ(early.status, 1);
  EXPECT_THAT(text_at(early.report, "/added/0/detail"), HasSubstr("may yet make it"));
  EXPECT_TRUE(eventually([&] { return abort_with(adding_by("", {"--node-timeout", "1s"})).status == 0; }));
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(ApplyNodeCommands, ThoseThatWaitTheirTurnAreNotRunAfterAFailure) {
  std::vector<Json> nodes;
  for (int each = 1; each <= 20; ++each) nodes.push_back(new_node(fmt::format("new-{}", each), "c4"));
  plan_with(nodes, one_by_one("web", "new-1"), {old});
  const Applied run = apply(adding_by("cat >>asked; exit 75"));
  ASSERT_TRUE(ended(run, "stopped"));
  EXPECT_EQ(lines_of("asked"), 16);
  EXPECT_THAT(run.report.at("added"), SizeIs(20));
}

TEST_F(ApplyNodeCommands, EveryOneGetsItsTurn) {
  std::vector<Json> nodes;
  for (int each = 1; each <= 18; ++each) nodes.push_back(new_node(fmt::format("new-{}", each), "c4"));
  plan_with(nodes, one_by_one("web", "new-18"), {old});
  ASSERT_TRUE(ended(apply(through_cloud()), "done"));
  expect_machines(Words(18, "c4"));
}

}  // namespace
}  // namespace stowage::testing
