#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "planner/random.hpp"

// An invented cluster, in a few bytes a pod. It shares no code with the rules that will judge it.

namespace stowage::generated {

inline constexpr int zone_count = 3;
inline constexpr int daemon_sets = 3;
inline constexpr int pods_a_node = 110;
inline constexpr int none = -1;

struct Pool {
  std::string_view name;
  std::string_view family;  ///< Of its instance types.
  int gib_a_core = 0;
  bool tainted = false;  ///< Only workloads that name the pool run there.
  bool gpus = false;
};

inline constexpr std::array<Pool, 5> pools = {{{"general", "m6i", 4},
                                               {"compute", "c6i", 2},
                                               {"memory", "r6i", 8},
                                               {"batch", "m6a", 4, true},
                                               {"gpu", "g5", 4, true, true}}};

struct Size {
  int millicores = 0;
  int mib = 0;
  int gpus = 0;
};

struct Node {
  int pool = 0;
  int zone = 0;
  int cores = 0;

  Size capacity() const {
    return {1000 * cores, 1024 * cores * pools[pool].gib_a_core, pools[pool].gpus ? cores / 4 : 0};
  }
  Size allocatable() const { return {capacity().millicores - 110, capacity().mib - 1500, capacity().gpus}; }
};

enum class Kind { daemon_set, deployment, stateful_set, job };

enum class Rule {
  free,
  hosts_apart,
  hosts_apart_preferred,
  zones_apart,
  hard_spread,
  soft_spread,
  partners_zone,
  partners_host
};

enum class Budget { absent, one, quarter, nothing };

enum class Mark { plain, do_not_disrupt, local_storage };

struct Pod {
  int node = none;  ///< None while Pending.
  bool terminating = false;
};

struct Workload {
  Kind kind = Kind::deployment;
  int team = 0;     ///< Its namespace.
  int pool = none;  ///< None for any pool without a taint.
  Size size;
  Rule rule = Rule::free;
  int partner = none;  ///< An earlier workload, which its affinity names.
  Budget budget = Budget::absent;
  Mark mark = Mark::plain;
  std::vector<Pod> pods;
};

struct Cluster {
  int teams = 0;
  std::vector<Node> nodes;
  std::vector<Workload> workloads;  ///< The DaemonSets come first.
};

/// Exactly so many nodes and pods, with none placed. Requests come to about 55% of cpu and memory, or to less
/// when there are very few pods a node.
Cluster invent(int nodes, int pods, Random& random);

/// Puts each pod on a random node that its rules allow, or leaves it Pending. A few more are made Pending or
/// Terminating.
void place(Cluster& cluster, Random& random);

/// Streams the list, one object at a time. Throws InputError when the file cannot be written.
void write_list(const Cluster& cluster, const std::string& path, Random& random);

}  // namespace stowage::generated
