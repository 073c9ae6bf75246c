#include "live/apply/node_readiness.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cluster/new_nodes.hpp"
#include "live/apply/pod_view.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"
#include "live/providers/objects.hpp"
#include "models/provision/daemons.hpp"

namespace stowage {
namespace {

using nlohmann::json;

bool is_of_daemon_set(const std::string& workload) {
  return workload.find("/DaemonSet/") != std::string::npos;
}

/// That is how a DaemonSet tells the scheduler.
bool is_meant_for(const json& pod, const std::string& node) {
  const json::json_pointer name(
      "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/"
      "matchFields/0/values/0");
  return pod.contains(name) && pod.at(name) == node;
}

/// Those with no node are listed first, so that one which is bound meanwhile is not missed.
std::vector<PodView> pods_on_or_bound_for(const PatientApi& api, const std::string& node) {
  const std::string path = "/api/v1/pods?fieldSelector=spec.nodeName%3D";
  std::vector<PodView> pods;
  for (const json& pod : fetch_objects(api, path)) {
    if (PodView view = view_of(pod); view.nominated == node || is_meant_for(pod, node))
      pods.push_back(std::move(view));
  }
  for (const json& pod : fetch_objects(api, path + url_escaped(node))) pods.push_back(view_of(pod));
  std::erase_if(pods, [](const PodView& pod) { return pod.succeeded || pod.failed; });
  return pods;
}

void note_taints(const json& node, const Node& promised, NodeLack& lack) {
  for (const json& each : member(member(node, "spec"), "taints")) {
    const Taint taint{text_in(each, "key")};
    if (text_in(each, "effect") == name_of(TaintEffect::prefer_no_schedule) ||
        std::ranges::count(promised.taints, taint.key, &Taint::key) > 0)
      continue;
    (is_transient(taint) ? lack.needed : lack.promised) = "it has the taint " + taint.key;
  }
}

}  // namespace

ExpectedDaemons::ExpectedDaemons(const Snapshot& snapshot, const Node& promised) {
  std::set<std::string_view> seen_ready;
  for (const Pod& pod : snapshot.pods) {
    if (pod.node_bound && pod.ready) seen_ready.insert(pod.workload);
  }
  for (const Pod* example : DaemonFinder(snapshot).for_absent(promised)) {
    const std::string& workload = example->workload;
    if (is_of_daemon_set(workload)) (seen_ready.contains(workload) ? working : broken).insert(workload);
  }
}

NodeLack lack_of(const PatientApi& api, const json& node, const Node& promised,
                 const ExpectedDaemons& daemons) {
  if (text_in(condition_of(node, "Ready"), "status") != "True") return {"it is not Ready"};
  NodeLack lack;
  note_taints(node, promised, lack);
  for (const auto& [resource, amount] : promised.allocatable) {
    const std::string offered = text_in(member(member(node, "status"), "allocatable"), resource);
    if (kind_of(resource) == ResourceKind::gpu && amount > 0 && (offered.empty() || offered == "0"))
      lack.promised = "it offers no " + resource;
  }
  if (!lack.needed.empty()) return lack;
  std::set<std::string> missing = daemons.working;
  for (const PodView& pod : pods_on_or_bound_for(api, metadata_text(node, "name"))) {
    if (!is_of_daemon_set(pod.workload) || daemons.broken.contains(pod.workload) || pod.terminating) continue;
    missing.erase(pod.workload);
    if (!pod.unschedulable.empty() && pod.nominated.empty())
      return {.needed = fmt::format("it has no room for its pod {}: {}", pod.name, pod.unschedulable),
              .is_crowded = true};
    if (!pod.ready) lack.needed = fmt::format("its pod {} is not Ready", pod.name);
  }
  if (!missing.empty()) lack.daemon = "it has no pod of " + *missing.begin();
  return lack;
}

std::string occupant_of(const PatientApi& api, const std::string& node, const Snapshot& snapshot) {
  for (const PodView& pod : pods_on_or_bound_for(api, node)) {
    const auto known = snapshot.find_pod(pod.name);
    const bool is_bound = known && snapshot.pods[*known].uid == pod.uid && snapshot.pods[*known].node_bound;
    if (!is_bound && !is_of_daemon_set(pod.workload)) return pod.name;
  }
  return "";
}

}  // namespace stowage
