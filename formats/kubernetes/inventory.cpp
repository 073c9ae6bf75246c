#include "formats/kubernetes/inventory.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/kubernetes/pod_object.hpp"
#include "formats/kubernetes/selectors.hpp"
#include "formats/kubernetes/start_first.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

PodState read_pod_state(Field object) {
  if (auto pod = read_pod(object)) {
    PodDetails details = read_pod_details(object, *pod);
    return LivePod{std::move(*pod), std::move(details)};
  }
  if (auto failed = read_failed_pod(object)) return std::move(*failed);
  return {};
}

Budget read_budget(Field object, const std::string& name, std::vector<std::string>& warnings) {
  const Field metadata = object["metadata"];
  const Field status = object["status"];
  if (!object["spec"]) object["spec"].refuse("is missing");
  Unsupported unsupported;
  Budget budget{.name = name,
                .space = namespace_of(metadata),
                .selector = read_label_selector(object["spec"]["selector"], unsupported),
                .allowed = status["disruptionsAllowed"].integer(0)};
  // The API server refuses evictions until the controller has seen a budget's latest spec.
  const std::int64_t generation = metadata["generation"].wide_integer(0, 0, INT64_MAX);
  const bool seen = status["observedGeneration"].wide_integer(generation, 0, INT64_MAX) >= generation;
  if (!seen) budget.allowed = 0;
  budget.yields = seen && unsupported.empty() && budget_yields(object);

  if (!unsupported.empty()) {
    budget.allowed = 0;
    warnings.push_back(
        fmt::format("PodDisruptionBudget {} holds every pod that it might select, because its "
                    "selector is not understood ({}).",
                    name, unsupported.front()));
  } else if (!status["disruptionsAllowed"]) {
    warnings.push_back(
        fmt::format("PodDisruptionBudget {} has no status, so it holds its pods. Take it from the "
                    "cluster: kubectl get pdb -A -o json",
                    name));
  }
  return budget;
}

}  // namespace

std::string full_name(ObjectKind kind, Field metadata) {
  for (const Field part : {metadata["name"], metadata["namespace"]}) {
    if (part.text().find('/') != std::string_view::npos) part.refuse("has a slash");
  }
  const std::string name(metadata["name"].required_text());
  return is_namespaced(kind) ? namespace_of(metadata) + "/" + name : name;
}

ParsedObject parse_object(ObjectKind kind, Field object, Depth depth) {
  const Field metadata = object["metadata"];
  ParsedObject parsed{.kind = kind, .name = full_name(kind, metadata)};
  object.name_object(fmt::format("{} {}", name_of(kind), parsed.name));
  parsed.time = latest_past_time(object);
  switch (kind) {
    case ObjectKind::node:
      parsed.value = read_node(object);
      break;
    case ObjectKind::pod:
      parsed.value = read_pod_state(object);
      if (const auto* live = std::get_if<LivePod>(&std::get<PodState>(parsed.value)))
        parsed.time = std::max(parsed.time, live->pod.deleted.value_or(0));
      if (depth == Depth::containers)
        parsed.containers = std::make_shared<PodContainers>(read_pod_containers(object, parsed.name));
      break;
    case ObjectKind::budget:
      parsed.value = read_budget(object, parsed.name, parsed.warnings);
      break;
    case ObjectKind::volume:
      parsed.value = read_persistent_volume(object);
      break;
    case ObjectKind::claim:
      parsed.value = read_claim(object);
      break;
    case ObjectKind::space:
      parsed.value = metadata["labels"].labels();
      break;
    case ObjectKind::csi_node:
      parsed.value = read_csi_node(object);
      break;
    case ObjectKind::other:
      break;
  }
  parsed.age = age_of(metadata);
  return parsed;
}

void Inventory::add(ObjectKind kind, Field object) { add(parse_object(kind, object, depth())); }

void Inventory::add(ParsedObject object) {
  if (++objects > max_objects) {
    throw InputError({files.back(), fmt::format("{} {}", name_of(object.kind), object.name)},
                     fmt::format("is past the limit of {} objects", max_objects));
  }
  listed.insert(object.kind);
  time = std::max(time, object.time);
  std::ranges::move(object.warnings, std::back_inserter(warnings));
  if (object.containers && sizing) sizing->add_pod(object.name, object.age, std::move(*object.containers));
  const auto keep = [&]<typename Value>(Value& value) {
    std::get<Copies<Value>&>(std::tie(pods, nodes, budgets, volumes, claims, namespaces, csi_nodes))
        .push_back({std::move(object.name), object.age, files.size() - 1, std::move(value)});
  };
  std::visit(keep, object.value);
}

void Inventory::add_other(Field object) {
  if (node_pools.add(object, warnings)) return;
  surroundings.add(object, warnings);
  daemon_sets.add(object, warnings);
  const Field stated = object.peek("kind");
  if (stated.is_object() || stated.is_list()) return;
  // The items of a raw list state no kind.
  const bool is_slice = object.peek("spec").peek("driver") && object.peek("spec").peek("pool").is_object();
  const std::string_view kind = stated.text(is_slice ? "ResourceSlice" : "");
  if (!among(kind, {"ResourceSlice", "ResourceClaim", "ReplicaSet", "ReplicationController", "StatefulSet",
                    "CloneSet"}))
    return;
  const Field metadata = object["metadata"];
  object.name_object(fmt::format("{} {}", kind, metadata["name"].text()));
  if (kind == "ResourceSlice") return gpus.add_slice(object);
  if (kind == "ResourceClaim") return gpus.add_claim(object);
  auto spec = read_workload_spec(object);
  if (!spec) return;
  spec->age = age_of(metadata);
  const auto [known, fresh] = workloads.try_emplace(
      fmt::format("{}/{}/{}", namespace_of(metadata), kind, metadata["name"].text()), *spec);
  if (known->second < *spec) known->second = std::move(*spec);
}

}  // namespace stowage
