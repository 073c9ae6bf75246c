#include <algorithm>
#include <cmath>

#include "benchmarks/generated_cluster/cluster.hpp"

namespace stowage::generated {
namespace {

constexpr double requested_share = 0.55;
constexpr std::array<Size, daemon_sets> daemon_sizes = {{{100, 128}, {50, 200}, {25, 64}}};

/// Pools grow by a node in every zone at once, so that each can be spread over all three.
std::vector<Node> invent_nodes(int count) {
  constexpr std::array pool_of_row = {0, 1, 2, 0, 3, 0, 1, 0, 4, 2, 0, 1, 0, 3, 0, 2, 0, 1, 0, 0};
  constexpr std::array cores = {16, 8, 32, 16, 8, 16, 48};
  std::vector<Node> nodes;
  for (int i = 0; i < count; ++i) {
    const int row = i / zone_count;
    const int pool = row < count / zone_count ? pool_of_row[row % pool_of_row.size()] : 0;
    nodes.push_back({pool, i % zone_count, cores[row % cores.size()]});
  }
  return nodes;
}

/// Most workloads are small, and most pods belong to large ones.
int draw_replicas(int nodes, Random& random) {
  if (random.one_in(30)) return 1;
  const int most = std::clamp(nodes / 4, 6, 400);
  return static_cast<int>(2 * std::pow(most / 2.0, std::pow(random.uniform(), 2.5)) + random.uniform());
}

void draw_rule(Workload& workload, const Cluster& cluster, Random& random) {
  using enum Rule;
  constexpr std::array rules = {free,
                                free,
                                free,
                                free,
                                free,
                                free,
                                hosts_apart,
                                hosts_apart,
                                zones_apart,
                                hard_spread,
                                hard_spread,
                                soft_spread,
                                soft_spread,
                                partners_zone,
                                partners_host,
                                hosts_apart_preferred,
                                hosts_apart_preferred};
  const Rule rule = random.pick(rules);
  const auto replicas = std::ssize(workload.pods);
  if (rule == zones_apart && replicas > zone_count) return;
  if (rule == hosts_apart && 30 * replicas > std::max<std::ptrdiff_t>(std::ssize(cluster.nodes), 90)) return;
  if (rule == partners_zone || rule == partners_host) {
    const Workload& last = cluster.workloads.back();
    const auto room = std::ssize(last.pods) * (rule == partners_zone ? 10 : 1);
    if (last.kind != Kind::deployment || replicas > room) return;
    workload.partner = static_cast<int>(cluster.workloads.size()) - 1;
    workload.team = last.team;
    workload.pool = last.pool;
  }
  workload.rule = rule;
}

/// Its size is relative, until `scale_sizes`.
Workload invent_workload(const Cluster& cluster, int most_replicas, Random& random) {
  Workload workload{.team = random.below(cluster.teams)};
  workload.pods.resize(
      std::min(draw_replicas(static_cast<int>(cluster.nodes.size()), random), most_replicas));
  const int pool = random.pick(cluster.nodes).pool;
  if (pools[pool].tainted || random.one_in(5)) workload.pool = pool;
  const bool small = workload.pods.size() <= 12;
  if (small && random.one_in(6)) workload.kind = Kind::stateful_set;
  if (small && pools[pool].tainted && random.one_in(12)) workload.kind = Kind::job;
  if (workload.kind != Kind::job) draw_rule(workload, cluster, random);

  const int cpu = random.pick(std::array{100, 100, 200, 250, 250, 500, 500, 1000, 2000});
  workload.size = {cpu, cpu * random.pick(std::array{1, 2, 2, 4, 4, 8})};
  if (workload.pool != none && pools[workload.pool].gpus && small && random.one_in(4)) workload.size.gpus = 1;
  if (workload.kind != Kind::job && workload.pods.size() > 1 && random.one_in(3))
    workload.budget = small ? Budget::one : Budget::quarter;
  if (small && workload.budget != Budget::absent && random.one_in(80)) workload.budget = Budget::nothing;
  if (small && random.one_in(120))
    workload.mark = random.one_in(2) ? Mark::do_not_disrupt : Mark::local_storage;
  return workload;
}

/// Each tainted pool is filled by itself, and the others together.
void scale_sizes(Cluster& cluster, int Size::* resource, int step, int largest) {
  const auto group_of = [](int pool) { return pool != none && pools[pool].tainted ? pool : 0; };
  std::array<double, pools.size()> wanted{};
  std::array<double, pools.size()> drawn{};
  for (const Node& node : cluster.nodes) {
    wanted[group_of(node.pool)] += requested_share * (node.allocatable().*resource);
    for (const Size& daemon : daemon_sizes) wanted[group_of(node.pool)] -= daemon.*resource;
  }
  for (const Workload& workload : cluster.workloads)
    drawn[group_of(workload.pool)] += static_cast<double>(workload.pods.size()) * (workload.size.*resource);
  for (Workload& workload : cluster.workloads) {
    if (workload.kind == Kind::daemon_set) continue;
    const int group = group_of(workload.pool);
    const double amount = workload.size.*resource * wanted[group] / drawn[group];
    workload.size.*resource =
        step * static_cast<int>(std::lround(std::clamp<double>(amount, step, largest) / step));
  }
}

}  // namespace

Cluster invent(int nodes, int pods, Random& random) {
  Cluster cluster{.teams = 2 + nodes / 40, .nodes = invent_nodes(nodes)};
  cluster.workloads.assign(daemon_sets, {.kind = Kind::daemon_set, .pods = std::vector<Pod>(nodes)});
  for (int left = pods - daemon_sets * nodes; left > 0;) {
    cluster.workloads.push_back(invent_workload(cluster, left, random));
    left -= static_cast<int>(cluster.workloads.back().pods.size());
  }
  scale_sizes(cluster, &Size::millicores, 10, 6000);
  scale_sizes(cluster, &Size::mib, 32, 24 * 1024);
  for (int i = 0; i < daemon_sets; ++i) cluster.workloads[i].size = daemon_sizes[i];
  return cluster;
}

}  // namespace stowage::generated
