#pragma once

#include <string>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// The namespace in an object's metadata, or "default".
std::string namespace_of(Field metadata);

/// A Pod object. None when it has Succeeded or Failed, and so holds nothing.
std::optional<Pod> read_pod(Field object);

/// A Pod object. None unless it has Failed.
std::optional<FailedPod> read_failed_pod(Field object);

/// Adds what a Pod object or a pod template asks for, and its marks, to a pod that has its namespace and
/// labels. A generic ephemeral volume makes a claim only for a pod with a name.
void read_pod_spec(Field object, Pod& pod);

}  // namespace stowage
