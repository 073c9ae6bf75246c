#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "live/client/client.hpp"

// What the two ways of steering share.
namespace stowage::admission {

/// A pod of our own namespace with this annotation is a probe. Admission gates it, and sets the annotation to
/// the marker of the configuration that did so.
inline constexpr const char* probe_annotation = "stowage/probe";
inline constexpr const char* probe_pointer = "/metadata/annotations/stowage~1probe";

inline constexpr const char* object_name = "stowage-steering";

/// One of the objects that we make. There is one of a kind, named `object_name`.
struct Resource {
  std::string version;
  std::string plural;
  std::string kind;
  std::string group = "admissionregistration.k8s.io";
  std::string space;  ///< Empty for a kind of the whole cluster.
};

Resource webhook_resource();
Resource service_resource(const std::string& space);

/// The binding and then the policy, in the newest version that is served. Empty when none is.
std::vector<Resource> policy_resources(const KubeClient& client);

/// Whether we may make, change and remove it.
bool permitted(const KubeClient& client, const Resource& resource);

/// Makes or replaces it. `fields` are all but its kind, name and labels.
void put(const KubeClient& client, const Resource& resource, nlohmann::json fields);

/// Says whether it existed.
bool erase(const KubeClient& client, const Resource& resource);

/// Removes those that exist, and returns once probes are not gated. It passes over the kinds that we may not
/// write, and so cannot have made. Says whether there was any.
bool erase_any(const KubeClient& client, const std::vector<Resource>& resources, const std::string& space);

/// Matches the creation of pods.
nlohmann::json pod_rules();

/// Matches the namespaces of `workloads`, and `space`.
nlohmann::json namespace_selector(const std::set<std::string>& workloads, const std::string& space);

/// Has `install` write a configuration with a new marker, and returns once probes are gated under that. If
/// they never are, throws ApiError, with `advice`.
void put_in_force(const KubeClient& client, const std::string& space,
                  const std::function<void(const std::string&)>& install, const std::string& advice);

/// Returns once probes are not gated.
void await_no_gating(const KubeClient& client, const std::string& space);

}  // namespace stowage::admission
