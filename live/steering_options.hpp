#pragma once

#include <string>

namespace stowage {

/// How new pods get the scheduling gate by which they are steered.
struct SteeringOptions {
  /// `automatic` takes an admission policy where the cluster has them, and otherwise the webhook.
  enum class Method { automatic, policy, webhook, none };

  Method method = Method::automatic;

  /// Where the webhook listens, as "HOST:PORT". The default is a free port on the pod's own address in a
  /// cluster, and on loopback when the API server is there too.
  std::string webhook_listen;

  /// Where the API server reaches it. The default is a Service when it runs in a pod, and
  /// otherwise the address that it listens on.
  std::string webhook_url;
};

}  // namespace stowage
