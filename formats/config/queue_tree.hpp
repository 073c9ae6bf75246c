#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "cluster/queues.hpp"

namespace stowage {

/// The most levels of queues under the root.
inline constexpr std::size_t max_queue_depth = 32;

/// The names in a comma-separated list, without spaces, blanks or repeats.
std::vector<std::string> comma_separated(std::string_view text);

/// The same for labels, where "*" makes the others needless.
std::vector<std::string> label_list(std::string_view text);

/// Whether a queue with these accessible `labels` may use the partition `label`.
bool grants_label(std::span<const std::string> labels, std::string_view label);

/// The first thing wrong with the queues under the root, as "queue root.a has ...". Empty when nothing is.
std::string queue_tree_problem(const std::vector<Queue>& queues);

}  // namespace stowage
