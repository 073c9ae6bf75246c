#include "sizing/patches.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/family.hpp"
#include "formats/document/resources_binding.hpp"

namespace stowage {
namespace {

constexpr std::string_view component_head =
    "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches:\n";

/// All that Kubernetes allows in these names. It needs no escape in a path or between YAML's quotes.
bool is_plain_name(std::string_view name) {
  return !name.empty() && name.front() != '.' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") == std::string_view::npos;
}

struct Target {
  std::string space;
  std::string kind;
  std::string name;

  std::string group() const { return kind == "CronJob" ? "batch" : "apps"; }
  std::string file() const { return fmt::format("{}-{}.yaml", lower_case(kind), name); }

  /// With a target, a patch of a workload that the manifests lack is passed over. Names are patterns there.
  std::string entry(bool in_its_namespace) const {
    std::string pattern;
    for (const char letter : name) pattern += letter == '.' ? "[.]" : std::string(1, letter);
    return fmt::format("- path: \"{}{}\"\n  target: {{group: {}, kind: {}, name: \"{}\"{}}}\n",
                       in_its_namespace ? "" : space + "/", file(), group(), kind, pattern,
                       in_its_namespace ? "" : fmt::format(", namespace: \"{}\"", space));
  }
};

/// None where kustomize does not know how to merge the kind's containers, or a template cannot be changed.
std::optional<Target> target_of(const WorkloadAdvice& workload, const Pod& pod) {
  const std::vector<std::string_view> parts = list_items(workload.name, "/");
  if (parts.size() != 3 || !is_plain_name(parts[0]) || !is_plain_name(parts[2]) ||
      !among(parts[1], {"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "CronJob"}) ||
      !std::ranges::all_of(workload.containers, is_plain_name, &ContainerAdvice::name) ||
      !pod.unknown_controller.empty() || pod.labels.contains(rollout_hash_label))
    return std::nullopt;
  return Target{std::string(parts[0]), std::string(parts[1]), std::string(parts[2])};
}

/// Empty when the container's change can be patched.
std::string objection_to(const ContainerAdvice& container, const WorkloadAdvice& workload) {
  if (workload.made_from == nullptr) {
    // A patch of a container that the template lacks would add one with no image.
    const bool is_only =
        container.role == Container::Role::main &&
        std::ranges::count(workload.containers, Container::Role::main, &ContainerAdvice::role) == 1;
    return is_only ? "" : "it may be injected, and the snapshot lacks the template that would tell";
  }
  const auto& [containers, owner] = *workload.made_from;
  if (!owner.empty() && !owner.starts_with("Deployment ") && !owner.starts_with("CronJob "))
    return "set its size in " + owner;
  const bool is_injected = std::ranges::count(containers, container.name, &Container::name) == 0;
  return is_injected ? "it is injected, so set its size where that is configured" : "";
}

std::string container_lines(const ContainerAdvice& container) {
  std::string requests;
  std::string limits;
  for (std::size_t at = 0; at < sized_resources.size(); ++at) {
    const char* resource = sized_resources[at];
    const RequestAdvice& request = container.requests[at];
    const auto line = [&](Amount advised, Amount today) {
      if (advised == today) return std::string();
      return fmt::format("      {}: \"{}\"  # was {}\n", resource, quantity_text(resource, advised),
                         today == 0 ? "not set" : quantity_text(resource, today));
    };
    requests += line(request.advised, request.today);
    limits += line(request.limit, request.today_limit);
  }
  return fmt::format("  resources:\n    requests:\n{}{}{}", requests, limits.empty() ? "" : "    limits:\n",
                     limits);
}

/// Kustomize puts the containers that a patch names before the others, so this names them all, in their
/// order.
std::string pod_spec_lines(const WorkloadAdvice& workload,
                           const std::map<std::string, std::string>& changes) {
  std::string text;
  for (const bool main : {false, true}) {
    std::string list;
    bool is_changed = false;
    for (const Container& container :
         workload.made_from != nullptr ? workload.made_from->containers : workload.today.containers) {
      if ((container.role == Container::Role::main) != main) continue;
      const auto change = changes.find(container.name);
      is_changed |= change != changes.end();
      list +=
          fmt::format("- name: \"{}\"\n{}", container.name, change == changes.end() ? "" : change->second);
    }
    if (is_changed) text += (main ? "containers:\n" : "initContainers:\n") + list;
  }
  return text;
}

std::string nested_under(std::string_view key, std::string_view lines) {
  std::string text = fmt::format("{}:\n", key);
  for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos; lines.remove_prefix(end + 1))
    text += fmt::format("  {}\n", lines.substr(0, end));
  return text;
}

std::string patch_text(const Target& target, const std::string& pod_spec) {
  std::string spec = nested_under("spec", nested_under("template", nested_under("spec", pod_spec)));
  if (target.kind == "CronJob") spec = nested_under("spec", nested_under("jobTemplate", spec));
  return fmt::format("apiVersion: {}/v1\nkind: {}\nmetadata:\n  name: \"{}\"\n  namespace: \"{}\"\n{}",
                     target.group(), target.kind, target.name, target.space, spec);
}

}  // namespace

Patches patches_for(const SizingAdvice& advice, const Snapshot& snapshot) {
  Patches patches;
  const auto list_in = [&](const std::string& file, const std::string& entry) {
    patches.files.try_emplace(file, component_head).first->second += entry;
  };
  for (const WorkloadAdvice& workload : advice.workloads) {
    const Pod& pod = snapshot.pods[workload.pods.front()];
    const std::optional<Target> target = target_of(workload, pod);
    std::map<std::string, std::string> changes;
    for (const ContainerAdvice& container : workload.containers) {
      if (!container.changes()) continue;
      const std::string objection =
          target ? objection_to(container, workload) : "no patch is written for its kind";
      if (objection.empty()) {
        changes[container.name] = container_lines(container);
      } else {
        patches.left_out.push_back({workload.name, container.name, objection});
      }
    }
    if (!target || changes.empty()) continue;
    ++patches.workloads;
    patches.files[target->space + "/" + target->file()] =
        patch_text(*target, pod_spec_lines(workload, changes));
    list_in("kustomization.yaml", target->entry(false));
    list_in(target->space + "/kustomization.yaml", target->entry(true));
  }
  return patches;
}

}  // namespace stowage
