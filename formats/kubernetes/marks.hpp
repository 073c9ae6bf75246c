#pragma once

#include "cluster/node.hpp"
#include "cluster/pod.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// Reads what cluster-autoscaler, Karpenter and descheduler have been told. A mark that holds something does
/// so with any value but its plain opposite, and a mark that frees something only with its exact value.
void read_marks(Field annotations, std::optional<Timestamp> started, Pod& pod);

/// Needs the node's taints.
void read_marks(Field annotations, Node& node);

/// Whether a pod's annotations say that the data in its local volume may be lost.
bool is_expendable(Field annotations, std::string_view volume);

}  // namespace stowage
