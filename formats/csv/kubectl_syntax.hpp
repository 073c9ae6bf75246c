#pragma once

#include <string_view>
#include <vector>

#include "cluster/input_error.hpp"
#include "cluster/selector.hpp"
#include "cluster/taint.hpp"

// Lists as kubectl's command line takes them. Commas, semicolons, line ends or spaces part the items.
// Anything malformed throws an InputError at `where`.

namespace stowage {

/// "disk=ssd,rack=7"
Labels parse_labels(std::string_view text, const Location& where);

/// "disk=ssd,zone in (a,b),tier!=db,pool notin (spot),gpu,!arm,generation>3"
Selector parse_selector(std::string_view text, const Location& where);

/// "dedicated=ml:NoSchedule,draining:NoExecute"
std::vector<Taint> parse_taints(std::string_view text, const Location& where);

/// Like taints, but with no "=value" any value is tolerated, and with no ":effect" any effect. "*" is any
/// key.
std::vector<Toleration> parse_tolerations(std::string_view text, const Location& where);

}  // namespace stowage
