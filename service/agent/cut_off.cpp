#include "service/agent/cut_off.hpp"

#include <set>

#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/detached_pods.hpp"
#include "live/apply/node_orders.hpp"
#include "live/apply/plan_progress.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/lease.hpp"
#include "live/steering/steering.hpp"
#include "service/agent/work_object.hpp"

namespace stowage {
namespace {

void steer_gated_pods(const PatientApi& api, const AgentTask& job) {
  const WorkObject object(api.client(), job);
  if (!object.is_begun()) return;
  std::multiset<std::string> targets;
  for (const Wave& wave : job.plan.waves) {
    for (const Move& move : wave) targets.insert(move.to);
  }
  std::vector<PodView> gated;
  for (const nlohmann::json& each : object.pods()) {
    const PodView pod = view_of(each);
    if (pod.gated) gated.push_back(pod);
    if (!pod.gated && object.is_own()) targets.extract(pod.node.empty() ? pod.nominated : pod.node);
  }
  for (const PodView& pod : gated) {
    if (!targets.empty()) nominate(api, pod, targets.extract(targets.begin()).value());
    ungate(api, pod);
  }
}

void settle_and_tell(const PatientApi& api, const ApplyOptions& options) {
  for (const SettledPod& pod : settle_all(api))
    (pod.settlement == Settlement::stuck ? options.warn : options.report_progress)(describe(pod));
}

}  // namespace

void settle_forgotten_pods(const KubeClient& client, const ApplyOptions& options) {
  const PatientApi api(client, Seconds(0), options.stop);
  if (marked_pods(api).empty()) return;
  std::optional<Lease> lease;
  try {
    lease.emplace(client, options.space);
  } catch (const ApiError& error) {
    if (error.status() == 409) return;
    throw;
  }
  if (const auto others = other_leased_namespaces(client, options.space); !others || others->empty())
    settle_and_tell(PatientApi(client, options.api_timeout, options.stop), options);
  lease->give_back();
}

const AgentTask* settle_cut_off_apply(const KubeClient& client, const ApplyOptions& options,
                                      std::span<const AgentTask> tasks) {
  const std::string path =
      object_path("/apis/coordination.k8s.io/v1", "leases", options.space + "/" + lease_name);
  if (client.send({.path = path}).status == 404) return nullptr;
  Lease lease(client, options.space);
  const auto& [bookmark, died, orders] = lease.legacy();
  for (const AgentTask& task : tasks) {
    if (task.is_job || task.cancelled || !bookmark || bookmark->plan != PlanProgress(task.plan).id())
      continue;
    lease.let_go(died);
    return &task;
  }
  if (died) {
    options.report_progress("Clearing up after an apply that was cut off");
    const PatientApi api(client, options.api_timeout, options.stop);
    for (const AgentTask& task : tasks) {
      if (task.is_job && !task.started) steer_gated_pods(api, task);
    }
    settle_and_tell(api, options);
    api.persist([&] { remove_steering(client, options.space); });
    ungate_all(api);
    remove_all_marks(api);
    if (!orders.empty()) options.warn(unsettled_orders_warning(parse_orders(orders)));
  }
  lease.remove();
  return nullptr;
}

}  // namespace stowage
