#include "formats/kubernetes/workloads.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <vector>

#include "base/parallel.hpp"
#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "cluster/platform.hpp"
#include "formats/kubernetes/requests.hpp"

namespace stowage {
namespace {

struct Replica {
  Pod* pod;
  const PodDetails* details;
};

/// A pod that was resized in place comes back at its template's size. One that comes back smaller fits
/// wherever the plan has room for it, so only one that would grow is held.
void hold_shrunken_pods(std::span<const Replica> replicas, const WorkloadSpec* spec) {
  // An unchanged pod shows what admission makes of the template.
  Resources fresh;
  for (const auto& [pod, details] : replicas) {
    if (details->generation > 1 || details->resizing || (spec != nullptr && details->generation == 0))
      continue;
    for (const char* name : {"cpu", "memory"})
      fresh[name] = std::max(fresh[name], amount_of(pod->requests, name));
  }
  if (fresh.empty() && spec != nullptr) fresh = spec->requests;
  for (const Replica& each : replicas) {
    if (each.details->sized_on_admission) continue;
    // An unchanged pod that differs from its template was changed on admission, as its replacement will be.
    const std::int64_t generation = each.details->generation;
    const bool may_be_resized =
        each.details->resizing || generation > 1 || (generation == 0 && spec != nullptr);
    const auto grows = [&](const char* name) {
      return amount_of(fresh, name) > amount_of(each.pod->requests, name);
    };
    if (may_be_resized && !each.pod->node.empty() && (grows("cpu") || grows("memory")))
      each.pod->unsupported.emplace_back("a replacement that would be larger");
  }
}

/// An update that waits, as under OnDelete or a partition, would be rolled out by an eviction. Without the
/// StatefulSet, nothing says which of two revisions is the newer.
void hold_outdated_members(std::span<const Replica> replicas, const WorkloadSpec* spec) {
  const auto revision_of = [](const Replica& each) {
    const auto label = each.pod->labels.find("controller-revision-hash");
    return label == each.pod->labels.end() ? std::string_view() : std::string_view(label->second);
  };
  const std::string_view newest = spec != nullptr ? std::string_view(spec->revision) : "";
  const bool mixed = std::ranges::any_of(
      replicas, [&](const Replica& each) { return revision_of(each) != revision_of(replicas.front()); });
  for (const Replica& each : replicas) {
    if (each.pod->node.empty() || revision_of(each).empty()) continue;
    if (newest.empty() ? mixed : revision_of(each) != newest)
      each.pod->unsupported.emplace_back("a replacement from a changed template");
  }
}

bool lacks_an_ordinal(std::string_view workload, std::span<const Replica> replicas,
                      const WorkloadSpec* spec) {
  const std::string stem =
      replicas.front().pod->space + std::string(workload.substr(workload.rfind('/'))) + "-";
  std::set<std::int64_t> ordinals;
  for (const auto& [pod, details] : replicas) {
    if (!pod->name.starts_with(stem)) return false;
    const auto ordinal = parse_number<int>(std::string_view(pod->name).substr(stem.size()));
    if (!ordinal) return false;
    ordinals.insert(*ordinal);
  }
  const std::int64_t first = spec != nullptr ? spec->first_ordinal : 0;
  const std::int64_t end = spec != nullptr ? first + spec->replicas : *ordinals.rbegin() + 1;
  return std::distance(ordinals.lower_bound(first), ordinals.lower_bound(end)) < end - first;
}

/// The controller replaces a pod's node affinity with its node's name, so the pool shows only in the pod's
/// node selector, or in the workers that have no such pod.
bool serves_from_own_pool(std::span<const Replica> replicas, const Snapshot& snapshot) {
  const auto serves = [](const Replica& each) {
    return each.details->host_network || !each.pod->constraints.host_ports.empty();
  };
  if (std::ranges::none_of(replicas, serves)) return false;
  const auto picks_a_pool = [](const Requirement& each) {
    return !among(each.key, os_labels) && !among(each.key, architecture_labels);
  };
  if (std::ranges::any_of(replicas.front().pod->constraints.node_selector.requirements, picks_a_pool))
    return true;
  std::set<std::string_view> hosts;
  std::set<std::string_view> systems;
  for (const auto& [pod, details] : replicas) {
    hosts.insert(pod->node);
    if (const auto node = snapshot.find_node(pod->node)) systems.insert(os_of(snapshot.nodes[*node]));
  }
  return std::ranges::any_of(snapshot.nodes, [&](const Node& node) {
    return node.ready && !node.control_plane && !node.is_virtual && systems.contains(os_of(node)) &&
           !hosts.contains(node.name);
  });
}

}  // namespace

std::optional<WorkloadSpec> read_workload_spec(Field object) {
  const Field spec = object.peek("spec");
  const Field pod = spec.peek("template").peek("spec");
  if (!pod.peek("containers").is_list() || pod["containers"].items().empty()) return std::nullopt;
  return WorkloadSpec{.requests = effective_requests(pod, spec["template"]["status"]),
                      .names_a_node = !pod["nodeName"].text().empty(),
                      .first_ordinal = spec["ordinals"]["start"].integer(0),
                      .replicas = spec["replicas"].integer(1),
                      .deleted = static_cast<bool>(object["metadata"]["deletionTimestamp"]),
                      .revision = std::string(object.peek("status").peek("updateRevision").text())};
}

void judge_by_workload(const WorkloadSpecs& specs, std::span<const PodDetails> details, Snapshot& snapshot) {
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::vector<std::vector<Replica>> workloads;
  for (std::size_t at = 0; at < snapshot.pods.size(); ++at) {
    Pod& pod = snapshot.pods[at];
    if (pod.workload.empty()) continue;
    const auto [number, fresh] = numbers.try_emplace(pod.workload, workloads.size());
    if (fresh) workloads.emplace_back();
    workloads[number->second].push_back({&pod, &details[at]});
  }
  std::set<std::string_view> bereft;
  for (const FailedPod& pod : snapshot.failed) bereft.insert(pod.workload);
  for_each_in_parallel(workloads.size(), [&](std::size_t number) {
    const std::vector<Replica>& replicas = workloads[number];
    const Pod& first = *replicas.front().pod;
    const std::string_view name = first.workload;
    if (first.node_bound) {
      const bool serves =
          name.find("/Node/") == std::string_view::npos && serves_from_own_pool(replicas, snapshot);
      for (const Replica& each : replicas) each.pod->serves_pool = serves;
      return;
    }
    const auto found = specs.find(name);
    const WorkloadSpec* spec = found == specs.end() ? nullptr : &found->second;
    hold_shrunken_pods(replicas, spec);
    if (first.controller == Controller::stateful_set) hold_outdated_members(replicas, spec);
    const bool is_short = first.controller == Controller::stateful_set &&
                          (bereft.contains(name) || lacks_an_ordinal(name, replicas, spec));
    for (const Replica& each : replicas) {
      each.pod->short_of_members = is_short;
      if (spec != nullptr && spec->names_a_node)
        each.pod->unsupported.emplace_back("a template that names its node");
      if (spec != nullptr && spec->deleted)
        each.pod->unsupported.emplace_back("a controller that is being deleted");
      make_sorted_set(each.pod->unsupported);
    }
  });
}

}  // namespace stowage
