#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cluster/catalog.hpp"
#include "cluster/node.hpp"

// Where a node's labels come from, so that a new node's can be worked out.

namespace stowage {

/// Stands for the value of a new node's label that cannot be worked out. It meets no requirement on the
/// value, neither In nor NotIn. No real label has it.
inline constexpr std::string_view unknown_value = "\x7funknown";

enum class LabelSource { pool, name, zone, architecture, capacity_type, type };

LabelSource source_of(const Node& node, std::string_view key, std::string_view value);

/// What Karpenter's providers and GKE would say of a type, or `unknown_value`. None if it would lack the
/// label.
std::optional<std::string> type_label(std::string_view key, const InstanceType& type);

}  // namespace stowage
