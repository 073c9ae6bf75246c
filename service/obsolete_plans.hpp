#pragma once

#include "service/service.hpp"

namespace stowage::service {

/// Why the plan no longer suits the cluster: what it was made for has passed, or its steps would now break a
/// rule. Empty while it does. It may take as long as `verify`.
std::string why_obsolete(const PlanRecord& record, const Snapshot& snapshot);

/// Drops the cluster's obsolete plans that have not been started, and returns their ids. They are judged on
/// the caller's thread.
std::vector<Id> drop_obsolete_plans(Service& service, const std::string& cluster, const Snapshot& snapshot);

}  // namespace stowage::service
