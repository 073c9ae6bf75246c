#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cluster/snapshot.hpp"

namespace stowage {

/// By node: the CSI drivers, or the declared features, that it reports.
using NodeOffers = std::map<std::string, std::vector<std::string>, std::less<>>;

/// Notes in `lacked` of each node what it does not offer of `wanted`, and leaves in `needed` of each pod only
/// what some node lacks. Where no node reports anything, nothing is known and so nothing is lacked.
void note_what_nodes_lack(const NodeOffers& offers, std::set<std::string> wanted,
                          std::vector<std::string> Pod::* needed, std::vector<std::string> Node::* lacked,
                          Snapshot& snapshot);

}  // namespace stowage
