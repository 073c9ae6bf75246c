#pragma once

#include <array>
#include <string_view>

#include "cluster/node.hpp"

namespace stowage {

/// A node label, and its older name.
using PlatformLabels = std::array<std::string_view, 2>;

inline constexpr PlatformLabels os_labels = {"kubernetes.io/os", "beta.kubernetes.io/os"};
inline constexpr PlatformLabels architecture_labels = {"kubernetes.io/arch", "beta.kubernetes.io/arch"};

inline std::string_view label_or(const Node& node, const PlatformLabels& keys, std::string_view otherwise) {
  for (const std::string_view key : keys) {
    if (const auto label = node.labels.find(key); label != node.labels.end()) return label->second;
  }
  return otherwise;
}

/// Each is empty when unknown.
inline std::string_view os_of(const Node& node) { return label_or(node, os_labels, node.os); }
inline std::string_view architecture_of(const Node& node) {
  return label_or(node, architecture_labels, node.architecture);
}

/// Starts the name of a resource that stands for devices which pods claim (DRA), and cannot request.
inline constexpr std::string_view claimed_resource_prefix = "dra.";

}  // namespace stowage
