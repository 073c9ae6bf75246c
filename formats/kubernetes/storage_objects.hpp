#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

struct PersistentVolume {
  Volume volume;
  std::string claim;        ///< The claim that it is reserved for, as "namespace/name", or empty.
  bool node_local = false;  ///< Its data is on whichever node the pod runs on, and no affinity says so.
  bool understood = true;   ///< False when its node affinity uses something that is not modelled.

  bool operator==(const PersistentVolume&) const = default;
};

struct Claim {
  std::string volume;  ///< Empty unless a new pod could use it: it is bound, and is not being deleted.
  std::vector<std::string> access_modes;

  bool operator==(const Claim&) const = default;
};

PersistentVolume read_persistent_volume(Field object);

Claim read_claim(Field object);

/// The volume as the claim called `name` uses it. None when they do not belong together or it is not
/// understood.
std::optional<Volume> bind_claim(const std::string& name, const Claim& claim, const PersistentVolume& bound);

}  // namespace stowage
