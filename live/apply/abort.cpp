#include <list>

#include "base/phrases.hpp"
#include "live/apply.hpp"
#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/detached_pods.hpp"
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

}  // namespace

AbortReport abort_apply(const ApplyOptions& options) {
  const KubeClient client(options.connection);
  const PatientApi api(client, options.api_timeout, nullptr);
  std::list<Lease> leases;
  std::vector<std::string> spaces;
  take_all_leases(api, options, leases, spaces);
  AbortReport report;
  for (const std::string& space : spaces)
    api.persist([&] { report.removed_admission |= remove_steering(client, space); });
  // The nodes open first, so that the pods that are let go can use them.
  report.uncordoned = uncordon_ours(api, "");
  for (const auto& [pod, settlement] : settle_all(api)) {
    if (settlement == Settlement::evicted) report.evicted.push_back(pod.name);
    if (settlement == Settlement::handed_back) report.handed_back.push_back(pod.name);
    if (settlement == Settlement::stuck) report.detached.push_back(pod.name);
  }
  report.ungated = ungate_all(api);
  if (const int nodes = remove_all_marks(api); nodes > 0 && options.report_progress)
    options.report_progress("Removed our marks for autoscalers from " + counted(nodes, "node") + ".");
  for (Lease& lease : leases) api.persist([&] { lease.remove(); });
  return report;
}

}  // namespace stowage
