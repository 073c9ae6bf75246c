#include "live/apply/controllers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "cluster/family.hpp"
#include "live/client/members.hpp"

namespace stowage {
namespace {

using nlohmann::json;

/// Empty when the API server does not serve the kind under this version.
std::string controller_path(const PatientApi& api, const std::string& workload, const std::string& version) {
  const std::size_t first = workload.find('/');
  const std::size_t second = workload.find('/', first + 1);
  if (second == std::string::npos || version.find("..") != std::string::npos) return "";
  const std::string kind = workload.substr(first + 1, second - first - 1);
  const std::string name = workload.substr(0, first) + workload.substr(second);
  const std::string group = (version.find('/') == std::string::npos ? "/api/" : "/apis/") + version;
  if (version == "apps/v1" && (kind == "ReplicaSet" || kind == "StatefulSet"))
    return object_path(group, lower_case(kind) + "s", name);
  const ApiReply served = api.ask({.path = group});
  const json listing = served.ok() ? served.json() : json();
  for (const json& resource : member(listing, "resources")) {
    const std::string plural = text_in(resource, "name");
    if (text_in(resource, "kind") == kind && plural.find('/') == std::string::npos)
      return object_path(group, plural, name);
  }
  return "";
}

std::string family_selector(const json& selector) {
  std::vector<std::string> terms;
  // A ReplicationController's is a plain map.
  const json& labels = selector.contains("matchLabels") ? member(selector, "matchLabels") : selector;
  if (!labels.is_object()) return "";
  for (const auto& [key, value] : labels.items()) {
    if (value.is_string() && key != template_hash_label && key != rollout_hash_label)
      terms.push_back(key + "=" + value.get<std::string>());
  }
  return fmt::format("{}", fmt::join(terms, ","));
}

/// Each is a number, or a range such as "3-5".
std::pair<int, int> ordinal_range(const json& entry) {
  const std::string text = entry.is_string() ? entry.get<std::string>() : entry.dump();
  const std::size_t dash = text.find('-');
  const int first = parse_number<int>(text.substr(0, dash)).value_or(-1);
  return {first, dash == std::string::npos ? first : parse_number<int>(text.substr(dash + 1)).value_or(-1)};
}

ControllerSpec spec_in(const json& controller) {
  const json& spec = member(controller, "spec");
  ControllerSpec result{.deleted = member(controller, "metadata").contains("deletionTimestamp"),
                        .selector = family_selector(member(spec, "selector")),
                        .starts_in_order = text_in(spec, "podManagementPolicy") != "Parallel",
                        .first_ordinal = integer_in(member(spec, "ordinals"), "start")};
  if (member(spec, "replicas").is_number_integer()) result.replicas = integer_in(spec, "replicas");
  result.family_replicas = result.replicas;
  for (const char* key :
       {"deployment.kubernetes.io/desired-replicas", "rollout.argoproj.io/desired-replicas"}) {
    if (const auto wanted = parse_number<int>(annotation_of(controller, key)))
      result.family_replicas = wanted;
  }
  for (const json& owner : member(member(controller, "metadata"), "ownerReferences")) {
    if (member(owner, "controller") == true) result.owner_uid = text_in(owner, "uid");
  }
  result.min_ready = Seconds(integer_in(spec, "minReadySeconds"));
  for (const json& entry : member(spec, "reserveOrdinals"))
    result.skipped_ordinals.push_back(ordinal_range(entry));
  return result;
}

int ordinal_of(const std::string& pod) {
  return parse_number<int>(pod.substr(pod.rfind('-') + 1)).value_or(0);
}

bool wants_ordinal(const ControllerSpec& spec, int ordinal) {
  if (ordinal < spec.first_ordinal || spec.skips(ordinal)) return false;
  int earlier = 0;
  for (int each = spec.first_ordinal; each < ordinal; ++each) earlier += spec.skips(each) ? 0 : 1;
  return earlier < spec.replicas;
}

ControllerSpec controller_of_named(const PatientApi& api, const std::string& pod) {
  const ApiReply reply = api.send({.path = object_path("/api/v1", "pods", pod)});
  return reply.ok() ? read_controller(api, view_of(reply.json())) : ControllerSpec{};
}

}  // namespace

bool ControllerSpec::skips(int ordinal) const {
  return std::ranges::any_of(
      skipped_ordinals, [&](const auto& range) { return range.first <= ordinal && ordinal <= range.second; });
}

bool keeps_pod_names(const std::string& workload) {
  return workload.empty() || workload.find("/StatefulSet/") != std::string::npos;
}

ControllerSpec read_controller(const PatientApi& api, const PodView& pod) {
  // With no pod left to name the version, the stock controller is asked. Its absence then proves nothing,
  // but for a ReplicaSet, of which there is no other kind.
  const bool guessed = pod.owner_version.empty();
  const char* stock = pod.workload.find("/Job/") == std::string::npos ? "apps/v1" : "batch/v1";
  const std::string path = controller_path(api, pod.workload, guessed ? stock : pod.owner_version);
  if (path.empty()) return {};
  // The right to read a controller is optional.
  const ApiReply reply = api.ask({.path = path});
  const bool is_sure = !guessed || pod.workload.find("/ReplicaSet/") != std::string::npos;
  return reply.ok() ? spec_in(reply.json()) : ControllerSpec{.deleted = reply.status == 404 && is_sure};
}

std::optional<DeploymentSpec> read_deployment(const PatientApi& api, const PodView& pod) {
  constexpr std::string_view kind = "/Deployment/";
  const std::size_t at = pod.deployment.find(kind);
  if (at == std::string::npos) return std::nullopt;
  const std::string name = std::string(pod.deployment).replace(at, kind.size(), "/");
  const ApiReply reply = api.ask({.path = object_path("/apis/apps/v1", "deployments", name)});
  if (reply.status == 404) return DeploymentSpec{.deleted = true};
  if (!reply.ok()) return std::nullopt;
  const json deployment = reply.json();
  const json& spec = member(deployment, "spec");
  const json& surge = member(member(member(spec, "strategy"), "rollingUpdate"), "maxSurge");
  return DeploymentSpec{
      .deleted = member(deployment, "metadata").contains("deletionTimestamp"),
      .uid = text_in(member(deployment, "metadata"), "uid"),
      .replicas = integer_in(spec, "replicas"),
      .available = integer_in(member(deployment, "status"), "availableReplicas"),
      .surges = text_in(member(spec, "strategy"), "type") != "Recreate" && surge != 0 && surge != "0%",
      .min_ready = Seconds(integer_in(spec, "minReadySeconds"))};
}

int members_of_workload(const PodMirror& pods, const std::string& workload) {
  return static_cast<int>(std::ranges::count_if(
      pods.of(workload), [](const PodView* pod) { return pod->alive() && !pod->detached; }));
}

ControllerSpec refresh_family(const PatientApi& api, PodMirror& pods, const PodView& pod) {
  ControllerSpec spec = read_controller(api, pod);
  pods.refresh(api, pod, spec.selector);
  return spec;
}

std::optional<std::string> why_not_replaced(const ControllerSpec& spec, const PodMirror& pods,
                                            const Move& move) {
  if (spec.deleted) return move.workload + " has been deleted";
  if (!spec.replicas) return std::nullopt;
  const bool wanted = keeps_pod_names(move.workload)
                          ? wants_ordinal(spec, ordinal_of(move.pod))
                          : members_of_workload(pods, move.workload) < *spec.replicas;
  if (wanted) return std::nullopt;
  return fmt::format("{} has been scaled down to {}", move.workload, counted(*spec.replicas, "pod"));
}

namespace {

/// The earlier pod that a StatefulSet would wait for before it made this one again.
std::optional<std::string> awaited_sibling(const PatientApi& api, const Snapshot& snapshot, const Move& move,
                                           const std::set<std::string_view>& placed,
                                           std::map<std::string, ControllerSpec>& specs) {
  const std::string stem = move.pod.substr(0, move.pod.rfind('-') + 1);
  for (int ordinal = ordinal_of(move.pod) - 1; ordinal >= 0; --ordinal) {
    std::string earlier = stem + std::to_string(ordinal);
    const auto found = snapshot.find_pod(earlier);
    if (placed.contains(earlier) ||
        (found && snapshot.pods[*found].ready && !snapshot.pods[*found].terminating()))
      continue;
    if (!specs.contains(move.workload)) specs[move.workload] = controller_of_named(api, move.pod);
    const ControllerSpec& spec = specs[move.workload];
    if (!spec.starts_in_order || ordinal < spec.first_ordinal) break;
    if (!spec.skips(ordinal)) return earlier;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> pod_that_would_not_return(const PatientApi& api, const Snapshot& snapshot,
                                                     const std::vector<Wave>& waves) {
  std::set<std::string_view> placed;
  std::map<std::string, ControllerSpec> specs;
  for (const Wave& wave : waves) {
    for (const Move& move : wave) {
      if (move.from.empty()) placed.insert(move.pod);
      if (move.from.empty() || move.workload.empty() || !keeps_pod_names(move.workload)) continue;
      if (const auto earlier = awaited_sibling(api, snapshot, move, placed, specs)) {
        return fmt::format(
            "{} would not come back: its StatefulSet starts pods in order, and {} is not Ready", move.pod,
            *earlier);
      }
    }
  }
  return std::nullopt;
}

}  // namespace stowage
