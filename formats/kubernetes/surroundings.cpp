#include "formats/kubernetes/surroundings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cluster/deployment.hpp"
#include "formats/kubernetes/selectors.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

constexpr std::string_view autoscaler_kind = "HorizontalPodAutoscaler";
constexpr auto surrounding_kinds =
    std::to_array<std::string_view>({"Deployment", "Service", "ResourceQuota", autoscaler_kind, "ReplicaSet",
                                     "ReplicationController", "DaemonSet"});

/// One of the kinds above, or empty. The items of a raw list state none, and a custom resource may borrow a
/// name, as Knative's Service does.
std::string_view built_in_kind(Field object) {
  if (scalar_in(object.peek("apiVersion")).find('.') != std::string_view::npos) return "";
  if (const std::string stated = folded(scalar_in(object.peek("kind"))); !stated.empty()) {
    const auto* known = std::ranges::find(surrounding_kinds, stated, folded);
    return known == surrounding_kinds.end() ? "" : *known;
  }
  if (!object.peek("metadata").is_object()) return "";
  const Field spec = object.peek("spec");
  if (spec.peek("template") && spec.peek("strategy")) return "Deployment";
  if (spec.peek("clusterIP") || spec.peek("ports")) return "Service";
  if (spec.peek("scaleTargetRef")) return autoscaler_kind;
  return spec.peek("hard") ? "ResourceQuota" : "";
}

bool is_rolling_out(Field object) {
  const Field status = object["status"];
  const Field observed = status["observedGeneration"];
  if (!observed) return false;
  return observed.wide_integer(0, 0, INT64_MAX) <
             object["metadata"]["generation"].wide_integer(0, 0, INT64_MAX) ||
         status["updatedReplicas"].integer(0) < status["replicas"].integer(0);
}

bool allows_no_surge(Field surge) {
  std::string_view text = surge.text("25%");
  if (text.ends_with('%')) text.remove_suffix(1);
  const auto number = parse_number<int>(text);
  if (!number || *number < 0) surge.refuse("is neither a count nor a percentage");
  return *number == 0;
}

std::string objection_of_deployment(Field object) {
  const Field spec = object["spec"];
  if (!spec) spec.refuse("is missing");
  if (const std::string_view type = spec["strategy"]["type"].text("RollingUpdate"); type != "RollingUpdate")
    return fmt::format("its Deployment's strategy is {:.40}", type);
  if (allows_no_surge(spec["strategy"]["rollingUpdate"]["maxSurge"])) return "its Deployment has maxSurge 0";
  if (object["metadata"]["deletionTimestamp"]) return "its Deployment is being deleted";
  Unsupported unsupported;
  const Selector selector = read_label_selector(spec["selector"], unsupported).value_or(Selector{});
  if (!unsupported.empty()) return "its Deployment's selector is not understood";
  if (std::ranges::count(selector.requirements, template_hash_label, &Requirement::key) > 0)
    return "its Deployment selects on pod-template-hash";
  return is_rolling_out(object) ? "its Deployment is in a rollout" : "";
}

std::pair<std::string, int> read_autoscaler(Field spec) {
  const Field target = spec["scaleTargetRef"];
  if (!spec["maxReplicas"]) spec["maxReplicas"].refuse("is missing");
  return {fmt::format("{}/{}", target["kind"].required_text(), target["name"].required_text()),
          spec["maxReplicas"].integer(0)};
}

/// None for a Deployment's own ReplicaSet, which wants the hash.
std::optional<Selector> read_adopter(std::string_view kind, Field selector) {
  if (!selector || selector["matchLabels"][template_hash_label]) return std::nullopt;
  if (kind == "ReplicationController") return Selector::equal_to(selector.labels());
  Unsupported matches_more;
  return read_label_selector(selector, matches_more);
}

void read_into(Surroundings& all, std::string_view kind, Field object) {
  const Field metadata = object["metadata"];
  const auto keep = [&]<typename Value>(Surroundings::Table<Value>& table, std::string_view name,
                                        Value value) {
    const Surroundings::Newest<Value> copy{age_of(metadata), std::move(value)};
    auto& known = table[namespace_of(metadata)].try_emplace(std::string(name), copy).first->second;
    if (known < copy) known = copy;
  };
  const std::string_view name = metadata["name"].text();
  if (kind == "Deployment") return keep(all.deployments, name, objection_of_deployment(object));
  if (kind == "Service") return keep(all.services, name, object["spec"]["selector"].labels());
  if (kind == "ResourceQuota") return keep(all.quotas, name, read_quota(object));
  if (kind == autoscaler_kind) return keep(all.autoscalers, name, read_autoscaler(object["spec"]));
  if (auto selector = read_adopter(kind, object["spec"]["selector"]))
    keep(all.adopters, fmt::format("{} {}", kind, name), std::move(*selector));
}

}  // namespace

bool Surroundings::add(Field object, std::vector<std::string>& warnings) {
  const std::string_view kind = built_in_kind(object);
  if (kind.empty()) return false;
  const std::string_view name = scalar_in(object.peek("metadata").peek("name"));
  std::string space(scalar_in(object.peek("metadata").peek("namespace")));
  if (space.empty()) space = "default";
  object.name_object(fmt::format("{} {}/{}", kind, space, name));
  try {
    read_into(*this, kind, object);
  } catch (const InputError& error) {
    const bool scales = kind == autoscaler_kind;
    warnings.push_back(fmt::format(
        "{}. So {}.", error.what(),
        scales ? "no room is kept for its growth" : "the pods of its namespace do not start first"));
    if (scales) return true;
    const std::string culprit = fmt::format("{} {}", kind, name);
    std::string& first = unreadable.try_emplace(space, culprit).first->second;
    first = std::min(first, culprit);
  }
  return true;
}

}  // namespace stowage
