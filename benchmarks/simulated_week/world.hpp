#pragma once

#include <map>
#include <string>

#include "cluster/plan.hpp"
#include "cluster/snapshot.hpp"

namespace stowage::week {

inline constexpr int minutes_a_day = 24 * 60;

/// A cluster on a simulated clock, with Kubernetes' scheduler and an autoscaler that only adds nodes.
class World {
 public:
  /// Its nodes must have prices, and it must have a catalog.
  explicit World(Snapshot start);

  /// Pods may be added at the end and erased. `settle` puts them in order again.
  Snapshot& cluster() { return cluster_; }
  int minute() const { return minute_; }

  /// Settings that keep the snapshot's zones on offer when a pool has left one.
  Settings with_zones(Settings settings) const;

  /// A name that nothing has had.
  std::string new_name(const std::string& stem);

  /// It is not Ready from now on. After five minutes it is deleted, and its pods are made again.
  void lose(const std::string& node);

  /// Places the Pending pods, and buys nodes for those that fit nowhere.
  void settle();

  /// Carries a plan out at once, and charges for the time that its released nodes would have stayed on.
  void carry_out(Plan plan, double hours);

  /// Pays for this minute, and begins the next.
  void tick();

  /// Whether every pod has a node and every node is Ready.
  bool is_quiet() const;

  double mean_price() const { return paid_ / (minute_ / 60.0); }
  std::int64_t pending_minutes() const { return pending_minutes_; }
  int nodes_bought() const { return nodes_bought_; }

 private:
  void schedule();
  void buy_for_pending_pods();
  void take_effect(Plan& plan);
  void delete_node(const std::string& name);

  Snapshot cluster_;
  std::vector<std::string> zones_;
  int minute_ = 0;
  int names_ = 0;
  std::map<std::string, int> ready_at_;
  std::map<std::string, int> deleted_at_;
  std::vector<std::string> hopeless_;  ///< The Pending pods for which no node could be bought.
  double paid_ = 0;
  std::int64_t pending_minutes_ = 0;
  int nodes_bought_ = 0;
};

}  // namespace stowage::week
