#pragma once

#include <functional>
#include <string>
#include <vector>

#include "live/providers/provider.hpp"

// Removing a node, once it has been seen cordoned and empty. They throw ApiError.

namespace stowage {

/// A digest of the name, UID and providerID of each of these nodes, by which to tell it from a namesake.
std::string machines_of(const PatientApi& api, const std::vector<std::string>& nodes);

/// Those of the nodes that the provider could not remove. It changes nothing.
std::vector<Blocker> unremovable_nodes(const PatientApi& api, Provider& provider,
                                       const std::vector<std::string>& nodes);

/// The nodes whose removal we have begun, and that are still there.
std::vector<std::string> nodes_being_removed(const PatientApi& api);

/// Reads the node afresh. If it is one of `machines`, cordoned and empty, marks it so that no apply lifts the
/// cordon, and returns it. Null when it has gone or is being deleted. Otherwise throws ProviderRefusal.
nlohmann::json close_for_good(const PatientApi& api, const std::string& node, const std::string& machines,
                              const Snapshot& snapshot);

/// Calls `work` with each number below `count`: side by side if the provider is slow. Returns the message of
/// each one's ProviderRefusal, or an empty one.
std::vector<std::string> refusals_of(const Provider& provider, std::size_t count,
                                     const std::function<void(std::size_t)>& work);

/// Adds each node to `removed` or to `not_removed`. `before_each` may throw to end it.
void remove_nodes(const PatientApi& api, Provider& provider, const std::vector<std::string>& nodes,
                  const std::string& machines, const Snapshot& snapshot,
                  const std::function<void()>& before_each, std::vector<std::string>& removed,
                  std::vector<Blocker>& not_removed);

}  // namespace stowage
