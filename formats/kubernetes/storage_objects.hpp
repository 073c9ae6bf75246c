#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

struct PersistentVolume {
  Volume volume;
  std::string claim;       ///< The claim that it is reserved for, as "namespace/name", or empty.
  bool understood = true;  ///< False when its node affinity uses something that is not modelled.
  bool on_host = false;    ///< It is a `local` or `hostPath` volume.
  bool in_tree = false;    ///< It names no driver itself, and may be served without one.
  bool discarded = false;  ///< Its claim has gone, and its data is to be deleted.
  std::optional<NodeAffinity> affinity;

  bool operator==(const PersistentVolume&) const = default;
};

struct Claim {
  std::string volume;  ///< Empty unless a new pod could use it: it is bound, and is not being deleted.
  std::vector<std::string> access_modes;
  std::string named_volume;   ///< Whether or not a new pod could use it.
  std::string selected_node;  ///< The node that its volume was made for, or empty.

  bool operator==(const Claim&) const = default;
};

PersistentVolume read_persistent_volume(Field object);

Claim read_claim(Field object);

/// The volume as the claim called `name` uses it. None when they do not belong together or it is not
/// understood.
std::optional<Volume> bind_claim(const std::string& name, const Claim& claim, const PersistentVolume& bound);

/// The storage objects of a dump, by name.
struct StorageObjects {
  std::map<std::string, Claim, std::less<>> claims;
  std::map<std::string, PersistentVolume, std::less<>> volumes;
  std::set<std::string, std::less<>> ephemeral;  ///< The claims that are deleted with their pods.
};

}  // namespace stowage
