#pragma once

#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "tests/live/apply_fixture.hpp"
#include "tests/live/rig/fake_cloud.hpp"

namespace stowage::testing {

/// Every test also checks that no machine was terminated while its node was open or had pods.
class ApplyNodes : public Applying {
 protected:
  void TearDown() override {
    if (!cloud_) return;
    EXPECT_THAT(cloud().calls(), ::testing::Each(::testing::Not(::testing::HasSubstr("in use"))));
    EXPECT_THAT(rig().items("/api/v1/nodes").dump(),
                ::testing::Not(::testing::HasSubstr("stowage/reserved")));
    Applying::TearDown();
  }

  const FakeCloud& cloud() const { return cloud_.value(); }

  /// Two pods of "web", with a budget of one, on a node of 16 cores.
  void set_cloud(const std::string& provider, const std::string& version = "v1beta2") {
    cloud_.emplace(rig(), provider, version);
    if (provider != "command" && has_role) rig().deploy("rbac-nodes.yaml");
    old = cloud().add_node("c16");
    rig().create(deployment_object({"web", 2, 1500}));
    rig().create(budget_object("web", 1));
    await_serving("web", 2);
  }

  static void add_daemon_set(const RigApp& app) {
    Json daemons = deployment_object(app);
    daemons["kind"] = "DaemonSet";
    daemons["spec"].erase("replicas");
    rig().create(daemons);
  }

  /// Its promise is what the name says: "c4-runt" has 4 cores.
  Json new_node(const std::string& name, const std::string& type, int wave = 1) const {
    cloud().offer(type);
    const int cores = std::stoi(type.substr(1));
    const Json room = {{"cpu", std::to_string(cores)}, {"memory", fmt::format("{}Gi", 4 * cores)}};
    return {{"node", name},   {"instance_type", type},
            {"zone", "east"}, {"like", old},
            {"wave", wave},   {"type", {{"price", 0.05 * cores}, {"capacity", room}, {"allocatable", room}}}};
  }

  void plan_with(const std::vector<Json>& nodes, const Json& waves, const Words& release) {
    plan(waves, release);
    Json whole = Json::parse(contents_of(file("plan.json")));
    whole.update({{"format", "stowage.plan/2"}, {"provision", nodes}});
    scratch.write("plan.json", whole.dump());
  }

  void plan_replacement(const std::string& type) {
    plan_with({new_node("new-1", type)}, one_by_one("web", "new-1"), {old});
  }

  Words through_cloud(Words more = {}) const {
    const Words options = cloud().options();
    more.insert(more.end(), options.begin(), options.end());
    return more;
  }

  Applied abort_with(Words options) const {
    options.insert(options.begin(), {"apply", "--abort", "--yes", "--json", "--kubeconfig",
                                     rig().kubeconfig_of("stowage-apply")});
    return Applied(stowage(options));
  }

  void expect_machines(const Words& types) const {
    eventually([&] { return cloud().machines() == types; });
    EXPECT_THAT(cloud().machines(), ::testing::ElementsAreArray(types));
  }

  std::ptrdiff_t launches(const std::string& type) const {
    return std::ranges::count(cloud().calls(), "launch " + type);
  }

  /// Returns once the cloud has a machine of the type, and the apply waits for it.
  std::unique_ptr<Process> start_buying(const std::string& type, const Words& options = {}) const {
    auto applying = start(through_cloud(options));
    await_line(*applying, "Waiting for new-1");
    EXPECT_TRUE(eventually([&] {
      return launches(type) > 0 && text_at(rig().get(lease_path), "/metadata/annotations/stowage~1orders")
                                           .find(R"("accepted":true)") != std::string::npos;
    }));
    return applying;
  }

  static void kill_apply(Process& applying) {
    applying.send(SIGKILL);
    EXPECT_EQ(applying.wait().status, -SIGKILL);
    lapse_lease();
  }

  void expect_all_as_before(const Applied& run) {
    EXPECT_THAT(evictions(), ::testing::IsEmpty()) << run.err;
    EXPECT_FALSE(cordoned(old));
    expect_machines({"c16"});
  }

  std::string old;
  bool has_role = true;

 private:
  std::optional<FakeCloud> cloud_;
};

}  // namespace stowage::testing
