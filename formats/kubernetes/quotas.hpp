#pragma once

#include <string>
#include <vector>

#include "cluster/pod.hpp"
#include "formats/kubernetes/field.hpp"
#include "formats/kubernetes/pod_object.hpp"

namespace stowage {

/// A ResourceQuota, as far as it bears on a new pod.
struct Quota {
  struct Scope {
    std::string name;
    std::string op;
    std::vector<std::string> values;

    auto operator<=>(const Scope&) const = default;
  };

  std::vector<Scope> scopes;  ///< It counts a pod that is in all of them.
  Resources room;             ///< By the quota's own names, such as "limits.cpu". 0 where its use is unknown.

  auto operator<=>(const Quota&) const = default;
};

Quota read_quota(Field object);

/// What a replacement of the pod would take, by the quota's own names and without zeros. A scope that is not
/// understood counts the pod.
Resources use_of(const Quota& quota, const Pod& pod, const PodDetails& details);

}  // namespace stowage
