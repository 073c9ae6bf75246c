#include "live/apply/abort.hpp"

#include <algorithm>
#include <list>

#include "base/phrases.hpp"
#include "live/apply.hpp"
#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/detached_pods.hpp"
#include "live/apply/live_check.hpp"
#include "live/apply/node_orders.hpp"
#include "live/apply/node_removal.hpp"
#include "live/apply/node_supply.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/lease.hpp"
#include "live/steering/steering.hpp"

namespace stowage {
namespace {

/// What an abort removes is the whole cluster's, so it takes the lease of every namespace that has one.
void take_all_leases(const PatientApi& api, const ApplyOptions& options, std::list<Lease>& leases,
                     std::vector<std::string>& spaces) {
  leases.emplace_back(api.client(), options.space);
  try {
    std::optional<std::vector<std::string>> others;
    api.persist([&] { others = other_leased_namespaces(api.client(), options.space); });
    if (!others && options.warn) options.warn(cannot_list_leases);
    spaces = others.value_or(std::vector<std::string>{});
    for (const std::string& space : spaces) leases.emplace_back(api.client(), space);
  } catch (const ApiError&) {
    for (Lease& lease : leases) lease.give_back();
    throw;
  }
  spaces.push_back(options.space);
}

/// Gives back the new nodes that are empty, and finishes the removals that were begun.
void settle_nodes(const PatientApi& api, const ApplyOptions& options, Provider* provider, ClusterCache& cache,
                  std::list<Lease>& leases, AbortReport& report) {
  const auto has_orders = [](const Lease& lease) { return !lease.legacy().orders.empty(); };
  if (provider == nullptr) {
    for (const Lease& lease : leases) {
      for (const NodeOrder& order : parse_orders(lease.legacy().orders))
        report.added.push_back(
            added_node(order, AddedNode::State::unsettled, "that needs --provider " + order.provider));
    }
    for (const std::string& node : nodes_being_removed(api))
      report.not_removed.push_back(
          {node, "", "provider", "its removal has begun, and to finish that needs --provider"});
    return;
  }
  if (std::ranges::none_of(leases, has_orders) && nodes_being_removed(api).empty()) return;
  const Snapshot snapshot = read_live_state(api, cache).snapshot;
  std::vector<std::string> begun = nodes_being_removed(api);
  for (Lease& lease : leases) {
    NodeSupply supply(api, options, *provider, &lease, "");
    supply.settle(snapshot, [](const NodeOrder&) { return ""; }, true);
    for (const AddedNode& node : supply.report()) {
      report.added.push_back(node);
      std::erase(begun, node.name);
    }
  }
  remove_nodes(
      api, *provider, begun, machines_of(api, begun), snapshot, [] {}, report.removed, report.not_removed);
}

}  // namespace

AbortReport abort_apply(const ApplyOptions& options) { return abort_plan(options, ""); }

AbortReport abort_plan(const ApplyOptions& options, const std::string& plan_id) {
  ClusterCache cache(options.connection);
  const KubeClient& client = cache.client();
  const PatientApi api(client, options.api_timeout, nullptr);
  const std::unique_ptr<Provider> provider = make_provider(options, api);
  std::list<Lease> leases;
  std::vector<std::string> spaces;
  take_all_leases(api, options, leases, spaces);
  AbortReport report;
  for (const std::string& space : spaces)
    api.persist([&] { report.removed_admission |= remove_steering(client, space); });
  // The nodes open first, so that the pods that are let go can use them.
  report.uncordoned = uncordon_ours(api, plan_id);
  for (const auto& [pod, settlement] : settle_all(api)) {
    if (settlement == Settlement::evicted) report.evicted.push_back(pod.name);
    if (settlement == Settlement::handed_back) report.handed_back.push_back(pod.name);
    if (settlement == Settlement::stuck) report.detached.push_back(pod.name);
  }
  report.ungated = ungate_all(api);
  if (const int nodes = remove_all_marks(api); nodes > 0 && options.report_progress)
    options.report_progress("Removed our marks for autoscalers from " + counted(nodes, "node") + ".");
  settle_nodes(api, options, provider.get(), cache, leases, report);
  for (Lease& lease : leases) api.persist([&] { lease.remove(); });
  return report;
}

}  // namespace stowage
