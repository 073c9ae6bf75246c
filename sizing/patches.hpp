#pragma once

#include <map>
#include <string>
#include <vector>

#include "sizing/advice.hpp"

namespace stowage {

struct Patches {
  std::map<std::string, std::string>
      files;  ///< By relative path. With its kustomizations, they are a component.
  int workloads = 0;

  /// Each container that changes and has no patch, and why.
  std::vector<std::array<std::string, 3>> left_out;  ///< Its workload, its name and the reason.
};

Patches patches_for(const SizingAdvice& advice, const Snapshot& snapshot);

}  // namespace stowage
