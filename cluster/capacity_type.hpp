#pragma once

#include <string_view>

#include "cluster/selector.hpp"

namespace stowage {

/// How a node is paid for.
enum class CapacityType { on_demand, spot, reserved };

/// By the labels of Karpenter and of the managed services. On demand when none says otherwise.
CapacityType capacity_type_of(const Labels& labels);

bool is_capacity_label(std::string_view key);

/// Rewrites those labels, so that they say spot, or on demand.
void set_spot(Labels& labels, bool spot);

}  // namespace stowage
