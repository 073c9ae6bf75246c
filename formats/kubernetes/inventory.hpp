#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/kubernetes/daemon_sets.hpp"
#include "formats/kubernetes/devices.hpp"
#include "formats/kubernetes/kind.hpp"
#include "formats/kubernetes/node_object.hpp"
#include "formats/kubernetes/node_pools.hpp"
#include "formats/kubernetes/sizing_objects.hpp"
#include "formats/kubernetes/storage_objects.hpp"
#include "formats/kubernetes/surroundings.hpp"
#include "formats/kubernetes/workloads.hpp"
#include "formats/usage/collector.hpp"

namespace stowage {

/// The most objects, of the kinds that are read, in all inputs together.
inline constexpr std::size_t max_objects = 2'000'000;

/// An object's name, after its namespace if its kind has one.
std::string full_name(ObjectKind kind, Field metadata);

/// One appearance of an object in the input.
template <typename Value>
struct Copy {
  std::string name;
  std::pair<Timestamp, std::uint64_t> age;  ///< Its creation and its resourceVersion: newer is greater.
  std::size_t file = 0;
  Value value;
};

template <typename Value>
using Copies = std::deque<Copy<Value>>;

struct LivePod {
  Pod pod;
  PodDetails details;

  bool operator==(const LivePod&) const = default;
};

/// A pod that has Succeeded is neither, and still supersedes older copies.
using PodState = std::variant<std::monostate, LivePod, FailedPod>;

/// One object, as far as it can be read without any other.
struct ParsedObject {
  ObjectKind kind = ObjectKind::other;
  std::string name;
  std::pair<Timestamp, std::uint64_t> age;  ///< As in a Copy.
  Timestamp time = 0;                       ///< The latest that it shows to have passed.
  std::variant<PodState, NodeObject, Budget, PersistentVolume, Claim, Labels, CsiNode> value;
  std::vector<std::string> warnings;
  std::shared_ptr<PodContainers> containers;  ///< A pod's, at that depth.
};

/// For any kind but `other`. A field that it reads must be in live/snapshot/allow_list.cpp.
ParsedObject parse_object(ObjectKind kind, Field object, Depth depth = Depth::pods);

/// The objects read so far from all inputs, in the order met and with any repeats.
struct Inventory {
  Copies<NodeObject> nodes;
  Copies<PodState> pods;
  Copies<Budget> budgets;
  Copies<PersistentVolume> volumes;
  Copies<Claim> claims;
  Copies<Labels> namespaces;
  Copies<CsiNode> csi_nodes;
  WorkloadSpecs workloads;
  Surroundings surroundings;
  NodePools node_pools;
  DaemonSets daemon_sets;
  ClaimedGpus gpus;
  Collector usage;
  std::optional<SizingObjects> sizing;  ///< Set it first, to have it filled.

  std::vector<std::string> files;  ///< Objects come from the last.
  std::set<ObjectKind> listed;     ///< The kinds of which there was an object or a list, even an empty one.
  std::vector<std::string> warnings;
  Timestamp time = 0;
  std::size_t objects = 0;

  /// The pages of one API listing share its kind and resourceVersion, and all but the last promise more.
  using Listing = std::pair<ObjectKind, std::string>;
  std::map<Listing, std::size_t> continued_in_file;
  std::set<Listing> ended;

  Depth depth() const { return sizing ? Depth::containers : Depth::pods; }

  /// Reads an object of any kind but `other`.
  void add(ObjectKind kind, Field object);
  void add(ParsedObject object);

  /// Takes what it can from an object of the kind `other`. A snapshot is whole without these, and they have
  /// no part in its time.
  void add_other(Field object);
};

}  // namespace stowage
