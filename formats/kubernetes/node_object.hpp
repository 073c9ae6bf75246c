#pragma once

#include <map>
#include <string>
#include <vector>

#include "cluster/node.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

struct NodeObject {
  Node node;  ///< Without what other objects say of it.
  std::vector<std::string> declared_features;

  bool operator==(const NodeObject&) const = default;
};

struct CsiNode {
  std::vector<std::string> drivers;
  std::map<std::string, int> limits;  ///< On volumes, by driver.

  bool operator==(const CsiNode&) const = default;
};

NodeObject read_node(Field object);

CsiNode read_csi_node(Field object);

TaintEffect read_taint_effect(Field effect);

}  // namespace stowage
