#include <algorithm>

#include "benchmarks/generated_cluster/cluster.hpp"

namespace stowage::generated {
namespace {

class Scheduler {
 public:
  Scheduler(Cluster& cluster, Random& random) : cluster_(cluster), random_(random) {
    for (int id = 0; id < std::ssize(cluster.nodes); ++id) {
      const Node& node = cluster.nodes[id];
      rooms_.push_back({node.allocatable()});
      // A node is listed once for each 8 cores, so that large and small ones fill alike.
      for (int cores = 0; cores < node.cores; cores += 8) {
        candidates(node.pool, node.zone).push_back(id);
        if (!pools[node.pool].tainted) candidates(none, node.zone).push_back(id);
      }
    }
  }

  void place(int id) {
    Workload& workload = cluster_.workloads[id];
    const int first_zone = random_.below(zone_count);
    const bool by_turns = workload.rule == Rule::hard_spread || workload.rule == Rule::zones_apart;
    const bool ordinary = workload.rule == Rule::free && workload.kind == Kind::deployment;
    int placed = 0;
    for (Pod& pod : workload.pods) {
      if (ordinary && random_.one_in(500)) continue;
      const int zone = by_turns ? (first_zone + placed) % zone_count : random_.below(zone_count);
      pod.node = workload.kind == Kind::daemon_set ? placed : choose(id, zone, by_turns ? 1 : zone_count);
      if (pod.node == none) continue;
      pod.terminating = ordinary && random_.one_in(300);
      Room& room = rooms_[pod.node];
      room = {{room.free.millicores - workload.size.millicores, room.free.mib - workload.size.mib,
               room.free.gpus - workload.size.gpus},
              room.slots - 1,
              id};
      ++placed;
    }
  }

 private:
  struct Room {
    Size free;
    int slots = pods_a_node;
    int last_workload = none;  ///< Workloads are placed one after another.
  };

  std::vector<int>& candidates(int pool, int zone) { return candidates_[pool + 1][zone]; }

  /// Tries so many zones, from `zone` on.
  int choose(int id, int zone, int zones) {
    const Workload& workload = cluster_.workloads[id];
    for (int i = 0; i < zones; ++i, zone = (zone + 1) % zone_count) {
      std::vector<int> partners;
      if (workload.partner != none) {
        for (const Pod& pod : cluster_.workloads[workload.partner].pods) {
          if (pod.node != none && !pod.terminating && cluster_.nodes[pod.node].zone == zone)
            partners.push_back(pod.node);
        }
        if (partners.empty()) continue;
      }
      const int node =
          any_fit(id, workload.rule == Rule::partners_host ? partners : candidates(workload.pool, zone));
      if (node != none) return node;
    }
    return none;
  }

  int any_fit(int id, const std::vector<int>& nodes) {
    const Workload& workload = cluster_.workloads[id];
    const auto fits = [&](int node) {
      const auto& [free, slots, last_workload] = rooms_[node];
      return slots > 0 && free.millicores >= workload.size.millicores && free.mib >= workload.size.mib &&
             free.gpus >= workload.size.gpus && (workload.rule != Rule::hosts_apart || last_workload != id);
    };
    for (int tries = 0; tries < 32; ++tries) {
      if (const int node = random_.pick(nodes); fits(node)) return node;
    }
    const auto found = std::ranges::find_if(nodes, fits);
    return found == nodes.end() ? none : *found;
  }

  Cluster& cluster_;
  Random& random_;
  std::vector<Room> rooms_;
  std::array<std::array<std::vector<int>, zone_count>, pools.size() + 1> candidates_;
};

}  // namespace

void place(Cluster& cluster, Random& random) {
  Scheduler scheduler(cluster, random);
  for (int id = 0; id < std::ssize(cluster.workloads); ++id) scheduler.place(id);
}

}  // namespace stowage::generated
