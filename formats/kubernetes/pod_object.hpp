#pragma once

#include <string>

#include "cluster/pod.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// The namespace in an object's metadata, or "default".
std::string namespace_of(Field metadata);

/// A Pod object. None when it has Succeeded or Failed, and so holds nothing.
std::optional<Pod> read_pod(Field object);

}  // namespace stowage
