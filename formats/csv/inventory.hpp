#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "cluster/snapshot.hpp"
#include "formats/csv/table.hpp"

namespace stowage {

class InventoryColumns;

/// Gathers the nodes and pods of a CSV cluster from their tables: every table of nodes first.
class CsvInventory {
 public:
  explicit CsvInventory(std::vector<std::string>& warnings) : warnings_(warnings) {}

  void add_nodes(CsvTable& table);
  void add_pods(CsvTable& table);

  /// The resources that nodes have a column for, and pods have not.
  std::set<std::string> unrequested() const;

  /// Sorts them, and warns of what looks unintended.
  Snapshot finish() &&;

 private:
  using Places = std::unordered_map<std::string, std::pair<const CsvTable*, int>>;

  Node read_node(const CsvTable& table, InventoryColumns& columns);
  Pod read_pod(const CsvTable& table, InventoryColumns& columns);
  std::string listed_node(const CsvTable& table, int column) const;
  std::set<std::string> unsupplied(const CsvTable& table, const InventoryColumns& columns);
  void give_each_pod_a_workload();
  void check_selectors();

  std::vector<std::string>& warnings_;
  Snapshot snapshot_{.source = Snapshot::Source::csv};
  Places node_places_;  ///< Where each composed name was given. The tables outlive this object.
  Places pod_places_;
  std::multimap<std::string, std::string> nodes_by_caseless_name_;
  std::map<std::string, std::vector<std::string>> boundaries_;  ///< By column, what each pod's row names.
  std::set<std::string, std::less<>> supplied_;
  std::set<std::string> requested_ = {"pods"};
};

}  // namespace stowage
