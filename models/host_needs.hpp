#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"

namespace stowage {

/// What a pod needs of a node in order to run there, though its selectors need not say so. The scheduler
/// would bind it to a node that lacks most of these, and it would then fail to start.
struct HostNeeds {
  using Names = std::set<std::string, std::less<>>;

  // A node must have one of each. An empty set, and a node that does not say, pass.
  Names systems;
  Names architectures;
  Names windows_builds;  ///< A container is made for one.

  // It must lack none of these.
  Names drivers;
  Names features;

  /// What a node fails in, with the architecture last, as only that can be allowed.
  struct Gap {
    enum class Kind { none, system, driver, feature, architecture };

    Kind kind = Kind::none;
    std::string_view name;  ///< The node's system or architecture, or what it lacks.
  };

  Gap gap_on(const Node& node) const;
  auto operator<=>(const HostNeeds&) const = default;
};

/// Works out pods' needs from where they and their siblings run, and from what their rules name.
class HostNeedsFinder {
 public:
  /// Both must outlive it.
  HostNeedsFinder(const Snapshot& snapshot, const Settings& settings);

  /// The pod need not be the snapshot's. On a cluster of like nodes the result is empty.
  HostNeeds of(const Pod& pod) const;

 private:
  HostNeeds::Names systems_for(const Pod& pod, const Node* home) const;
  HostNeeds::Names architectures_for(const Pod& pod, const Node* home) const;

  const Snapshot& snapshot_;
  const Settings& settings_;
  bool any_architecture_;
  HostNeeds cluster_;  ///< The systems and architectures that nodes have, and all that any node lacks.
  std::map<std::string_view, HostNeeds> proven_;  ///< By workload: where a pod of it is Ready.
};

}  // namespace stowage
