#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cluster/pod.hpp"
#include "formats/kubernetes/field.hpp"

namespace stowage {

/// The templates of DaemonSets. A field that is read must be in live/snapshot/allow_list.cpp.
class DaemonSets {
 public:
  /// Takes an object of any kind. A template that cannot be read is left out, with a warning.
  void add(Field object, std::vector<std::string>& warnings);

  /// As `Snapshot::daemon_sets`, from the newest copy of each.
  std::vector<Pod> sorted() const;

 private:
  std::map<std::string, std::pair<std::pair<Timestamp, std::uint64_t>, Pod>> newest_;
};

}  // namespace stowage
