#pragma once

#include <memory>
#include <string>
#include <vector>

#include "live/steering/admission.hpp"
#include "live/steering/steering.hpp"

namespace stowage::admission {

/// `resources` are those of `policy_resources`.
std::unique_ptr<Steering> steer_by_policy(const KubeClient& client, const std::vector<Resource>& resources,
                                          const std::string& space);

/// Starts to listen. Throws InputError when it cannot, or when the API server would not know where.
std::unique_ptr<Steering> steer_by_webhook(const KubeClient& client, const SteeringOptions& options,
                                           const std::string& space);

}  // namespace stowage::admission
