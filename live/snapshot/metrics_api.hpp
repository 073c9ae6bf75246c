#pragma once

#include "live/client/client.hpp"
#include "live/snapshot/usage_records.hpp"

namespace stowage {

/// Adds metrics.k8s.io's sample of each node, and of each pod that is not in `with_history`. Returns those
/// pods. It adds nothing where that API is not installed, and a warning where it is forbidden or broken.
MeasuredPods add_samples(const KubeClient& client, const MeasuredPods& with_history, SnapshotDraft& draft);

}  // namespace stowage
