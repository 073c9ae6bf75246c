#include "formats/kubernetes/node_pools.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "formats/kubernetes/node_object.hpp"
#include "formats/kubernetes/times.hpp"

namespace stowage {
namespace {

constexpr std::string_view capacity_type_label = "karpenter.sh/capacity-type";

/// Karpenter takes each of the first for the second.
constexpr auto older_label_names = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"beta.kubernetes.io/arch", "kubernetes.io/arch"},
     {"beta.kubernetes.io/os", "kubernetes.io/os"},
     {"beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"},
     {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
     {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"}});

/// Other projects have a NodePool too.
bool is_karpenters_pool(Field object) {
  const auto word = [&](std::string_view key) { return scalar_in(object.peek(key)); };
  if (!word("kind").empty() && folded(word("kind")) != "nodepool") return false;
  const Field spec = object.peek("spec").peek("template").peek("spec");
  if (!word("apiVersion").empty() && !word("apiVersion").starts_with("karpenter.sh/")) return false;
  if (!word("kind").empty() && !word("apiVersion").empty()) return true;
  return spec.peek("nodeClassRef") || spec.peek("requirements");
}

Requirement read_pool_requirement(Field field) {
  // Karpenter's own two follow those of the enumeration.
  constexpr auto names =
      std::to_array<std::string_view>({"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"});
  const std::string_view name = field["operator"].required_text();
  const auto position = std::ranges::find(names, name) - names.begin();
  if (position == std::ssize(names)) field["operator"].refuse("is not known; " + suggest(name, names));
  const bool is_inclusive = position > static_cast<int>(Requirement::Operator::less);
  Requirement requirement{.key = std::string(field["key"].required_text()),
                          .op = static_cast<Requirement::Operator>(position - (is_inclusive ? 2 : 0)),
                          .values = field["values"].texts()};
  make_sorted_set(requirement.values);
  for (const auto& [older, newer] : older_label_names) {
    if (requirement.key == older) requirement.key = newer;
  }
  if (requirement.op >= Requirement::Operator::greater) {
    const std::vector<Field> values = field["values"].items();
    if (values.size() != 1) field["values"].refuse(fmt::format("should be one number, for {}", name));
    const std::int64_t step = !is_inclusive ? 0 : name == "Gte" ? -1 : 1;
    requirement.values = {std::to_string(values[0].wide_integer(0, 0, max_amount) + step)};
  }
  return requirement;
}

std::string why_closed(Field object) {
  if (object["metadata"]["deletionTimestamp"]) return "it is being deleted";
  if (object["spec"]["replicas"]) return "it has fixed replicas";
  const auto ready = find_condition(object["status"], "Ready");
  return ready && !is_true(*ready) ? "it is not Ready" : "";
}

bool consolidates(Field disruption) {
  const auto forbids_it = [](Field budget) {
    const std::vector<std::string> reasons = budget["reasons"].texts();
    return (budget["nodes"].text() == "0" || budget["nodes"].text() == "0%") && !budget["schedule"] &&
           (reasons.empty() || std::ranges::count(reasons, "Underutilized") > 0);
  };
  return disruption["consolidateAfter"].text() != "Never" &&
         disruption["consolidationPolicy"].text() != "WhenEmpty" &&
         std::ranges::none_of(disruption["budgets"].items(), forbids_it);
}

NodePool read_node_pool(Field object) {
  const Field model = object["spec"]["template"];
  if (!model["spec"]) model["spec"].refuse("is missing");
  NodePool pool{.labels = model["metadata"]["labels"].labels(),
                .closed = why_closed(object),
                .consolidates = consolidates(object["spec"]["disruption"])};
  std::vector<Requirement>& requirements = pool.requirements.requirements;
  for (const Field each : model["spec"]["requirements"].items())
    requirements.push_back(read_pool_requirement(each));
  if (const auto given = pool.labels.find(capacity_type_label); given != pool.labels.end()) {
    requirements.push_back({given->first, Requirement::Operator::in, {given->second}});
  } else if (std::ranges::count(requirements, capacity_type_label, &Requirement::key) == 0) {
    // Karpenter's manual gives on-demand as the default, though it may launch spot. On-demand suits both.
    requirements.push_back({std::string(capacity_type_label), Requirement::Operator::not_in, {"spot"}});
  }
  make_sorted_set(requirements);
  // A limit of 0 is how a pool is shut, so zeros stay.
  for (const Field limit : object["spec"]["limits"].members()) {
    if (limit)
      pool.limits.emplace(limit.key(),
                          limit.quantity().amount(limit.key(), Rounding::kubernetes).value_or(max_amount));
  }
  for (const Field taint : model["spec"]["taints"].items()) {
    pool.taints.push_back({std::string(taint["key"].required_text()), std::string(taint["value"].text()),
                           read_taint_effect(taint["effect"])});
  }
  make_sorted_set(pool.taints);
  return pool;
}

}  // namespace

bool NodePools::add(Field object, std::vector<std::string>& warnings) {
  if (!is_karpenters_pool(object)) return false;
  std::string name;
  std::pair<Timestamp, std::uint64_t> age;
  NodePool pool;
  try {
    name = object["metadata"]["name"].required_text();
    object.name_object("NodePool " + name);
    age = age_of(object["metadata"]);
    pool = read_node_pool(object);
  } catch (const InputError& error) {
    warnings.push_back(
        fmt::format("{}. So {}.", error.what(),
                    name.empty() ? "that NodePool is left out" : "no node is added to that pool"));
    if (name.empty()) return true;
    pool.closed = "it cannot be read";
  }
  pool.name = name;
  auto& [known_age, known] = newest_.try_emplace(name, age, pool).first->second;
  if (known_age < age) {
    known_age = age;
    known = std::move(pool);
  } else if (known_age == age && known != pool) {
    known = {.name = name, .closed = "the snapshot has two copies of it that differ"};
    warnings.push_back(fmt::format(
        "NodePool {} has two copies that differ, so no node is added to that pool. Keep one.", name));
  }
  return true;
}

std::vector<NodePool> NodePools::sorted() const {
  std::vector<NodePool> pools;
  pools.reserve(newest_.size());
  for (const auto& [name, copy] : newest_) pools.push_back(copy.second);
  return pools;
}

}  // namespace stowage
