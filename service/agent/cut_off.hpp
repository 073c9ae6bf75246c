#pragma once

#include "live/apply.hpp"
#include "live/client/client.hpp"
#include "service/agent/work.hpp"

namespace stowage {

/// Deals with an apply that was cut off. If it was of one of the plans among `tasks`, that task is returned,
/// to be resumed. Otherwise the jobs' gated pods are steered to their nodes, and other gates and the
/// admission configuration are removed, and detached pods are settled. Cordons stay. Throws ApiError, with
/// status 409 while an apply runs.
const AgentTask* settle_cut_off_apply(const KubeClient& client, const ApplyOptions& options,
                                      std::span<const AgentTask> tasks);

/// Settles the detached pods that no apply answers for any more, as when its work has been withdrawn. It does
/// nothing while an apply runs. Throws ApiError.
void settle_forgotten_pods(const KubeClient& client, const ApplyOptions& options);

}  // namespace stowage
