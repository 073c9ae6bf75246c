#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "formats/kubernetes/kind.hpp"

namespace stowage {

/// The API's objects of one kind, in all namespaces.
struct Collection {
  ObjectKind kind;
  std::string_view group;
  std::string_view resource;
  std::string_view without;     ///< What follows from its absence. Empty when a snapshot must have it.
  std::string_view other_kind;  ///< Its name, when the kind is `other`. Such a one need not be served.
  std::string_view version = "v1";

  std::string api_version() const;
  std::string path(std::string_view space = "") const;

  /// One of its objects as a snapshot file has it, which takes the object apart. Empty for one of no use.
  std::string item_for(nlohmann::json& object) const;

  /// What tells a file's reader that there are none, and not that they were left out. Empty where it need not
  /// know.
  std::string empty_list() const;
};

/// Those that a snapshot is made from, in the order in which to list them. Pods are first.
std::span<const Collection> snapshot_collections();

/// The same, with what right-sizing reads.
std::vector<Collection> collections_of_a_file();

/// Calls `list` with the collection, and again under another version if it is not served under this one.
/// A kind that is forbidden or not served is a warning if plans are still safe without it. All else throws
/// ApiError.
void list_if_served(Collection collection, const std::function<void(const Collection&)>& list,
                    const std::function<void(const std::string&)>& warn);

/// A sentence that names the right to list `resource`, such as "csinodes.storage.k8s.io".
std::string needed_right(std::string_view resource);

}  // namespace stowage
