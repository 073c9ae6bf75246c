#include "live/apply/detached_pods.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "cluster/deployment.hpp"
#include "live/apply/pod_actions.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using nlohmann::json;

constexpr std::chrono::milliseconds between_looks{200};

/// A budget learns of a Ready pod a moment after we do.
constexpr int most_refusals = 10;

constexpr Seconds time_to_adopt{30};

json detaching_patch(const PodView& pod, const std::string& plan_id, const std::string& mark) {
  const std::string replica_set = pod.workload.substr(pod.workload.rfind('/') + 1);
  json metadata = {{"uid", pod.uid}, {"resourceVersion", pod.version}};
  metadata["labels"] = {{template_hash_label, nullptr}, {detached_label, plan_id}};
  metadata["annotations"] = {{detached_from_mark, replica_set}, {detached_for_mark, mark}};
  return {{"metadata", metadata}};
}

/// A Deployment names each ReplicaSet after itself and the hash.
void restore_hash(const PatientApi& api, const PodView& pod) {
  patch_pod_metadata(api, pod,
                     {{"labels", {{template_hash_label, pod.workload.substr(pod.workload.rfind('-') + 1)}}}});
}

void remove_detachment_marks(const PatientApi& api, const PodView& pod, const json& object) {
  json metadata = {{"labels", {{detached_label, nullptr}}},
                   {"annotations", {{detached_from_mark, nullptr}, {detached_for_mark, nullptr}}}};
  for (const json& owner : member(member(object, "metadata"), "ownerReferences")) {
    if (text_in(owner, "kind") == "Deployment" && member(owner, "controller") != true)
      metadata["ownerReferences"].push_back({{"$patch", "delete"}, {"uid", text_in(owner, "uid")}});
  }
  patch_pod_metadata(api, pod, metadata);
}

bool has_controller(const json& object) {
  const json& owners = member(member(object, "metadata"), "ownerReferences");
  return std::any_of(owners.begin(), owners.end(),
                     [](const json& owner) { return member(owner, "controller") == true; });
}

/// What a marked pod's Deployment has apart from marked pods.
struct Successors {
  std::optional<PodView> replacement;
  int serving = 0;
};

Successors successors_of(const PatientApi& api, const PodView& pod, const ControllerSpec& spec) {
  const std::string path =
      fmt::format("/api/v1/namespaces/{}/pods?labelSelector={}",
                  url_escaped(pod.name.substr(0, pod.name.find('/'))), url_escaped(spec.selector));
  Successors found;
  const auto note = [&](json& object) {
    PodView other = view_of(object);
    if (other.family() != pod.family() || !other.detached_for.empty() || !other.alive()) return;
    found.serving += other.ready ? 1 : 0;
    if (other.mark == pod.detached_for) found.replacement = std::move(other);
  };
  api.persist([&] {
    found = {};
    api.client().list(path, note, [&] { found = {}; });
  });
  return found;
}

bool can_be_spared(const PodView& pod, const ControllerSpec& spec,
                   const std::optional<DeploymentSpec>& deployment, const Successors& successors) {
  if (!pod.alive() || (deployment && deployment->deleted)) return true;
  // With no ReplicaSet to go back to, it stays only as the last pod that serves.
  if (spec.deleted) return !pod.ready || successors.serving > 0 || (deployment && deployment->replicas == 0);
  if (!deployment) return false;
  // The Deployment counts a pod as available once that has been Ready for minReadySeconds.
  if (spec.min_ready > Seconds(0) && deployment->available < successors.serving) return false;
  return successors.serving >= deployment->replicas ||
         (successors.replacement && successors.replacement->ready);
}

/// Among Ready pods, a ReplicaSet might otherwise delete any.
void offer_for_deletion(const PatientApi& api, const PodView& pod) {
  patch_pod_metadata(api, pod,
                     {{"annotations", {{"controller.kubernetes.io/pod-deletion-cost", "-2147483647"}}}});
}

EvictionReply try_eviction(const PatientApi& api, const PodView& pod) {
  try {
    return evict(api.client(), pod);
  } catch (const Halt& halt) {
    return {EvictionReply::Result::refused, halt.what()};
  }
}

/// The attempts to settle one pod, each on a fresh reading.
class Settling {
 public:
  explicit Settling(const PatientApi& api) : api_(api) {}

  std::optional<Settlement> attempt(const PodView& known) {
    const ApiReply reply = api_.send({.path = object_path("/api/v1", "pods", known.name)});
    const json object = reply.status == 404 ? json() : reply.json();
    const PodView pod = view_of(object);
    if (pod.uid != known.uid || pod.terminating) return in_doubt_ ? Settlement::evicted : Settlement::gone;
    if (pod.detached_for.empty()) return Settlement::handed_back;
    // The marks go last, so that a pod which nothing adopts can still be found.
    if (!pod.detached && has_controller(object)) {
      remove_detachment_marks(api_, pod, object);
      return Settlement::handed_back;
    }
    const ControllerSpec spec = read_controller(api_, pod);
    if (pod.detached || spec.deleted || !pod.alive()) return evict_or_hand_back(pod, spec);
    restored_ = restored_.value_or(now());
    return now() - *restored_ > time_to_adopt ? std::optional(Settlement::stuck) : std::nullopt;
  }

 private:
  std::optional<Settlement> evict_or_hand_back(const PodView& pod, const ControllerSpec& spec) {
    const std::optional<DeploymentSpec> deployment = read_deployment(api_, pod);
    const Successors successors = successors_of(api_, pod, spec);
    if (refusals_ < most_refusals && can_be_spared(pod, spec, deployment, successors)) {
      const auto [result, message] = try_eviction(api_, pod);
      if (result == EvictionReply::Result::accepted) return Settlement::evicted;
      if (result != EvictionReply::Result::unanswered) {
        ++refusals_;
        return std::nullopt;
      }
      // It may yet take effect, so the replacement must not be given up.
      in_doubt_ = in_doubt_.value_or(now());
      if (now() - *in_doubt_ > api_.patience()) throw ApiError(0, message);
      return std::nullopt;
    }
    if (spec.deleted || !pod.alive()) return Settlement::stuck;
    if (successors.replacement) offer_for_deletion(api_, *successors.replacement);
    restore_hash(api_, pod);
    return ++restorations_ > most_refusals ? std::optional(Settlement::stuck) : std::nullopt;
  }

  const PatientApi& api_;
  int refusals_ = 0;
  int restorations_ = 0;
  std::optional<Moment> in_doubt_;  ///< Since an eviction got no answer.
  std::optional<Moment> restored_;  ///< Since it was seen with its hash again.
};

}  // namespace

std::string objection_to_detaching(const PodMirror& pods, const PodView& pod, const ControllerSpec& spec,
                                   const std::optional<DeploymentSpec>& deployment) {
  if (pod.workload.empty() || spec.deleted) return "it has no controller any more to replace it";
  if (!deployment || !spec.replicas) return "its Deployment or its ReplicaSet cannot be read";
  if (deployment->deleted || deployment->uid != spec.owner_uid) return "it has no Deployment any more";
  if (!deployment->surges) return pod.family() + " no longer lets a new pod start beside an old one";
  if (members_of_workload(pods, pod.workload) > *spec.replicas) return pod.workload + " is being scaled down";
  return "";
}

std::string detach(const PatientApi& api, const PodView& pod, const DeploymentSpec& deployment,
                   const std::string& plan_id, const std::string& mark) {
  const PatientApi steadfast(api.client(), api.patience(), nullptr);
  const std::string path = object_path("/api/v1", "pods", pod.name);
  json patch = detaching_patch(pod, plan_id, mark);
  const auto send = [&] { return steadfast.ask({"PATCH", path, patch.dump(), strategic_patch}); };
  // So that the pod goes when its Deployment is deleted.
  patch["metadata"]["ownerReferences"] =
      json::array({{{"apiVersion", "apps/v1"},
                    {"kind", "Deployment"},
                    {"name", pod.deployment.substr(pod.deployment.rfind('/') + 1)},
                    {"uid", deployment.uid}}});
  ApiReply reply = send();
  // Some clusters let only those who may delete a pod give it an owner.
  if (!reply.ok() && reply.message().find("cannot set an ownerRef") != std::string::npos) {
    patch["metadata"].erase("ownerReferences");
    reply = send();
  }
  if (reply.ok()) return "";
  // A conflict may be with a request of our own whose answer was lost.
  const ApiReply found = steadfast.send({.path = path});
  const PodView present = found.ok() ? view_of(found.json()) : PodView{};
  return present.uid == pod.uid && present.detached ? "" : reply.message();
}

Settlement settle(const PatientApi& api, const PodView& pod) {
  for (Settling settling(api);; std::this_thread::sleep_for(between_looks)) {
    if (const auto settlement = settling.attempt(pod)) return *settlement;
  }
}

std::vector<PodView> marked_pods(const PatientApi& api) {
  std::vector<PodView> pods;
  const auto note = [&](json& object) {
    if (PodView pod = view_of(object); !pod.detached_for.empty() && !pod.terminating)
      pods.push_back(std::move(pod));
  };
  api.persist([&] {
    pods.clear();
    api.client().list("/api/v1/pods?labelSelector=" + url_escaped(detached_label), note,
                      [&] { pods.clear(); });
  });
  return pods;
}

std::vector<SettledPod> settle_all(const PatientApi& api, const std::set<std::string>& spared) {
  std::vector<SettledPod> settled;
  for (const PodView& pod : marked_pods(api)) {
    if (spared.contains(pod.uid)) continue;
    try {
      settled.push_back({pod, settle(api, pod)});
    } catch (const ApiError& error) {
      // One pod that may not be changed must not leave the others detached.
      if (error.transient()) throw;
      settled.push_back({pod, Settlement::stuck});
    }
  }
  return settled;
}

std::string describe(const SettledPod& settled) {
  const PodView& pod = settled.pod;
  switch (settled.settlement) {
    case Settlement::gone:
      return fmt::format("The old pod {} has gone", pod.name);
    case Settlement::evicted:
      return fmt::format("Evicted the old pod {}, as {} serves without it", pod.name, pod.family());
    case Settlement::handed_back:
      return fmt::format("Handed {} back to {}", pod.name, pod.workload);
    case Settlement::stuck:
      break;
  }
  return fmt::format("{} is still detached: it could not be evicted safely, and {} did not take it back",
                     pod.name, pod.workload);
}

}  // namespace stowage
