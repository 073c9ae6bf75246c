#pragma once

#include <string_view>

#include "cluster/input_error.hpp"
#include "formats/input/source.hpp"
#include "formats/kubernetes/inventory.hpp"

namespace stowage {

inline constexpr std::string_view dump_command =
    "kubectl get nodes,pods,pdb,pv,pvc,namespaces,csinodes,rs,sts,ds,deploy,svc,hpa,quota -A -o json";

/// A fault in an input that had shown an object, or a list, of a kind that a snapshot is made from.
class DamagedDump : public InputError {
 public:
  explicit DamagedDump(const InputError& cause) : InputError(cause) {}
};

/// Whether `read_dump` takes the input for JSON. Takes none of it.
bool looks_like_json(Source& source);

/// Adds the objects in one input, JSON or YAML, to `inventory`, holding the text of a few objects at a time.
/// Returns false for well-formed text with no Kubernetes object or list in it. Throws InputError when the
/// input is empty, malformed or cut short. Unless that is a DamagedDump, nothing was added from the input.
bool read_dump(Source& source, Inventory& inventory);

}  // namespace stowage
