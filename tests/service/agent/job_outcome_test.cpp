#include "service/agent/job_outcome.hpp"

#include <gmock/gmock.h>

namespace stowage::testing {
namespace {

using nlohmann::json;
using Part = TaskNews::Part;
using ::testing::ElementsAre;

json ended_pod(const std::string& node, const std::vector<int>& codes) {
  json pod = {{"metadata", {{"name", "on-" + node}}}, {"spec", {{"nodeName", node}}}};
  for (std::size_t part = 0; part < codes.size(); ++part) {
    json& status = pod["status"]["containerStatuses"][part];
    status["name"] = "part-" + std::to_string(part);
    status["state"]["terminated"]["exitCode"] = codes[part];
  }
  return pod;
}

TaskNews failure_of_two_replicas(const std::vector<json>& pods) {
  AgentTask job{.parts = {{7, "part-0"}, {8, "part-1"}}};
  job.plan.creates.push_back({.names = {"shop/a", "shop/b"}});
  TaskNews news{"failed"};
  add_details(job, pods, news);
  return news;
}

TEST(JobOutcome, EachKindEndsInItsOwnWay) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {R"({"kind": "Job", "status": {"failed": 1}})", "started"},
      {R"({"kind": "Job", "status": {"conditions": [{"type": "Failed", "status": "False"}]}})", "started"},
      {R"({"kind": "Job", "status": {"conditions": [{"type": "Failed", "status": "True"}]}})", "failed"},
      {R"({"kind": "Job", "status": {"conditions": [{"type": "Complete", "status": "True"}]}})", "succeeded"},
      {R"({"kind": "Pod", "status": {"phase": "Running"}})", "started"},
      {R"({"kind": "Pod", "status": {"phase": "Failed"}})", "failed"},
      {R"({"kind": "Pod", "status": {"phase": "Succeeded"}})", "succeeded"},
      {R"({"kind": "StatefulSet", "spec": {"replicas": 2}, "status": {"readyReplicas": 1}})", "started"},
      {R"({"kind": "Deployment", "spec": {"replicas": 2}, "status": {"readyReplicas": 2}})", "succeeded"},
      {R"({"kind": "Deployment", "spec": {"replicas": 2},
           "status": {"conditions": [{"reason": "ProgressDeadlineExceeded"}]}})",
       "failed"}};
  for (const auto& [object, state] : cases)
    EXPECT_EQ(progress_of(json::parse(object)).state, state) << object;
}

TEST(JobOutcome, APartSucceedsOnlyInEveryReplica) {
  const TaskNews news = failure_of_two_replicas({ended_pod("b", {0, 0}), ended_pod("a", {0, 3})});
  EXPECT_THAT(news.parts, ElementsAre(Part{7, true, 0}, Part{8, false, 3}));
  EXPECT_THAT(news.nodes, ElementsAre("a", "b"));
}

TEST(JobOutcome, AReplicaThatIsGoneCountsForNoPart) {
  EXPECT_THAT(failure_of_two_replicas({ended_pod("a", {0, 0}), ended_pod("b", {})}).parts,
              ElementsAre(Part{7, false}, Part{8, false}));
}

TEST(JobOutcome, WorkThatCannotBeReadHasAFault) {
  EXPECT_NE(read_task(json::parse(R"({"id": 1, "kind": "job", "plan": {"waves": 3}})")).fault, "");
  EXPECT_NE(read_task(json::parse(R"({"id": 1, "kind": "other", "plan": {"waves": []}})")).fault, "");
  EXPECT_EQ(read_task(json::parse(R"({"id": 1, "kind": "plan", "plan": {"waves": []}})")).fault, "");
  const json buying =
      json::parse(R"({"id": 1, "kind": "plan", "plan": {"format": "stowage.plan/2", "waves": [[]],
    "provision": [{"node": "new-1", "instance_type": "c4", "like": "a", "wave": 1}]}})");
  EXPECT_TRUE(read_task(buying).fault.starts_with("it adds nodes")) << read_task(buying).fault;
}

}  // namespace
}  // namespace stowage::testing
