#include "live/steering/webhook_service.hpp"

#include <utility>
#include <vector>

#include <fmt/format.h>

#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/steering/admission.hpp"

namespace stowage::admission {
namespace {

using nlohmann::json;

/// Its value is the pod's UID, so the Service never selects a pod that an earlier apply labelled.
constexpr const char* webhook_label = "stowage/webhook";

}  // namespace

WebhookService::WebhookService(const KubeClient& client, std::string space, const json& pod)
    : client_(&client),
      space_(std::move(space)),
      pod_name_(text_in(member(pod, "metadata"), "name")),
      pod_uid_(text_in(member(pod, "metadata"), "uid")) {}

std::optional<WebhookService> WebhookService::for_pod_at(const KubeClient& client, const std::string& space,
                                                         const std::string& address, std::string& obstacle) {
  std::vector<json> pods;
  // A kubelet may not have reported the pod as Running yet, and a finished pod keeps its old address.
  const std::string fields = "status.phase!=Succeeded,status.phase!=Failed,status.podIP=" + address;
  client.list(
      fmt::format("/api/v1/namespaces/{}/pods?fieldSelector={}", url_escaped(space), url_escaped(fields)),
      [&](json& pod) { pods.push_back(std::move(pod)); }, [&] { pods.clear(); });
  if (pods.size() != 1) {
    obstacle = fmt::format("{} pod of the namespace {} has that address",
                           pods.empty() ? "no" : "more than one", space);
  } else if (!permitted(client, service_resource(space))) {
    obstacle = fmt::format("this user may not write the Service {}/{}", space, object_name);
  } else {
    return WebhookService(client, space, pods.front());
  }
  return std::nullopt;
}

std::string WebhookService::host() const { return fmt::format("{}.{}.svc", object_name, space_); }

json WebhookService::reference(int port, const std::string& path) const {
  return {{"namespace", space_}, {"name", object_name}, {"port", port}, {"path", path}};
}

void WebhookService::label_pod(const json& value) const {
  const json patch = {{"metadata", {{"uid", pod_uid_}, {"labels", {{webhook_label, value}}}}}};
  const std::string path =
      fmt::format("/api/v1/namespaces/{}/pods/{}", url_escaped(space_), url_escaped(pod_name_));
  const ApiReply reply = client_->send({"PATCH", path, patch.dump(), merge_patch});
  if (reply.status != 404) reply.json();
}

void WebhookService::open(int port) const {
  label_pod(pod_uid_);
  json service;
  // So that it goes with the pod, should that be killed.
  service["metadata"]["ownerReferences"][0] = {
      {"apiVersion", "v1"}, {"kind", "Pod"}, {"name", pod_name_}, {"uid", pod_uid_}};
  service["spec"] = {{"selector", {{webhook_label, pod_uid_}}}, {"publishNotReadyAddresses", true}};
  service["spec"]["ports"][0] = {{"name", "https"}, {"port", port}, {"targetPort", port}};
  put(*client_, service_resource(space_), std::move(service));
}

void WebhookService::close() const {
  erase(*client_, service_resource(space_));
  label_pod(nullptr);
}

}  // namespace stowage::admission
