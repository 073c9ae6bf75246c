#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

// Which pods and nodes the config's guard rails bear on.

namespace stowage {

bool is_in_scope(const PodScope& scope, const Snapshot& snapshot, const Pod& pod);

/// Whether `--allow` or a lift frees the pod from a hold. For a hold on data, name the volume that has it.
bool is_allowed(Hold hold, const Settings& settings, const Snapshot& snapshot, const Pod& pod,
                std::string_view volume = {});

bool is_allowed_to_start_first(const Settings& settings, const Snapshot& snapshot, const Pod& pod);

/// Whether a pod's holds can depend on the pool that it is in.
bool has_scopes_by_pool(const Settings& settings);

bool counts_towards(const LeastNodes& least, const Node& node);

/// A warning for each guard rail that bears on nothing, as a misspelt one would.
std::vector<std::string> idle_guard_rails(const Settings& settings, const Snapshot& snapshot);

}  // namespace stowage
