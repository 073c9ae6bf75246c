#include "tests/service/operate/operating.hpp"

#include <sstream>

#include <fmt/format.h>

namespace stowage::testing {

Replica::Replica(const Words& environment, const Words& arguments) {
  Words words{"sh", "-c", R"(echo $$ >"$0"; exec env "$@" >&2)", folder_.path() / "pid"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.emplace_back(STOWAGE_COMMAND);
  words.insert(words.end(), arguments.begin(), arguments.end());
  process_ = std::make_unique<Process>(words);
}

void Replica::await(const std::string& text) const {
  eventually([&] { return process_->ended() || log().find(text) != std::string::npos; });
  EXPECT_THAT(log(), ::testing::HasSubstr(text));
}

std::string Replica::url() const {
  await("Listening on ");
  const std::string text = log().substr(log().find("http://"));
  return text.substr(0, text.find('\n'));
}

Finished Replica::status(Words arguments) const {
  arguments.insert(arguments.begin(), {STOWAGE_COMMAND, "status", "--server", url()});
  if (!token_file.empty()) arguments.insert(arguments.end(), {"--token-file", token_file});
  return Process(arguments).wait();
}

Json Replica::rounds() const { return Json::parse(status({"--rounds", "--json"}).out).at("rounds"); }

std::int64_t Replica::resident_bytes() const {
  std::istringstream pages(
      contents_of(fmt::format("/proc/{}/statm", std::stoi(contents_of(folder_.path() / "pid")))));
  std::int64_t size = 0;
  std::int64_t resident = 0;
  pages >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

void Operating::TearDown() {
  if (!is_installed_) return;
  if (cloud) {
    EXPECT_THAT(cloud->calls(), ::testing::Each(::testing::Not(::testing::HasSubstr("in use"))));
  }
  Applying::TearDown();
  EXPECT_EQ(helm({"uninstall", "stowage", "--no-hooks", "--ignore-not-found"}).status, 0);
  eventually([] {
    rig().remove("/api/v1/namespaces/stowage/pods");
    return rig().items("/api/v1/namespaces/stowage/pods").empty() &&
           rig().items("/apis/apps/v1/namespaces/stowage/replicasets").empty();
  });
  rig().remove("/apis/coordination.k8s.io/v1/namespaces/stowage/leases");
  for (const char* space : {"shop", "default", "stowage"})
    rig().remove(fmt::format("/api/v1/namespaces/{}/events", space));
  rig().patch("/api/v1/namespaces/stowage",
              {{"metadata", {{"annotations", {{"stowage/paused", nullptr}, {"stowage/resumed", nullptr}}}}}});
  if (!cloud) return;
  rig().remove(claims_path);
  rig().remove(pool_path);
}

Finished Operating::helm(Words arguments) {
  arguments.insert(arguments.begin(),
                   {"helm", "--kubeconfig", rig().admin_kubeconfig(), "--namespace", "stowage"});
  return Process(arguments).wait();
}

void Operating::install(const Words& values, bool with_pods) {
  Words arguments{"upgrade", "--install", "stowage", source_path("deploy/chart")};
  for (const std::string& value : values) arguments.insert(arguments.end(), {"--set", value});
  // No Job of that schedule ever runs.
  if (!with_pods) arguments.insert(arguments.end(), {"--set", "schedule=0 0 31 2 *"});
  const Finished installed = helm(arguments);
  is_installed_ = true;
  if (installed.status != 0) throw std::runtime_error(installed.err);
  EXPECT_THAT(installed.err, ::testing::Not(::testing::HasSubstr("PodSecurity")));
}

void Operating::set_sparse_scene() {
  for (const char* name : {"a", "b", "c"}) {
    if (!cloud) rig().create(node_object(name));
  }
  Json web = deployment_object({"web", 3, 500});
  // The scheduler spreads them for a wish, and a plan need not.
  web["spec"]["template"]["spec"]["topologySpreadConstraints"][0] = {
      {"labelSelector", web["spec"]["selector"]},
      {"topologyKey", "kubernetes.io/hostname"},
      {"maxSkew", 1},
      {"whenUnsatisfiable", "ScheduleAnyway"}};
  start_served({web});
  watch_endpoints();
}

void Operating::set_sparse_cloud() {
  cloud.emplace(rig(), "karpenter");
  for (int each = 0; each < 3; ++each) cloud->add_node("c4");
  set_sparse_scene();
}

Words Operating::arguments_with(const Words& options) {
  Words words{"operate", "--profile=production", "--survive=none", "--kubeconfig",
              rig().kubeconfig_of("stowage-operate")};
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

std::unique_ptr<Replica> Operating::operate(const Words& options) {
  Words words = arguments_with(options);
  words.insert(words.end(), {"--listen=127.0.0.1:0", "--interval=1s"});
  return std::make_unique<Replica>(Words(), words);
}

Applied Operating::operate_once(Words options) {
  options.insert(options.end(), {"--once", "--json"});
  return Applied(stowage(arguments_with(options)));
}

Words Operating::cordoned_nodes() {
  Words names;
  for (const Json& each : rig().items("/api/v1/nodes?fieldSelector=spec.unschedulable%3Dtrue"))
    names.push_back(name_of(each));
  return names;
}

Words Operating::event_reasons(const std::string& space) {
  Words reasons;
  for (const Json& event :
       rig().items(fmt::format("/api/v1/namespaces/{}/events?fieldSelector=source%3Dstowage", space)))
    reasons.push_back(event.at("reason"));
  return reasons;
}

std::string Operating::catalog() const {
  return scratch.write(
      "catalog.csv",
      "instance_type,price,cpu,memory_mib,pods,allocatable_cpu_milli,allocatable_memory_mib\n"
      "c2,0.1,2,8192,110,2000,8192\nc4,0.19,4,16384,110,4000,16384\nc8,0.37,8,32768,110,8000,32768\n");
}

}  // namespace stowage::testing
