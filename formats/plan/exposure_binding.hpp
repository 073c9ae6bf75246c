#pragma once

#include "cluster/exposure.hpp"
#include "formats/document/binding.hpp"

namespace stowage {

inline Binding bind_stranding(Stranding& stranding) {
  return bind::shared(
      "stranding",
      bind::object({{"pods", bind::whole(stranding.pods), "How many could not be placed again."},
                    {"lost", bind::text(stranding.lost),
                     "The node or the zone. Null when no loss strands a pod, or the zone has no name."},
                    {"examples", bind::list(stranding.examples, bind::name), "The first of those pods."}},
                   bind::Unknown::ignore));
}

/// An exposure's form in plans and in runs.
inline Binding bind_exposure(Exposure& exposure) {
  return bind::object({{"outages", bind::whole(exposure.outages), "How many workloads go down on the way."},
                       {"node", bind_stranding(exposure.node), "The worst loss of one node, at the end."},
                       {"zone", bind_stranding(exposure.zone), "The worst loss of one zone, at the end."}},
                      bind::Unknown::ignore);
}

}  // namespace stowage
