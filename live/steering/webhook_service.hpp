#pragma once

#include <optional>
#include <string>

#include "live/client/client.hpp"

namespace stowage::admission {

/// The Service in front of a webhook that runs in a pod. Managed control planes reach pods through a tunnel,
/// which they use only for a webhook that is registered through a Service.
class WebhookService {
 public:
  /// For the one running pod of `space` that has this address. None, with the reason in `obstacle`, when
  /// there is no such pod or we may not write the Service. It changes nothing. Throws ApiError.
  static std::optional<WebhookService> for_pod_at(const KubeClient& client, const std::string& space,
                                                  const std::string& address, std::string& obstacle);

  /// The name that the API server expects in the certificate.
  std::string host() const;

  /// For a webhook's `clientConfig.service`.
  nlohmann::json reference(int port, const std::string& path) const;

  /// These throw ApiError, and may be called again.
  void open(int port) const;
  void close() const;

 private:
  WebhookService(const KubeClient& client, std::string space, const nlohmann::json& pod);
  void label_pod(const nlohmann::json& value) const;

  const KubeClient* client_;
  std::string space_;
  std::string pod_name_;
  std::string pod_uid_;
};

}  // namespace stowage::admission
