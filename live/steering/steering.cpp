#include "live/steering/steering.hpp"

#include <algorithm>

#include "cluster/input_error.hpp"
#include "live/steering/methods.hpp"

namespace stowage {
namespace {

using admission::Resource;

/// Empty when nothing stands in the way.
std::string obstacle_to_policy(const KubeClient& client, const std::vector<Resource>& resources) {
  if (resources.empty()) return "the cluster does not serve MutatingAdmissionPolicy";
  const auto permitted = [&](const Resource& each) { return admission::permitted(client, each); };
  return std::ranges::all_of(resources, permitted) ? "" : "this user may not write a MutatingAdmissionPolicy";
}

[[noreturn]] void refuse(const std::string& reason) {
  throw InputError("cannot steer pods: " + reason + ". --no-steering cordons and evicts without it");
}

}  // namespace

std::unique_ptr<Steering> make_steering(const KubeClient& client, const SteeringOptions& options,
                                        const std::string& space) {
  using Method = SteeringOptions::Method;
  std::string obstacles;
  if (options.method != Method::webhook) {
    const std::vector<Resource> resources = admission::policy_resources(client);
    obstacles = obstacle_to_policy(client, resources);
    if (obstacles.empty()) return admission::steer_by_policy(client, resources, space);
    if (options.method == Method::policy) refuse(obstacles);
    obstacles += ", and ";
  }
  if (!admission::permitted(client, admission::webhook_resource()))
    refuse(obstacles + "this user may not write a MutatingWebhookConfiguration");
  try {
    return admission::steer_by_webhook(client, options, space);
  } catch (const InputError& error) {
    refuse(obstacles + error.what());
  }
}

bool remove_steering(const KubeClient& client, const std::string& space) {
  std::vector<Resource> resources = admission::policy_resources(client);
  resources.insert(resources.end(), {admission::webhook_resource(), admission::service_resource(space)});
  return admission::erase_any(client, resources, space);
}

}  // namespace stowage
