#pragma once

#include "service/agent/work.hpp"

// Reading how a job is doing from its Kubernetes objects.

namespace stowage {

/// The state and reason alone. A Job or a Pod is followed to its end, and the other kinds until they are up.
TaskNews progress_of(const nlohmann::json& object);

/// Adds the nodes, and at the end each part's result. `pods` are the object's, the newest first.
void add_details(const AgentTask& job, std::span<const nlohmann::json> pods, TaskNews& news);

}  // namespace stowage
