#include "tests/live/rig/neighbours.hpp"

#include <sstream>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/live/rig/objects.hpp"

namespace stowage::testing {
namespace {

constexpr const char* eviction_webhook_path =
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/evictions";

Words neighbour_command(const std::string& script, const ControlPlane& rig, const Scratch& out,
                        Words options) {
  options.insert(options.begin(),
                 {"python3", "-B", source_path("tests/live/rig/" + script), rig.folder(), out.path()});
  return options;
}

}  // namespace

Neighbour::Neighbour(const ControlPlane& rig, const std::string& script, const Words& options)
    : rig_(rig), process_(neighbour_command(script, rig, out_, options)) {
  if (!process_.wait_for(out_.path() / "port")) throw std::runtime_error(script + ": " + process_.err());
}

std::string Neighbour::url() const { return "https://127.0.0.1:" + contents_of(out_.path() / "port"); }

Words Neighbour::calls() const {
  Words lines;
  std::istringstream text(exists(out_.path() / "calls") ? contents_of(out_.path() / "calls") : "");
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::string FaultyProxy::reroute(const std::string& kubeconfig) const {
  std::string text = contents_of(kubeconfig);
  const std::size_t start = text.find("https://");
  return out_.write("kubeconfig", text.replace(start, text.find('\n', start) - start, url()));
}

EvictionWebhook::EvictionWebhook(const ControlPlane& rig, double delay_seconds)
    : Neighbour(rig, "eviction-webhook", {"--delay", std::to_string(delay_seconds)}) {
  Json webhook = Json::parse(R"({
    "name": "evictions.example.com", "sideEffects": "None", "admissionReviewVersions": ["v1"],
    "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods/eviction"]}]})");
  const Finished authority = Process({"openssl", "base64", "-A", "-in", rig.folder() / "ca.crt"}).wait();
  webhook["clientConfig"] = {{"url", url()}, {"caBundle", authority.out}};
  rig.create({{"apiVersion", "admissionregistration.k8s.io/v1"},
              {"kind", "ValidatingWebhookConfiguration"},
              {"metadata", {{"name", "evictions"}}},
              {"webhooks", Json::array({webhook})}});
  if (!eventually([&] { return is_in_force(); }))
    throw std::runtime_error("the webhook never came into force");
}

// NOLINTNEXTLINE(bugprone-exception-escape): only text that is not UTF-8 would throw, and it sends none
EvictionWebhook::~EvictionWebhook() {
  rig_.request("DELETE", eviction_webhook_path);
  eventually([&] { return !is_in_force(); });
}

bool EvictionWebhook::is_in_force() const {
  const Json eviction = {
      {"apiVersion", "policy/v1"}, {"kind", "Eviction"}, {"metadata", {{"name", "nobody"}}}};
  return rig_.request("POST", pod_path("nobody") + "/eviction?dryRun=All", eviction).status == 418;
}

void EvictionWebhook::refuse(int status, const std::string& message) const {
  out_.write("refusal", fmt::format("{} {}", status, message));
}

void EvictionWebhook::allow() const { std::filesystem::remove(out_.path() / "refusal"); }

}  // namespace stowage::testing
