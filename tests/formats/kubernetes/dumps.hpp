#pragma once

#include <string>
#include <string_view>

#include "formats/snapshot_reader.hpp"

// Small dumps as flow-style YAML. Each function gives one document, and its arguments are members to put in
// it.

namespace stowage::testing {

/// The node "n1".
std::string node_yaml(std::string_view metadata = "", std::string_view spec = "",
                      std::string_view status = "");

/// A pod in "shop". Gets the name "web", the node "n1" and one container unless the arguments give others.
std::string pod_yaml(std::string_view metadata = "", std::string_view spec = "",
                     std::string_view status = "");

LoadedSnapshot load(std::string_view text);

/// The pod of `pod_yaml`, as read.
Pod load_pod(std::string_view metadata, std::string_view spec = "", std::string_view status = "");

/// The message with which the text is refused, or "accepted".
std::string refusal_to_load(std::string_view text);

}  // namespace stowage::testing
