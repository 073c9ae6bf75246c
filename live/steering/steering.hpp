#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "live/client/client.hpp"
#include "live/steering_options.hpp"

namespace stowage {

inline constexpr std::string_view steering_gate = "stowage/steering";

/// Has admission add our scheduling gate to the new pods of some workloads. Nothing is changed in the cluster
/// until `gate` is called.
class Steering {
 public:
  virtual ~Steering() = default;

  /// "admission policy" or "webhook at URL", for people.
  virtual std::string describe() const = 0;

  /// Gates the pods of these workloads and of no others, and returns once a probe shows that in force. A
  /// workload is "namespace/Kind/name" of a pod's controller, or "namespace/Deployment/name" for the pods of
  /// its ReplicaSets. It replaces any configuration that an earlier process left. Throws ApiError; with
  /// status 0 or 5xx it may be called again.
  virtual void gate(const std::set<std::string>& workloads) = 0;

  /// Removes the configuration, and returns once no new pod is gated. Throws ApiError, and may be called
  /// again.
  virtual void remove() = 0;
};

/// Probes are dry runs in the namespace `space`. The method is not `none`. Throws InputError, which names
/// --no-steering, when the cluster and the options allow neither method. The client must outlive the result.
std::unique_ptr<Steering> make_steering(const KubeClient& client, const SteeringOptions& options,
                                        const std::string& space);

/// Removes whatever admission configuration of ours there is, of either kind, and returns once no new pod is
/// gated. Says whether there was any. Throws ApiError.
bool remove_steering(const KubeClient& client, const std::string& space);

}  // namespace stowage
