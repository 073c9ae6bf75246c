#pragma once

#include <map>
#include <optional>
#include <string>

#include "formats/snapshot_reader.hpp"
#include "formats/yarn/document.hpp"
#include "formats/yarn/properties.hpp"

namespace stowage {

/// The documents from YARN among a snapshot's inputs. docs/yarn-input.md describes them.
class YarnInputs {
 public:
  /// Returns false for a Hadoop configuration with no queues. A second document of one kind throws
  /// InputError.
  bool add(const YarnDocument& document);

  /// The file that lists the nodes, or null.
  const std::string* nodes_file() const;
  bool empty() const { return files_.empty(); }

  /// The cluster, where there is a file of nodes.
  Snapshot take_snapshot() { return std::move(snapshot_); }

  /// Gives `loaded`, whose snapshot may be of any source, its queues, their use and its partitions.
  void complete(LoadedSnapshot& loaded) const;

 private:
  enum class Role { nodes, node_labels, scheduler, live_queues, queue_file };

  void claim(Role role, const std::string& file);
  void add_queues(LoadedSnapshot& loaded) const;

  std::map<Role, std::string> files_;
  Snapshot snapshot_;
  std::vector<std::string> non_exclusive_;
  std::vector<QueueUse> uses_;
  std::optional<YarnProperties> properties_;  ///< The ResourceManager's, where both are given.
};

}  // namespace stowage
