#include "formats/kubernetes/sizing_objects.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/kubernetes/pod_object.hpp"
#include "formats/kubernetes/requests.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

Resources cpu_and_memory_in(Field quantities) {
  Resources amounts = read_resources(quantities);
  std::erase_if(amounts, [](const auto& each) { return each.first != "cpu" && each.first != "memory"; });
  return amounts;
}

Container read_container(Field container, Container::Role role) {
  const Field resources = container["resources"];
  Container result{std::string(container["name"].text()), role, cpu_and_memory_in(resources["requests"]),
                   cpu_and_memory_in(resources["limits"])};
  for (const auto& [resource, limit] : result.limits) {
    if (!resources["requests"][resource]) result.requests.emplace(resource, limit);
  }
  return result;
}

std::vector<Container> read_containers(Field pod_spec) {
  std::vector<Container> containers;
  for (const Field each : pod_spec["initContainers"].items())
    containers.push_back(
        read_container(each, is_sidecar(each) ? Container::Role::sidecar : Container::Role::init));
  for (const Field each : pod_spec["containers"].items())
    containers.push_back(read_container(each, Container::Role::main));
  return containers;
}

void add_oom_kills(Field status, const std::string& pod_name, PodContainers& pod) {
  const auto container = std::ranges::find(pod.sizes.containers, status["name"].text(), &Container::name);
  if (container == pod.sizes.containers.end()) return;
  for (const Field end : {status["lastState"]["terminated"], status["state"]["terminated"]}) {
    if (end["reason"].text() != "OOMKilled") continue;
    // A kill with no time may be recent.
    const UsageSample kill{end["finishedAt"].time().value_or(0),
                           static_cast<double>(amount_of(container->limits, "memory"))};
    pod.oom_kills.push_back({container->name, {{Subject::Kind::pod, pod_name}, "memory", {kill}}});
  }
}

std::vector<UtilizationTarget> read_utilization_targets(Field object) {
  const std::string name(object["metadata"]["name"].text());
  const Field spec = object["spec"];
  std::vector<UtilizationTarget> targets;
  const std::vector<Field> metrics = spec["metrics"].items();
  for (const Field metric : metrics) {
    for (const Field of : {metric["resource"], metric["containerResource"]}) {
      const int percent =
          of["target"]["averageUtilization"].integer(of["targetAverageUtilization"].integer(0));
      if (percent > 0)
        targets.push_back(
            {name, std::string(of["name"].text()), std::string(of["container"].text()), percent});
    }
  }
  if (!metrics.empty()) return targets;
  // Under autoscaling/v1, all but the cpu target is packed into this annotation.
  const bool hides_some =
      static_cast<bool>(object["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/metrics"]);
  constexpr int default_percent = 80;
  targets.push_back(
      {name, "cpu", "", spec["targetCPUUtilizationPercentage"].integer(hides_some ? 0 : default_percent)});
  if (hides_some) targets.push_back({name, "memory"});
  return targets;
}

std::vector<SizeRange> read_size_ranges(Field object) {
  std::vector<SizeRange> ranges;
  for (const Field entry : object["spec"]["limits"].items()) {
    const std::string type = folded(entry["type"].required_text());
    if (type == "persistentvolumeclaim" || type.find("image") != std::string::npos) continue;
    if (type != "container" && type != "pod") entry["type"].refuse("is neither Container nor Pod");
    SizeRange& range = ranges.emplace_back();
    range = {std::string(object["metadata"]["name"].text()), type == "pod", cpu_and_memory_in(entry["min"]),
             cpu_and_memory_in(entry["max"])};
    for (const Field ratio : entry["maxLimitRequestRatio"].members()) {
      const Amount thousandths = ratio.quantity().amount("cpu", Rounding::kubernetes).value_or(max_amount);
      if (thousandths < 1000) ratio.refuse("is under 1");
      range.most_ratio.emplace(ratio.key(), static_cast<double>(thousandths) / 1000);
    }
  }
  return ranges;
}

}  // namespace

PodContainers read_pod_containers(Field object, const std::string& name) {
  const Field spec = object["spec"];
  const Field annotations = object["metadata"]["annotations"];
  PodContainers pod{{.overhead = cpu_and_memory_in(spec["overhead"]),
                     .has_own_resources = spec["resources"]["requests"] || spec["resources"]["limits"],
                     .resizing = is_resizing(object["status"]),
                     .sized_by_vpa = static_cast<bool>(annotations["vpaUpdates"]),
                     .met_limit_range = static_cast<bool>(annotations["kubernetes.io/limit-ranger"])}};
  pod.sizes.containers = read_containers(spec);
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
    for (const Field status : object["status"][list].items()) add_oom_kills(status, name, pod);
  }
  return pod;
}

bool SizingObjects::is_newest(const std::string& object, Age age) {
  Age& newest = ages_.try_emplace(object, age).first->second;
  newest = std::max(newest, age);
  return newest == age;
}

void SizingObjects::add_pod(const std::string& name, Age age, PodContainers pod) {
  if (is_newest(name, age)) facts_.pods[name] = std::move(pod.sizes);
  std::ranges::move(pod.oom_kills, std::back_inserter(facts_.oom_kills));
}

bool SizingObjects::add(Field object) {
  const Field spec = object.peek("spec");
  const Field pod =
      (spec.peek("jobTemplate") ? spec["jobTemplate"].peek("spec") : spec).peek("template").peek("spec");
  // The items of a raw list state no kind.
  std::string_view kind = scalar_in(object.peek("kind"));
  if (kind.empty() && spec.peek("limits").is_list()) kind = "LimitRange";
  if (kind.empty() && spec.peek("scaleTargetRef")) kind = "HorizontalPodAutoscaler";
  const bool is_range = folded(kind) == "limitrange";
  const bool scales = folded(kind) == "horizontalpodautoscaler";
  if (!is_range && !scales &&
      !among(kind, {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob"}))
    return false;
  const Field metadata = object["metadata"];
  const std::string space = namespace_of(metadata);
  const std::string name = fmt::format("{}/{}/{}", space, kind, metadata["name"].text());
  object.name_object(fmt::format("{} {}/{}", kind, space, metadata["name"].text()));
  if (!is_newest(name, age_of(metadata))) return is_range;
  if (is_range) {
    facts_.lists_ranges = true;
    ranges_[name] = {space, read_size_ranges(object)};
  } else if (scales) {
    const Field target = spec["scaleTargetRef"];
    autoscalers_[name] = {
        fmt::format("{}/{}/{}", space, target["kind"].required_text(), target["name"].required_text()),
        read_utilization_targets(object)};
  } else if (pod.peek("containers").is_list()) {
    PodTemplate& made_from = facts_.templates[name] = {read_containers(pod)};
    for (const Field owner : metadata["ownerReferences"].items()) {
      if (owner["controller"].flag())
        made_from.owner = fmt::format("{} {}", owner["kind"].text(), owner["name"].text());
    }
  }
  return is_range;
}

void SizingObjects::note_list(Field list) {
  facts_.lists_ranges |= scalar_in(list.peek("kind")) == "LimitRangeList";
}

SizingFacts SizingObjects::finish(const Surroundings& surroundings) && {
  for (auto& [name, each] : autoscalers_)
    std::ranges::move(each.second, std::back_inserter(facts_.targets[each.first]));
  for (auto& [name, each] : ranges_)
    std::ranges::move(each.second, std::back_inserter(facts_.ranges[each.first]));
  for (const auto& [space, quotas] : surroundings.quotas) {
    for (const auto& [name, quota] : quotas) {
      for (const auto& [key, room] : quota.value.room) {
        const std::string whole = among(key, {"cpu", "memory"}) ? "requests." + key : key;
        Amount& least = facts_.quota_room[space].try_emplace(whole, room).first->second;
        least = std::min(least, room);
      }
    }
  }
  return std::move(facts_);
}

}  // namespace stowage
