#include <gmock/gmock.h>

#include "tests/formats/kubernetes/dumps.hpp"

namespace stowage {
namespace {

std::string container(const std::string& cpu, const std::string& more = "") {
  return "{resources: {requests: {cpu: " + cpu + "}}, " + more + "}";
}

TEST(Requests, AreWhatTheSchedulerCounts) {
  const std::string app = "containers: [" + container("1", "name: app") + "], ";
  const std::string sidecar = container("1", "name: proxy, restartPolicy: Always");
  const std::string refused = "conditions: [{type: PodResizePending, status: 'True', reason: Infeasible}], ";
  struct Case {
    std::string spec;
    Resources requests;
    std::string status;
  };
  std::vector<Case> cases = {
      {"", {}},
      {"containers: [" + container("0") + "]", {}},
      {"containers: [" + container("500u") + ", " + container("500u") + "]", {{"cpu", 1}}},
      {app + "initContainers: [" + container("3") + ", " + container("2") + "]", {{"cpu", 3000}}},
      {app + "initContainers: [" + sidecar + "]", {{"cpu", 2000}}},
      {app + "initContainers: [" + sidecar + ", " + container("3") + "]", {{"cpu", 4000}}},
      {app + "initContainers: [" + container("3") + ", " + sidecar + "]", {{"cpu", 3000}}},
      {app + "overhead: {cpu: 250m, memory: 1Ki}", {{"cpu", 1250}, {"memory", 1024}}},
      {app + "resources: {requests: {cpu: 2}}, overhead: {cpu: 1}", {{"cpu", 3000}}},
      {app + "resources: {limits: {cpu: 2, memory: 1Gi}}", {{"cpu", 1000}, {"memory", gibibyte}}},
      {"containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 2, nvidia.com/gpu: 1}}}]",
       {{"nvidia.com/gpu", 1000}}},
      {app, {{"cpu", 2000}}, "containerStatuses: [{name: app, allocatedResources: {cpu: 2}}]"},
      {app, {{"cpu", 1000}}, "containerStatuses: [{name: app, allocatedResources: {cpu: 0.5}}]"},
      {app, {{"cpu", 500}}, refused + "containerStatuses: [{name: app, allocatedResources: {cpu: 0.5}}]"},
      {app,
       {{"cpu", 500}},
       "resize: Infeasible, containerStatuses: [{name: app, resources: {requests: {cpu: 0.5}}}]"},
      {app + "resources: {requests: {cpu: 64}}", {{"cpu", 2000}}, refused + "allocatedResources: {cpu: 2}"},
      {app + "resources: {requests: {cpu: 2}}, overhead: {cpu: 1}",
       {{"cpu", 3000}},
       "allocatedResources: {cpu: 3}"},
      {app + "resources: {requests: {cpu: 2}}, overhead: {cpu: 1}",
       {{"cpu", 5000}},
       "resources: {requests: {cpu: 5}}"},
      {app + "initContainers: [" + sidecar + "]",
       {{"cpu", 4000}},
       "initContainerStatuses: [{name: proxy, resources: {requests: {cpu: 3}}}]"}};
  for (auto& [spec, requests, status] : cases) {
    requests["pods"] = 1000;
    EXPECT_EQ(testing::load_pod("", spec, status).requests, requests) << spec;
  }
}

TEST(Requests, MayBeJsonNumbers) {
  const auto loaded = testing::load(R"({"metadata": {"name": "a"}, "spec": {"containers": [
      {"resources": {"requests": {"cpu": 0.07, "memory": 1000000000}}}]}})");
  EXPECT_EQ(loaded.snapshot.pods.at(0).requests,
            (Resources{{"cpu", 70}, {"memory", 1'000'000'000}, {"pods", 1000}}));
}

TEST(Requests, ErrorsNameFileObjectFieldAndValue) {
  const std::string field = "dump: Pod shop/web: spec.containers[0].resources.requests.cpu: ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {container(".nan"), field + "\".nan\" is not a quantity"},
      {container("-1"), field + "\"-1\" is negative"},
      {container("1P"), field + "\"1P\" is too large"},
      {container("null"), field + "is missing"},
      {container("[1]"), field + "is not a single value"},
      {container("9T") + ", " + container("9T"), "spec: asks for too large a total of cpu"},
      {"", "spec.containers: is missing"}};
  for (const auto& [containers, message] : cases) {
    EXPECT_THAT(testing::refusal_to_load(testing::pod_yaml("", "containers: [" + containers + "]")),
                ::testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace stowage
