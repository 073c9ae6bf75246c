#include "tests/live/apply_fixture.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace stowage::testing {

using ::testing::Contains;
using ::testing::IsEmpty;
using ::testing::Not;

void Applying::TearDown() {
  if (!observer_ && !endpoints_) return;
  if (observer_) {
    EXPECT_THAT(seen().faults, IsEmpty());
  }
  if (endpoints_) {
    // The last change of a pod takes a moment to reach its slice.
    eventually([&] { return endpoints_->outages().size() >= expected_outages.size(); });
    EXPECT_EQ(endpoints_->outages(), expected_outages);
  }
  const Words evicted = evictions();
  EXPECT_EQ(std::set(evicted.begin(), evicted.end()).size(), evicted.size());
  EXPECT_THAT(evicted, Not(Contains(""))) << "an eviction had no UID precondition";
  for (const Json& event : rig().audit()) {
    const std::string refusal = text_at(event, "/responseStatus/message");
    // For a moment after it starts, the API server knows no roles.
    if (!restarts_api && !lacks_rights && event.value("/responseStatus/code"_json_pointer, 0) == 403) {
      EXPECT_THAT(refusal, Not(::testing::HasSubstr(" cannot ")));
    }
  }
  for (const char* path : admission_paths) EXPECT_FALSE(rig().has(path)) << path;
  for (const Json& pod : rig().items(shop_pods)) {
    EXPECT_THAT(gates_of(pod), Not(Contains("stowage/steering")));
    const Json& metadata = pod.at("metadata");
    if (metadata.contains("deletionTimestamp")) continue;
    EXPECT_FALSE(metadata.contains("/labels/stowage~1detached"_json_pointer)) << name_of(pod);
    EXPECT_TRUE(!metadata.contains("generateName") ||
                metadata.value("/ownerReferences/0/controller"_json_pointer, false))
        << name_of(pod) << " is an orphan";
  }
  EXPECT_THAT(rig().items("/api/v1/nodes").dump(), Not(::testing::HasSubstr("stowage/before-apply")));
}

void Applying::set_scene(const std::vector<Json>& workloads) {
  rig().create(node_object("a", 8));
  for (const Json& workload : workloads) {
    rig().create(workload);
    rig().create(budget_object(name_of(workload), 1));
  }
  for (const Json& workload : workloads) await_serving(name_of(workload), workload.at("spec").at("replicas"));
  rig().create(node_object("b", 8));
  rig().create(node_object("c", 64));
  rig().create(pod_object({"ballast"}, "b"));
  await_serving("ballast", 1);
}

void Applying::start_served(const std::vector<Json>& workloads) {
  for (Json workload : workloads) {
    workload["spec"]["template"]["spec"]["containers"][0]["ports"][0] = {{"containerPort", 80}};
    rig().create(workload);
    rig().create(service_object(name_of(workload)));
  }
  for (const Json& workload : workloads) {
    const int replicas = workload.at("spec").at("replicas");
    if (text_at(workload, "/spec/template/metadata/annotations/fake-kubelet~1ready") == "false")
      await_ready_by_hand(name_of(workload), replicas);
    await_serving(name_of(workload), replicas);
  }
}

void Applying::set_served_scene(const std::vector<Json>& workloads) {
  rig().create(node_object("a", 8));
  start_served(workloads);
  rig().create(node_object("b", 8));
  rig().create(node_object("c", 64));
  rig().create(pod_object({"ballast"}, "b"));
  await_serving("ballast", 1);
}

void Applying::await_ready_by_hand(const std::string& app, std::size_t count) {
  const auto runs = [](const Json& pod) { return text_at(pod, "/status/phase") == "Running"; };
  if (!eventually([&] { return std::cmp_equal(std::ranges::count_if(pods_of(app), runs), count); }))
    throw std::runtime_error(fmt::format("{} never had {} running pods", app, count));
  for (const Json& pod : pods_of(app)) set_ready(name_of(pod), true);
}

void Applying::roll_out(const std::string& app, Json annotations) {
  static int version = 0;
  annotations["version"] = std::to_string(++version);
  rig().patch(deployment_path(app),
              {{"spec", {{"template", {{"metadata", {{"annotations", annotations}}}}}}}});
}

Words Applying::apps_on(const std::string& node) {
  Words apps;
  for (const Json& pod : rig().items(fmt::format("{}?fieldSelector=spec.nodeName%3D{}", shop_pods, node))) {
    if (!pod.at("metadata").contains("deletionTimestamp") && text_at(pod, "/status/phase") != "Succeeded")
      apps.push_back(text_at(pod, "/metadata/labels/app"));
  }
  return apps;
}

void Applying::await_serving(const std::string& app, std::size_t count) {
  const std::string budget = fmt::format("{}/{}", shop_budgets, app);
  const bool serving = eventually([&] {
    const std::vector<Json> pods = pods_of(app);
    if (pods.size() != count || !std::ranges::all_of(pods, is_serving)) return false;
    if (!rig().has(budget)) return true;
    const Json status = rig().get(budget).at("status");
    return status.at("currentHealthy") == count && status.at("expectedPods") == count;
  });
  if (!serving) throw std::runtime_error(fmt::format("{} never had {} Ready pods", app, count));
}

std::vector<Json> Applying::pods_of(const std::string& app) {
  return rig().items(fmt::format("{}?labelSelector=app%3D{}", shop_pods, app));
}

void Applying::set_ready(const std::string& pod, bool ready) {
  const Json condition = {{"type", "Ready"}, {"status", ready ? "True" : "False"}};
  const RigReply found = rig().request("GET", pod_path(pod));
  if (found.status != 200 || text_at(Json::parse(found.body), "/status/phase") != "Running") return;
  rig().request("PATCH", pod_path(pod) + "/status", {{"status", {{"conditions", Json::array({condition})}}}});
}

Json Applying::move(const Json& pod, const std::string& to) {
  return {{"pod", "shop/" + name_of(pod)},
          {"from", pod.at("spec").value("nodeName", Json())},
          {"to", to},
          {"uid", text_at(pod, "/metadata/uid")}};
}

Json Applying::move_first(const Json& pod, const std::string& to) {
  Json planned = move(pod, to);
  planned["start_first"] = true;
  return planned;
}

Json Applying::one_by_one(const std::string& app, const std::string& to) {
  Json waves;
  for (const Json& pod : pods_of(app)) waves.push_back(Json::array({move(pod, to)}));
  return waves;
}

void Applying::plan(const Json& waves, const Words& release, Json rest) {
  const bool starts_first = waves.dump().find("start_first") != std::string::npos;
  rest.update({{"format", starts_first ? "stowage.plan/2" : "stowage.plan/1"},
               {"waves", waves},
               {"release", release}});
  scratch.write("plan.json", rest.dump());
  observe();
  if (!endpoints_ && !rig().items(shop_services).empty()) watch_endpoints();
}

Finished Applying::stowage(Words arguments) {
  arguments.insert(arguments.begin(), STOWAGE_COMMAND);
  return Process(arguments).wait();
}

std::string Applying::take_snapshot() const {
  const Finished run = stowage(
      {"snapshot", "-o", file("cluster.json"), "--kubeconfig", rig().kubeconfig_of("stowage-snapshot")});
  if (run.status != 0) throw std::runtime_error(run.err);
  return file("cluster.json");
}

std::unique_ptr<Process> Applying::start(const Words& options) const {
  Words words = launcher;
  words.insert(words.end(), {STOWAGE_COMMAND, "apply", file("plan.json"), "--yes", "--json"});
  words.insert(words.end(), options.begin(), options.end());
  if (std::ranges::count(options, "--kubeconfig") == 0)
    words.insert(words.end(), {"--kubeconfig", rig().kubeconfig_of("stowage-apply")});
  // A pod that never comes should fail one test, and not use up the time of them all.
  if (std::ranges::count(options, "--pod-timeout") == 0) words.insert(words.end(), {"--pod-timeout", "2m"});
  return std::make_unique<Process>(words);
}

Finished Applying::abort_apply() {
  return stowage({"apply", "--abort", "--yes", "--kubeconfig", rig().kubeconfig_of("stowage-apply")});
}

void Applying::lapse_lease() {
  rig().patch(lease_path, {{"metadata", {{"annotations", {{"stowage/died", "true"}}}}},
                           {"spec", {{"holderIdentity", nullptr}}}});
}

void Applying::await_eviction(const Process& applying) {
  eventually([&] { return !evictions().empty() || applying.ended(); });
  if (evictions().empty()) throw std::runtime_error("nothing was evicted:\n" + applying.err());
}

void Applying::await_line(const Process& applying, const std::string& line) {
  eventually([&] { return applying.ended() || applying.err().find(line) != std::string::npos; });
  EXPECT_THAT(applying.err(), ::testing::HasSubstr(line));
}

Words Applying::evictions() {
  Words uids;
  for (const Json& event : rig().audit()) {
    const Json asked = event.value("requestObject", Json::object());
    if (text_at(event, "/objectRef/subresource") == "eviction" &&
        event.at("responseStatus").at("code") == 201 &&
        text_at(event, "/requestURI").find("dryRun") == std::string::npos &&
        !asked.contains("/deleteOptions/dryRun"_json_pointer))
      uids.push_back(text_at(asked, "/deleteOptions/preconditions/uid"));
  }
  return uids;
}

::testing::AssertionResult Applying::ended(const Applied& run, const std::string& outcome) {
  const int status = outcome == "done" || outcome == "dry-run" ? 0 : 1;
  if (run.status == status && text_at(run.report, "/outcome") == outcome)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "status " << run.status << "\n" << run.err << run.out;
}

}  // namespace stowage::testing
