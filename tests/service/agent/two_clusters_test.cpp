#include <csignal>
#include <iostream>
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/live/rig/fixture.hpp"
#include "tests/service/agent/served.hpp"

namespace stowage::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* shop_jobs = "/apis/batch/v1/namespaces/shop/jobs";

/// East has two nodes of 4 cores, and west two of 8.
class TwoClusters : public OnKubernetes {
 protected:
  static ControlPlane& cluster(const std::string& name) {
    if (name == "east") return rig();
    static ControlPlane west;
    return west;
  }

  void SetUp() override {
    OnKubernetes::SetUp();
    if (IsSkipped() || HasFailure()) return;
    cluster("west").reset();
    for (const std::string name : {"east", "west"}) {
      cluster(name).deploy("agent-rbac.yaml");
      for (const char* node : {"-1", "-2"})
        cluster(name).create(node_object(name + node, name == "east" ? 4 : 8));
    }
  }

  void TearDown() override {
    if (!HasFailure() || !service) return;
    for (const auto& [name, agent] : agents) std::cerr << name << ":\n" << agent.err();
    std::cerr << "the service:\n"
              << contents_of(service->folder().path() / "log") << service->run({"status"}).out;
  }

  void serve(Words options = {}) {
    options.insert(options.end(), {"--batch-wait", "0.5s", "--retry-interval", "1s", "--retries", "100"});
    service.emplace(options);
  }

  Words agent_words(const std::string& name, const std::string& mode) const {
    return service->command({"agent", "--cluster", name, "--label", "side=" + name, mode, "--kubeconfig",
                             cluster(name).kubeconfig_of("stowage-agent")},
                            name);
  }

  void start_agent(const std::string& name) { agents.try_emplace(name, agent_words(name, "--interval=1s")); }

  void run_agent_once(const std::string& name) const {
    const Finished run = Process(agent_words(name, "--once")).wait();
    EXPECT_EQ(run.status, 0) << run.err;
  }

  Json status(Words words = {}) const {
    words.insert(words.begin(), {"status", "--json"});
    return Json::parse(service->run(words).out);
  }

  void start_both() {
    start_agent("east");
    start_agent("west");
    ASSERT_TRUE(eventually([&] { return status()["clusters"].size() == 2; }));
  }

  /// Returns the ids.
  Words submit_file(const std::string& text) const {
    const Finished run =
        service->run({"submit", "--json", "--jobs", service->folder().write("jobs.yaml", text)}, "client");
    EXPECT_EQ(run.status, 0) << run.err;
    const Json reply = Json::parse(run.out);
    Words ids;
    for (const Json& job : reply.at("jobs")) ids.push_back(job.at("id").dump());
    return ids;
  }

  Words submit(const Words& jobs) const {
    std::string text;
    for (const std::string& keys : jobs) text += "- {namespace: shop, image: app, " + keys + "}\n";
    return submit_file(text);
  }

  Json once_it_is(const std::string& id, const std::string& state) const {
    Json job;
    eventually([&] {
      job = status({id});
      return job["state"] == state || job["state"] == "failed" || job["state"] == "succeeded";
    });
    EXPECT_EQ(job["state"], state) << job;
    return job;
  }

  /// Where the service means a job to run, or has been told that it does.
  static Words nodes_in(const Json& job) {
    Words nodes = job.at("placements").at(0).at("nodes");
    std::ranges::sort(nodes);
    return nodes;
  }

  static Words nodes_of(const std::string& name, const std::string& selector) {
    Words nodes;
    for (const Json& pod : cluster(name).items(fmt::format("{}?labelSelector={}", shop_pods, selector)))
      nodes.push_back(text_at(pod, "/spec/nodeName"));
    std::ranges::sort(nodes);
    return nodes;
  }

  std::string selector_of(const std::string& id) const {
    return "job-name=" + text_at(status({id}), "/submission");
  }

  static int requests(const std::string& verb, const std::string& resource) {
    return static_cast<int>(std::ranges::count_if(rig().audit(), [&](const Json& event) {
      return event["verb"] == verb && text_at(event, "/objectRef/resource") == resource &&
             text_at(event, "/requestURI").find("dryRun") == std::string::npos;
    }));
  }

  std::optional<Served> service;
  std::map<std::string, Process> agents;
};

TEST_F(TwoClusters, JobsGoToTheRightClusterAndNodes) {
  rig().create(node_object("east-3", 5));
  serve();
  run_agent_once("east");
  run_agent_once("west");
  const Words ids = submit({"name: wide, cpu: 6, replicas: 2, command: exit 0",
                            "name: near, cpu: 1, replicas: 2, cluster_selector: side=east, command: exit 0"});
  const Words planned = nodes_in(once_it_is(ids[1], "assigned"));
  start_both();
  EXPECT_EQ(nodes_in(once_it_is(ids[1], "succeeded")), planned);
  EXPECT_EQ(nodes_of("east", selector_of(ids[1])), planned);
  EXPECT_EQ(status({ids[0], "--follow"})["placements"][0]["cluster"], "west");
  EXPECT_THAT(nodes_of("west", selector_of(ids[0])), ElementsAre("west-1", "west-2"));
  EXPECT_EQ(rig().items(shop_jobs).size(), 1);
  EXPECT_THAT(service->run({"status"}).out, HasSubstr("west: west-1, west-2"));
}

TEST_F(TwoClusters, AMergedJobReportsEachPart) {
  serve({"--batch-threshold", "2"});
  start_both();
  const std::string alike = "cpu: 100m, replicas: 2, merge: true, clusters: east, ";
  const Words ids = submit({alike + "name: a, command: exit 0", alike + "name: b, command: exit 3",
                            alike + "name: c, command: exit 0"});
  EXPECT_EQ(once_it_is(ids[0], "succeeded")["exit_code"], 0);
  EXPECT_EQ(once_it_is(ids[1], "failed")["exit_code"], 3);
  EXPECT_EQ(once_it_is(ids[2], "succeeded")["exit_code"], 0);
  EXPECT_EQ(rig().items(shop_jobs).size(), 1);
}

TEST_F(TwoClusters, ASilentClusterIsLeftOutUntilItSpeaks) {
  serve({"--stale-after", "8s"});
  start_both();
  agents.erase("west");
  ASSERT_TRUE(eventually([&] {
    const Json clusters = status()["clusters"];
    return std::ranges::any_of(
        clusters, [](const Json& each) { return each["name"] == "west" && each["stale"] == true; });
  }));
  const Words ids = submit({"name: small, cpu: 1, command: exit 0", "name: large, cpu: 6, command: exit 0"});
  EXPECT_EQ(once_it_is(ids[0], "succeeded")["placements"][0]["cluster"], "east");
  EXPECT_THAT(once_it_is(ids[1], "pending")["reasons"].dump(), HasSubstr("west"));
  start_agent("west");
  EXPECT_EQ(once_it_is(ids[1], "succeeded")["placements"][0]["cluster"], "west");
}

TEST_F(TwoClusters, CancellingDeletesOnlyWhatStowageCreated) {
  serve();
  rig().create(deployment_object({.name = "web", .replicas = 1, .start_seconds = 600}));
  ASSERT_TRUE(eventually([] { return rig().items(shop_pods).size() == 1; }));
  start_agent("east");
  const std::string own = submit({"name: endless, cpu: 1"}).at(0);
  const std::string scaled = submit_file(deployment_object({.name = "web", .replicas = 3}).dump()).at(0);
  for (const std::string& id : {own, scaled}) {
    once_it_is(id, "running");
    status({id, "--cancel"});
    once_it_is(id, "cancelled");
  }
  EXPECT_EQ(rig().items(shop_jobs).size(), 0);
  EXPECT_EQ(rig().get("/apis/apps/v1/namespaces/shop/deployments/web")["spec"]["replicas"], 3);
}

TEST_F(TwoClusters, JobsShareAnApplyAndOneThatNoLongerFitsIsDispatchedAgain) {
  serve();
  run_agent_once("east");
  Words jobs(8);
  for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i] = fmt::format("name: job{}, cpu: 100m", i);
  for (const std::string& id : submit(jobs)) once_it_is(id, "assigned");
  run_agent_once("east");
  EXPECT_EQ(requests("create", "jobs"), 8);
  EXPECT_EQ(requests("create", "leases"), 1);

  const Words ids = submit({"name: pinned, selector: kubernetes.io/hostname=east-1",
                            "name: late, cpu: 1, selector: kubernetes.io/hostname=east-2"});
  for (const std::string& id : ids) once_it_is(id, "assigned");
  rig().patch("/api/v1/nodes/east-2", {{"spec", {{"unschedulable", true}}}});
  run_agent_once("east");
  EXPECT_EQ(status({ids[0]})["state"], "running");
  once_it_is(ids[1], "pending");
  rig().patch("/api/v1/nodes/east-2", {{"spec", {{"unschedulable", false}}}});
  start_agent("east");
  once_it_is(ids[1], "running");
  EXPECT_EQ(requests("create", "jobs"), 10);
}

TEST_F(TwoClusters, AKilledAgentStartsNoJobTwice) {
  serve({"--stale-after", "10m"});
  run_agent_once("east");
  Words jobs(10);
  for (std::size_t i = 0; i < jobs.size(); ++i)
    jobs[i] = fmt::format("name: job{}, cpu: 100m, replicas: 2", i);
  const Words ids = submit(jobs);
  std::vector<Words> planned;
  for (const std::string& id : ids) planned.push_back(nodes_in(once_it_is(id, "assigned")));
  start_agent("east");
  ASSERT_TRUE(eventually([] { return !rig().items(shop_jobs).empty(); }));
  agents.erase("east");
  start_agent("east");
  for (std::size_t i = 0; i < ids.size(); ++i) {
    once_it_is(ids[i], "running");
    const std::string selector = selector_of(ids[i]);
    EXPECT_TRUE(eventually([&] { return nodes_of("east", selector) == planned[i]; })) << selector;
  }
  // The request that the kill cut short is made again if it had no effect.
  EXPECT_LE(requests("create", "jobs"), 11);
  EXPECT_EQ(rig().items(shop_jobs).size(), 10);
  EXPECT_EQ(rig().items(shop_pods).size(), 20);
  for (const char* path : admission_paths) EXPECT_FALSE(rig().has(path));
}

TEST_F(TwoClusters, TheAgentOutlastsOutagesAndAJobThatWouldVanish) {
  serve();
  start_agent("east");
  const std::string web = submit_file(deployment_object({.name = "web", .replicas = 2}).dump()).at(0);
  const Words reported = nodes_in(once_it_is(web, "succeeded"));
  EXPECT_EQ(reported, nodes_of("east", "app=web"));
  const auto has_said = [&](const char* words) {
    return agents.at("east").err().find(words) != std::string::npos;
  };
  rig().stop_api();
  ASSERT_TRUE(eventually([&] { return has_said("cannot report"); }));
  service->kill();
  ASSERT_TRUE(eventually([&] { return has_said("cannot do"); }));
  rig().start_api();
  service->start();

  const Words brief = submit_file(R"({"apiVersion": "batch/v1", "kind": "Job",
      "metadata": {"name": "brief", "namespace": "shop"},
      "spec": {"ttlSecondsAfterFinished": 0, "backoffLimit": 0, "template": {"spec": {"restartPolicy": "Never",
          "containers": [{"name": "only", "image": "app", "command": ["exit 7"]}]}}}})");
  EXPECT_EQ(once_it_is(brief.at(0), "failed")["exit_code"], 7);
  EXPECT_TRUE(
      eventually([] { return rig().items(shop_jobs).at(0)["spec"].contains("ttlSecondsAfterFinished"); }));
  agents.at("east").send(SIGTERM);
  EXPECT_EQ(agents.at("east").wait().status, 0);
  agents.clear();
}

TEST_F(TwoClusters, AnApprovedPlanIsCarriedOutThroughACrash) {
  serve({"--upkeep-interval", "2s", "--stale-after", "10m"});
  rig().patch("/api/v1/nodes/east-2", {{"spec", {{"unschedulable", true}}}});
  rig().create(deployment_object({.name = "web", .replicas = 2, .stop_seconds = 3}));
  ASSERT_TRUE(eventually([] { return std::ranges::count_if(rig().items(shop_pods), is_serving) == 2; }));
  rig().patch("/api/v1/nodes/east-2", {{"spec", {{"unschedulable", false}}}});
  rig().create(node_object("east-3"));
  rig().patch("/api/v1/nodes/east-1/status",
              Json::parse(R"({"status": {"conditions": [{"type": "Ready", "status": "False"}]}})"));
  start_agent("east");
  ASSERT_TRUE(eventually([&] { return !status()["plans"].empty(); }));
  EXPECT_THAT(nodes_of("east", "app=web"), ElementsAre("east-1", "east-1"));
  status({"--approve", status()["plans"][0]["id"].dump()});
  ASSERT_TRUE(eventually([] { return rig().items(shop_pods).size() > 2; }));
  agents.erase("east");
  start_agent("east");
  EXPECT_TRUE(
      eventually([&] { return agents.at("east").err().find("(a plan): succeeded") != std::string::npos; }));
  EXPECT_TRUE(eventually([] { return nodes_of("east", "app=web") == Words{"east-2", "east-3"}; }));
}

TEST_F(TwoClusters, ARecoveryStartsTheNewPodFirstThroughACrash) {
  const Scratch folder;
  serve({"--upkeep-interval", "2s", "--stale-after", "10m", "--auto-apply", "--config",
         folder.write("config.yaml", "allow: [start-first]\n")});
  rig().patch("/api/v1/nodes/east-2", {{"spec", {{"unschedulable", true}}}});
  rig().create(deployment_object({.name = "web", .start_seconds = 3}));
  ASSERT_TRUE(eventually([] { return std::ranges::count_if(rig().items(shop_pods), is_serving) == 1; }));
  rig().patch("/api/v1/nodes/east-2", {{"spec", {{"unschedulable", false}}}});
  rig().create(node_object("east-3"));
  rig().patch("/api/v1/nodes/east-1/status",
              Json::parse(R"({"status": {"conditions": [{"type": "Ready", "status": "False"}]}})"));
  start_agent("east");
  ASSERT_TRUE(eventually([] { return nodes_of("east", "stowage%2Fdetached") == Words{"east-1"}; }));
  agents.erase("east");
  EXPECT_EQ(requests("create", "pods"), 0) << "the old pod was evicted";
  start_agent("east");
  EXPECT_TRUE(
      eventually([&] { return agents.at("east").err().find("(a plan): succeeded") != std::string::npos; }));
  EXPECT_TRUE(eventually([] { return nodes_of("east", "app=web").size() == 1; }));
  EXPECT_NE(nodes_of("east", "app=web").at(0), "east-1");
}

TEST_F(TwoClusters, AnAgentThatStartsSettlesAPodThatWasLeftDetached) {
  serve();
  rig().create(deployment_object({"web"}));
  const auto serving = [] { return std::ranges::count_if(rig().items(shop_pods), is_serving); };
  ASSERT_TRUE(eventually([&] { return serving() == 1; }));
  const Json old = rig().items(shop_pods).at(0);
  const Json marks = {{"stowage/detached-from", text_at(old, "/metadata/ownerReferences/0/name")},
                      {"stowage/detached-for", "0123-0"}};
  const Json labels = {{"pod-template-hash", nullptr}, {"stowage/detached", "0123"}};
  rig().patch(pod_path(name_of(old)), {{"metadata", {{"labels", labels}, {"annotations", marks}}}});
  ASSERT_TRUE(eventually([&] { return serving() == 2; }));
  run_agent_once("east");
  EXPECT_TRUE(eventually([&] { return !rig().has(pod_path(name_of(old))); }));
  EXPECT_EQ(serving(), 1);
  EXPECT_FALSE(rig().has(lease_path));
}

TEST_F(TwoClusters, AnAgentEndsAtOnceWithAnotherClustersToken) {
  serve();
  const Finished run =
      service->run({"agent", "--cluster", "east", "--kubeconfig", rig().admin_kubeconfig()}, "west");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("403"));
}

}  // namespace
}  // namespace stowage::testing
