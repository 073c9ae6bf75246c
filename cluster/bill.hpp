#pragma once

#include <string>
#include <vector>

namespace stowage {

/// Who pays for today's nodes. Prices are for an hour, and the parts of all shares add up to the nodes'
/// price.
struct Bill {
  struct Share {
    std::string name;
    int pods = 0;
    double used = 0;
    double unused = 0;  ///< Requested, but not used.
    double idle = 0;    ///< Its part of what nobody requests on its nodes.

    double total() const { return used + unused + idle; }
    bool operator==(const Share&) const = default;
  };

  std::string by;             ///< "namespace", "workload" or a label's key.
  std::vector<Share> shares;  ///< The largest first.
  int unmeasured = 0;         ///< Pods with no usage, whose requests count as used.

  bool operator==(const Bill&) const = default;
};

}  // namespace stowage
