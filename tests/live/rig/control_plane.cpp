#include "tests/live/rig/control_plane.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include <curl/curl.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "tests/live/rig/objects.hpp"

namespace stowage::testing {
namespace {

using Sink = std::function<bool(std::string_view)>;

struct Transfer {
  std::string method;
  std::string url;
  std::string body;
  std::string token;
  std::string authority;
};

long perform(const Transfer& transfer, const Sink& sink) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle.get(), option, value); };
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, transfer.method == "PATCH" ? "Content-Type: application/merge-patch+json"
                                                            : "Content-Type: application/json"),
      curl_slist_free_all);
  set(CURLOPT_URL, transfer.url.c_str());
  set(CURLOPT_CUSTOMREQUEST, transfer.method.c_str());
  if (!transfer.body.empty()) set(CURLOPT_POSTFIELDS, transfer.body.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
  set(CURLOPT_XOAUTH2_BEARER, transfer.token.c_str());
  set(CURLOPT_CAINFO, transfer.authority.c_str());
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_WRITEDATA, &sink);
  set(
      CURLOPT_WRITEFUNCTION, +[](char* data, std::size_t, std::size_t size, void* to) {
        return (*static_cast<const Sink*>(to))({data, size}) ? size : 0;
      });
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFODATA, &sink);
  set(
      CURLOPT_XFERINFOFUNCTION, +[](void* to, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return (*static_cast<const Sink*>(to))({}) ? 0 : 1;
      });
  long status = 0;
  if (curl_easy_perform(handle.get()) == CURLE_OK)
    curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &status);
  return status;
}

Json accepted(const RigReply& reply, const std::string& path) {
  if (reply.status / 100 != 2)
    throw std::runtime_error(fmt::format("{}: {} {}", path, reply.status, reply.body));
  return Json::parse(reply.body);
}

void expect_success(const Finished& run) {
  if (run.status != 0) throw std::runtime_error("kubectl: " + run.err);
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

bool on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> ControlPlane::missing_program() {
  for (const char* program : {"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler",
                              "kubectl", "helm", "curl", "openssl", "python3"}) {
    if (!on_path(program)) return program;
  }
  return std::nullopt;
}

ControlPlane::ControlPlane() {
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0)
    throw std::runtime_error("cannot make a pipe");
  script_.emplace(Words{source_path("tests/live/rig/control-plane"), folder_.path()},
                  Streams{.in = fmt::format("/dev/fd/{}", in[0]), .out = out[1]});
  close(in[0]);
  close(out[1]);
  orders_ = in[1];
  answers_ = out[0];
  try {
    await_ready();
    server_ = first_line(contents_of(folder_.path() / "server"));
    token_ = first_line(contents_of(folder_.path() / "token"));
    if (!server_.starts_with("https://127.0.0.1:")) throw std::runtime_error(server_ + " is not on loopback");
    expect_success(kubectl({"apply", "-k", source_path("deploy")}));
    create({{"apiVersion", "v1"}, {"kind", "Namespace"}, {"metadata", {{"name", "shop"}}}});
    if (!eventually([&] { return has("/api/v1/namespaces/shop/serviceaccounts/default"); }))
      throw std::runtime_error("the namespace shop got no service account");
  } catch (...) {
    shut_down();
    throw;
  }
}

ControlPlane::~ControlPlane() { shut_down(); }

void ControlPlane::shut_down() {
  close(orders_);
  eventually([&] { return script_->ended(); });
  close(answers_);
}

void ControlPlane::await_ready() {
  for (char letter = 0; letter != '\n';) {
    if (read(answers_, &letter, 1) != 1) throw std::runtime_error("control-plane ended: " + script_->err());
  }
}

void ControlPlane::command(const std::string& line) {
  if (script_->ended() || write(orders_, line.data(), line.size()) < 0)
    throw std::runtime_error("control-plane ended: " + script_->err());
  await_ready();
}

void ControlPlane::stop_api() {
  api_as_at_first_ = false;
  had_outage_ = true;
  command("stop-api\n");
}

void ControlPlane::start_api(bool with_policies) {
  command(with_policies ? "start-api\n" : "start-api without-policies\n");
  api_as_at_first_ = with_policies;
}

std::string ControlPlane::kubeconfig_of(const std::string& account) const {
  const std::string path = "/api/v1/namespaces/stowage/serviceaccounts/" + account + "/token";
  const std::string token = accepted(request("POST", path, Json::object()), path).at("status").at("token");
  std::string text = contents_of(admin_kubeconfig());
  return folder_.write(account + ".kubeconfig", text.replace(text.find(token_), token_.size(), token));
}

Finished ControlPlane::kubectl(Words arguments) const {
  arguments.insert(arguments.begin(),
                   {"kubectl", "--kubeconfig", admin_kubeconfig(), "--cache-dir", folder_.path() / "cache"});
  return Process(arguments).wait();
}

void ControlPlane::deploy(const std::string& file) const {
  expect_success(kubectl({"apply", "-f", source_path("deploy/" + file)}));
}

RigReply ControlPlane::request(const std::string& method, const std::string& path, const Json& body) const {
  RigReply reply;
  reply.status =
      perform({method, server_ + path, body.is_null() ? "" : body.dump(), token_, folder_.path() / "ca.crt"},
              [&](std::string_view part) {
                reply.body += part;
                return true;
              });
  return reply;
}

void ControlPlane::stream(const std::string& path, const Sink& more) const {
  perform({"GET", server_ + path, "", token_, folder_.path() / "ca.crt"}, more);
}

bool ControlPlane::has(const std::string& path) const {
  const RigReply reply = request("GET", path);
  return reply.status != 404 && accepted(reply, path).is_object();
}

Json ControlPlane::get(const std::string& path) const { return accepted(request("GET", path), path); }

Json ControlPlane::create(const Json& object, const std::string& query) const {
  const std::string path = collection_of(object) + query;
  return accepted(request("POST", path, object), path);
}

Json ControlPlane::patch(const std::string& path, const Json& changes) const {
  return accepted(request("PATCH", path, changes), path);
}

void ControlPlane::remove(const std::string& path) const {
  const RigReply reply =
      request("DELETE", path, {{"gracePeriodSeconds", 0}, {"propagationPolicy", "Background"}});
  if (reply.status != 404) accepted(reply, path);
}

std::vector<Json> ControlPlane::audit() const {
  std::istringstream lines(contents_of(folder_.path() / "audit.log").substr(audit_start_));
  std::vector<Json> events;
  for (std::string line; std::getline(lines, line);) {
    // The last line may be half written.
    if (Json event = Json::parse(line, nullptr, false); event.is_object()) events.push_back(std::move(event));
  }
  return events;
}

void ControlPlane::remove_pods() const {
  const bool gone = eventually([&] {
    remove(shop_pods);
    const Json pods = items(shop_pods);
    for (const Json& pod : pods)
      request("PATCH", pod_path(name_of(pod)), {{"metadata", {{"finalizers", nullptr}}}});
    return pods.empty();
  });
  if (!gone) throw std::runtime_error("the pods of an earlier test would not go");
}

void ControlPlane::reset() {
  if (!api_as_at_first_) {
    stop_api();
    start_api();
  }
  if (std::exchange(had_outage_, false)) command("restart-controllers\n");
  for (const char* path : admission_paths) remove(path);
  for (const char* path :
       {"/apis/apps/v1/namespaces/shop/deployments", "/apis/apps/v1/namespaces/shop/replicasets",
        "/apis/apps/v1/namespaces/shop/statefulsets", "/apis/batch/v1/namespaces/shop/jobs", shop_budgets,
        "/apis/apps/v1/namespaces/shop/daemonsets", shop_services, shop_slices,
        "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/stowage-create-work",
        "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/stowage-force-cleanup",
        "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/stowage-nodes", lease_path, "/api/v1/nodes"})
    remove(path);
  remove_pods();
  audit_start_ = std::filesystem::file_size(folder_.path() / "audit.log");
}

bool eventually(const std::function<bool()>& holds) {
  using namespace std::chrono_literals;
  const auto give_up = std::chrono::steady_clock::now() + 2min;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(50ms);
  }
  return true;
}

}  // namespace stowage::testing
