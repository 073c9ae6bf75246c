#pragma once

#include "cluster/plan.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

/// A blocker's form in plans and in runs.
inline Binding bind_blocker(Blocker& blocker) {
  return bind::object(
      {{"node", bind::text(blocker.node)},
       {"pod", bind::text(blocker.pod), "Null when the cause is the node's own."},
       {"reason", bind::text(blocker.reason), "A hold's name, or a cause such as control-plane or standby."},
       {"detail", bind::text(blocker.detail)}},
      bind::Unknown::ignore);
}

}  // namespace stowage
