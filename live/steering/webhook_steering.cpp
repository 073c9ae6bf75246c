#include <mutex>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/input_error.hpp"
#include "formats/input/address.hpp"
#include "formats/input/environment.hpp"
#include "live/random_token.hpp"
#include "live/steering/methods.hpp"
#include "live/steering/tls_server.hpp"
#include "live/steering/webhook_review.hpp"
#include "live/steering/webhook_service.hpp"

namespace stowage::admission {
namespace {

using nlohmann::json;

constexpr std::string_view https = "https://";

std::optional<Address> address_of_url(std::string_view url) {
  if (!url.starts_with(https) || url.find_first_of("?#@") != std::string_view::npos) return std::nullopt;
  url.remove_prefix(https.size());
  return parse_address(url.substr(0, url.find('/')));
}

Address listening_address(const KubeClient& client, const SteeringOptions& options) {
  if (!options.webhook_listen.empty()) {
    if (const auto given = parse_address(options.webhook_listen)) return *given;
    throw InputError({.field = "--webhook-listen"}, options.webhook_listen, "is not HOST:PORT");
  }
  if (!options.webhook_url.empty()) throw InputError("--webhook-url needs --webhook-listen");
  if (const std::string own = environment_variable("POD_IP"); !own.empty()) return {own};
  const std::string server = address_of_url(client.server()).value_or(Address{}).host;
  if (server == "127.0.0.1" || server == "::1" || server == "localhost") return {"127.0.0.1"};
  throw InputError(
      "the API server has no address for the webhook: run in the cluster with POD_IP set, or give "
      "--webhook-listen");
}

/// The name by which the API server knows the webhook.
std::string public_host(const Address& listening, const std::string& url) {
  if (url.empty()) {
    if (listening.host != "0.0.0.0" && listening.host != "::") return listening.host;
    throw InputError("a webhook that listens on every address needs --webhook-url");
  }
  if (const auto given = address_of_url(url)) return given->host;
  throw InputError({.field = "--webhook-url"}, url, "is not https://HOST[:PORT][/PATH]");
}

std::string url_of(const std::string& host, int port) {
  return fmt::format("{}{}:{}", https, host_in_url(host), port);
}

std::optional<WebhookService> service_for(const KubeClient& client, const std::string& url,
                                          const std::string& space, std::string& obstacle) {
  const std::string address = environment_variable("POD_IP");
  if (address.empty() || !url.empty()) return std::nullopt;
  return WebhookService::for_pod_at(client, space, address, obstacle);
}

class WebhookSteering final : public Steering {
 public:
  WebhookSteering(const KubeClient& client, const Address& listening, const std::string& url,
                  std::string space)
      : client_(client),
        space_(std::move(space)),
        service_(service_for(client, url, space_, no_service_)),
        certificate_(service_ ? service_->host() : public_host(listening, url)),
        server_(certificate_, listening.host, listening.port.value_or(0),
                [this](const std::string& path, const std::string& body) { return answer(path, body); }),
        url_(url.empty() ? url_of(service_ ? service_->host() : listening.host, server_.port())
                         : url.substr(0, url.find_last_not_of('/') + 1)) {}

  std::string describe() const override {
    return "webhook at " + url_ +
           (no_service_.empty() ? "" : ", and not through a Service, as " + no_service_);
  }

  void gate(const std::set<std::string>& workloads) override {
    if (!alone_) erase_any(client_, policy_resources(client_), space_);
    if (!alone_ && service_) service_->open(server_.port());
    alone_ = true;
    const auto install = [&](const std::string& marker) {
      order({workloads, space_, marker});
      put(client_, webhook_resource(), {{"webhooks", json::array({webhook(workloads, marker)})}});
    };
    put_in_force(client_, space_, install, "see that the API server can reach the " + describe());
  }

  void remove() override {
    order({});
    erase(client_, webhook_resource());
    await_no_gating(client_, space_);
    if (service_) service_->close();
  }

 private:
  json webhook(const std::set<std::string>& workloads, const std::string& marker) const {
    const std::string path = fmt::format("/{}/{}", secret_, marker);
    json route =
        service_ ? json{{"service", service_->reference(server_.port(), path)}} : json{{"url", url_ + path}};
    route["caBundle"] = absl::Base64Escape(certificate_.pem());
    return {{"name", "steering.stowage.internal"},
            {"clientConfig", route},
            {"rules", pod_rules()},
            {"namespaceSelector", namespace_selector(workloads, space_)},
            {"admissionReviewVersions", json::array({"v1"})},
            {"sideEffects", "None"},
            {"failurePolicy", "Ignore"},
            {"timeoutSeconds", 10}};
  }

  void order(Orders orders) {
    const std::scoped_lock lock(mutex_);
    orders_ = std::make_shared<const Orders>(std::move(orders));
  }

  std::optional<std::string> answer(const std::string& path, const std::string& body) {
    if (path.find(secret_) == std::string::npos) return std::nullopt;
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Orders> orders = orders_;
    lock.unlock();
    if (path.ends_with(orders->marker)) return answer_review(body, *orders);
    // The server still has an earlier configuration, with other namespaces, so a probe must not pass.
    return answer_review(body, {orders->workloads});
  }

  const KubeClient& client_;
  std::string space_;
  std::string secret_ = random_token(32);  ///< Only those who can read the configuration get an answer.
  std::mutex mutex_;
  std::shared_ptr<const Orders> orders_ = std::make_shared<const Orders>();
  bool alone_ = false;
  std::string no_service_;  ///< Why there is none, in a pod.
  std::optional<WebhookService> service_;
  Certificate certificate_;
  TlsServer server_;  ///< After all that its threads use.
  std::string url_;
};

}  // namespace

std::unique_ptr<Steering> steer_by_webhook(const KubeClient& client, const SteeringOptions& options,
                                           const std::string& space) {
  return std::make_unique<WebhookSteering>(client, listening_address(client, options), options.webhook_url,
                                           space);
}

}  // namespace stowage::admission
