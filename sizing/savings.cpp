#include "sizing/savings.hpp"

#include <algorithm>
#include <map>

#include "cluster/traits.hpp"
#include "sizing/bill.hpp"

namespace stowage {
namespace {

using Totals = std::map<std::string, double, std::less<>>;

struct PoolTotals {
  double price = 0;
  Totals cost;  ///< The price, split as in a bill.
  Totals supply;
  Totals today;
  Totals change;
};

double change_in(const WorkloadAdvice& workload, const Resources& advised, const char* resource) {
  return static_cast<double>(amount_of(advised, resource) - amount_of(requests_of(workload.today), resource));
}

/// A pool of one shape needs as many nodes as its scarcest resource does. Requests go from today's to the
/// advised in even steps, and in each step the whole price is that resource's.
Totals cost_by_scarcity(PoolTotals& pool) {
  constexpr int steps = 100;
  Totals cost;
  for (int step = 0; step < steps && !pool.supply.empty(); ++step) {
    const auto scarcest = std::ranges::max_element(pool.supply, {}, [&](const auto& each) {
      return (pool.today[each.first] + pool.change[each.first] * (step + 0.5) / steps) / each.second;
    });
    cost[scarcest->first] += pool.price / steps;
  }
  return cost;
}

}  // namespace

void estimate_savings(const Snapshot& snapshot, const Settings& settings,
                      std::vector<WorkloadAdvice>& workloads) {
  std::map<std::string, PoolTotals> pools;
  const auto pool_of = [&](const Pod& pod) -> PoolTotals* {
    const auto node = snapshot.find_node(pod.node);
    return node && !snapshot.nodes[*node].is_virtual ? &pools[snapshot.nodes[*node].pool] : nullptr;
  };
  for (const Node& node : snapshot.nodes) {
    if (node.is_virtual) continue;
    PoolTotals& pool = pools[node.pool];
    for (const auto& [resource, cost] : cost_by_resource(node, settings)) {
      pool.cost[resource] += cost;
      pool.price += cost;
    }
    for (const auto& [resource, amount] : node.allocatable) {
      if (amount > 0)
        pool.supply[resource] +=
            static_cast<double>(amount) * request_share(snapshot, settings.limits, kind_of(resource));
    }
  }
  for (const Pod& pod : snapshot.pods) {
    PoolTotals* pool = pool_of(pod);
    if (pool == nullptr) continue;
    for (const auto& [resource, amount] : pod.requests) pool->today[resource] += static_cast<double>(amount);
  }
  const auto for_each_change = [&](auto visit) {
    for (WorkloadAdvice& workload : workloads) {
      const Resources advised = requests_of(workload.advised());
      for (const char* resource : sized_resources) {
        const double change = change_in(workload, advised, resource);
        for (const int pod : workload.pods) {
          if (PoolTotals* pool = pool_of(snapshot.pods[pod])) visit(workload, *pool, resource, change);
        }
      }
    }
  };
  for_each_change([](WorkloadAdvice&, PoolTotals& pool, const char* resource, double change) {
    pool.change[resource] += change;
  });
  // With a catalog the shape can change too, so that every resource is worth its part of the price.
  for (auto& [name, pool] : pools) {
    if (snapshot.catalog.empty()) pool.cost = cost_by_scarcity(pool);
  }
  for_each_change([](WorkloadAdvice& workload, PoolTotals& pool, const char* resource, double change) {
    if (pool.supply[resource] > 0) workload.saving -= change * pool.cost[resource] / pool.supply[resource];
  });
  std::ranges::stable_sort(
      workloads, {}, [](const WorkloadAdvice& each) { return std::pair(!each.changes(), -each.saving); });
}

std::vector<SizingWorth::Gain> gains_of(const SizingAdvice& advice) {
  std::vector<SizingWorth::Gain> gains;
  for (const WorkloadAdvice& workload : advice.workloads) {
    SizingWorth::Gain gain{workload.name, static_cast<int>(workload.pods.size()), requests_of(workload.today),
                           requests_of(workload.advised()), workload.saving};
    if (gain.advised != gain.today) gains.push_back(std::move(gain));
  }
  return gains;
}

}  // namespace stowage
