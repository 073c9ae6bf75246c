#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/apps/process.hpp"

namespace stowage::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class SchedulerCommands : public ::testing::Test {
 protected:
  /// Runs a command that writes `plan`.
  json schedule(Words arguments, int status = 0) {
    arguments.insert(arguments.end(), {"-o", plan, "--json"});
    const Finished done = run_stowage(arguments);
    EXPECT_EQ(done.status, status) << done.err;
    return json::parse(done.out);
  }

  void expect_valid(const std::string& snapshot) {
    const Finished verdict = run_stowage({"verify", snapshot, "--plan", plan});
    EXPECT_EQ(verdict.status, 0) << verdict.out;
    EXPECT_EQ(verdict.err, "");
  }

  Scratch scratch;
  std::string plan = scratch.path() / "plan.json";
  std::string mixed = example("mixed-arch");
  std::string queues = example("mixed-arch-queues.yaml");
};

TEST_F(SchedulerCommands, SendArmOnlyJobsToArmAndOthersToEither) {
  const json jobs =
      schedule({"place", mixed, "--config", queues, "--jobs", example("mixed-arch-jobs.yaml")})["jobs"];
  expect_valid(mixed);
  EXPECT_EQ(jobs[0]["partition"], "arm64");
  EXPECT_EQ(jobs[0]["borrowed"], false);
  EXPECT_EQ(jobs[1]["partition"], nullptr);
  EXPECT_EQ(jobs[2]["partition"], "arm64");
  EXPECT_EQ(jobs[2]["borrowed"], true);
  EXPECT_EQ(jobs[3]["placed"], 0);
}

TEST_F(SchedulerCommands, MoveNoVmOutOfItsCluster) {
  const std::string nodes = scratch.write("nodes.csv", "Host,Cluster,Cores\nesx1,c1,32\nesx2,c2,8\n");
  const std::string run = scratch.path() / "run";
  for (const std::string cluster : {"c2", ""}) {
    const std::string vms = scratch.write(
        "pods.csv",
        fmt::format("VM,CPUs,Cluster,Host\nv1,4,c1,esx1\nv2,4,{0},esx2\nv3,4,{0},esx2\n", cluster));
    for (Words command : {Words{"recover", "--node", "esx2", "-o", plan}, Words{"rebalance", "-o", plan},
                          Words{"optimize", "--evaluations", "8", "-o", run + cluster}}) {
      command.insert(command.begin() + 1, {nodes, vms, "--allow", "sole-replica"});
      const Finished done = run_stowage(command);
      ASSERT_EQ(done.status, 0) << done.err;
      if (command[0] == "optimize")
        run_stowage({"choose", run + cluster, "--strategy", "cheapest", "-o", plan});
      EXPECT_EQ(json::parse(contents_of(plan))["waves"].empty(), cluster == "c2") << command[0];
    }
  }
}

TEST_F(SchedulerCommands, RefuseALabelByNameAndPlaceTheRest) {
  const auto jobs = scratch.write("jobs.csv", "name,cpu,queue,label\nx,1,general,arm64\ny,1,general,\n");
  const json result = schedule({"place", mixed, "--config", queues, "--jobs", jobs}, 1);
  EXPECT_EQ(result["jobs"][0]["refusal"], "queue root.general cannot use the label arm64");
  EXPECT_EQ(result["placed"], 1);
}

TEST_F(SchedulerCommands, PlaceManifestsUnderAChosenPlanThatStillHolds) {
  const std::string run = scratch.path() / "run";
  const std::string chosen = scratch.path() / "chosen.json";
  ASSERT_EQ(run_stowage({"optimize", example(), "-o", run, "--evaluations", "8"}).status, 0);
  ASSERT_EQ(run_stowage({"choose", run, "--strategy", "cheapest", "-o", chosen}).status, 0);
  const auto jobs = scratch.write("jobs.yaml", R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec: {containers: [{name: main, image: search, resources: {requests: {cpu: 50m}}}]}
)");
  const json result = schedule({"place", example(), "--jobs", jobs, "--plan", chosen});
  EXPECT_EQ(result["placed"], 3);
  EXPECT_EQ(result["reopened"], json::array());
  expect_valid(example());
  EXPECT_EQ(run_stowage({"verify", example(), "--after", plan, "--plan", chosen}).status, 0);
  EXPECT_EQ(run_stowage({"verify", example(), "--after", chosen, "--plan", plan}).status, 0);
  EXPECT_THAT(run_stowage({"place", mixed, "--jobs", jobs, "--plan", chosen}).err, HasSubstr("stale"));
}

TEST_F(SchedulerCommands, TakePrioritiesFromTheClassesAmongTheManifests) {
  const auto pod = [](const std::string& name) {
    return "---\napiVersion: v1\nkind: Pod\nmetadata: {name: " + name +
           "}\nspec: {priorityClassName: " + name +
           ", containers: [{name: c, resources: {requests: {cpu: 14}}}]}\n";
  };
  const auto jobs = scratch.write(
      "jobs.yaml",
      "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: urgent}\nvalue: 9\n" +
          pod("plain") + pod("urgent"));
  const Finished done = run_stowage({"place", mixed, "--jobs", jobs, "--json"});
  EXPECT_EQ(json::parse(done.out)["jobs"][1]["placed"], 1);
  EXPECT_THAT(done.err, HasSubstr("the PriorityClass plain is not among the manifests"));
}

TEST_F(SchedulerCommands, RecoverAndRebalanceTheExample) {
  EXPECT_GT(schedule({"recover", example()})["moves"], 0);
  expect_valid(example());
  EXPECT_GT(schedule({"rebalance", example(), "--threshold", "70%"})["moves"], 0);
  expect_valid(example());
  const Finished again =
      run_stowage({"rebalance", example(), "--threshold", "0.7", "--after", plan, "--json"});
  EXPECT_EQ(json::parse(again.out)["moves"], 0);
  EXPECT_THAT(run_stowage({"rebalance", example(), "--threshold", "80"}).err, HasSubstr("such as 80%"));
}

/// Returns how many entries it compared.
int compare_with_resource_manager(const json& queue, const json& ours) {
  int compared = 0;
  for (const json& theirs : queue["capacities"]["queueCapacitiesByPartition"]) {
    const json name = theirs["partitionName"].get<std::string>().empty() ? json() : theirs["partitionName"];
    const auto partition =
        std::find_if(ours.begin(), ours.end(), [&](const json& each) { return each["partition"] == name; });
    for (const json& standing : (*partition)["queues"]) {
      if (standing["queue"] != queue["queuePath"]) continue;
      SCOPED_TRACE(standing.dump());
      ++compared;
      EXPECT_NEAR(100 * standing["guarantee_share"].get<double>(), theirs["absoluteCapacity"], 1e-4);
      EXPECT_NEAR(100 * standing["maximum_share"].get<double>(), theirs["absoluteMaxCapacity"], 1e-4);
      for (const auto& [our_key, their_key] :
           {std::pair("guarantee", "effectiveMinResource"), std::pair("maximum", "effectiveMaxResource")}) {
        EXPECT_EQ(1024 * standing[our_key]["memory"].get<double>(), theirs[their_key]["memory"]);
        EXPECT_EQ(standing[our_key]["cpu"], theirs[their_key]["vCores"]);
      }
    }
  }
  for (const json& child : queue.value("/queues/queue"_json_pointer, json::array()))
    compared += compare_with_resource_manager(child, ours);
  return compared;
}

TEST_F(SchedulerCommands, ReproduceTheResourceManagersCapacities) {
  SKIP_WITHOUT_SHARED();
  const std::string nodes = shared_path("data/yarn/nodes.json");
  const std::string conf = shared_path("data/yarn/scheduler-conf.json");
  const Finished done = run_stowage({"queues", nodes, conf, "--json"});
  ASSERT_EQ(done.status, 0) << done.err;
  const json theirs = json::parse(contents_of(shared_path("data/yarn/scheduler.json")));
  EXPECT_EQ(compare_with_resource_manager(theirs["scheduler"]["schedulerInfo"], json::parse(done.out)), 25);
  for (const char* option : {"--queues", "--config"})
    EXPECT_EQ(run_stowage({"queues", nodes, option, conf, "--json"}).out, done.out);

  const auto jobs =
      scratch.write("jobs.csv", "name,replicas,cpu,memory_gib,queue,label\ntrain,3,2,4,prod02,gpu\n");
  EXPECT_EQ(schedule({"place", nodes, conf, "--jobs", jobs})["placed"], 3);
  EXPECT_EQ(run_stowage({"verify", nodes, "--plan", plan}).status, 0);
  EXPECT_THAT(run_stowage({"rebalance", nodes}).err, HasSubstr("list no containers"));
}

}  // namespace
}  // namespace stowage::testing
