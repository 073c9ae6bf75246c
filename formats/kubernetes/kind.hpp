#pragma once

#include <optional>
#include <string_view>

#include "formats/kubernetes/field.hpp"

namespace stowage {

/// The kinds of object that a snapshot is made from, and `other` for those that it has no use for.
enum class ObjectKind { node, pod, budget, volume, claim, space, csi_node, other };

/// Kubernetes' name for a kind that is not `other`.
std::string_view name_of(ObjectKind kind);

bool is_namespaced(ObjectKind kind);

/// The kind that an object states. A custom resource that borrows a name, as Longhorn's Node does, is
/// `other`.
/// An unknown kind on an object with the fields of a known one is a slip, and throws InputError.
std::optional<ObjectKind> stated_kind(Field object);

/// The kind of a list's items, if the list says: a PodList does and a List does not.
std::optional<ObjectKind> kind_of_items(Field list);

/// The kind that an object's fields give away.
std::optional<ObjectKind> kind_by_shape(Field object);

}  // namespace stowage
