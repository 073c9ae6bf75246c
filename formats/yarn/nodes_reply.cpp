#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/sorted_set.hpp"
#include "base/text.hpp"
#include "cluster/input_error.hpp"
#include "formats/document/binding.hpp"
#include "formats/yarn/replies.hpp"
#include "formats/yarn/resources.hpp"

namespace stowage {
namespace {

/// Those from `decommissioned` on have left the cluster.
enum class State { fresh, running, decommissioning, unhealthy, lost, decommissioned, shutdown, rebooted };
constexpr auto state_names = std::to_array<std::string_view>(
    {"NEW", "RUNNING", "DECOMMISSIONING", "UNHEALTHY", "LOST", "DECOMMISSIONED", "SHUTDOWN", "REBOOTED"});

std::string text_under(const JsonField& parent, std::string_view key) {
  const auto found = optional_under(parent, key);
  return found ? std::string(trimmed(found->text())) : "";
}

/// Hadoop 2 has only the plain numbers.
Resources resources_of(const JsonField& node, std::string_view key, std::string_view memory,
                       std::string_view cores) {
  if (const auto resources = optional_under(node, key)) return yarn_resources(*resources);
  return {{"cpu", yarn_amount(required_under(node, cores), "", "cpu")},
          {"memory", yarn_amount(required_under(node, memory), "Mi", "memory")}};
}

Resources total_of(const JsonField& node, const Resources& used) {
  if (const auto total = optional_under(node, "totalResource")) return yarn_resources(*total);
  Resources total = resources_of(node, "availableResource", "availMemoryMB", "availableVirtualCores");
  for (const auto& [resource, amount] : used) total[resource] += amount;
  return total;
}

Resources checked(Resources resources, const JsonField& node, std::string_view what) {
  for (const auto& [resource, amount] : resources) {
    if (amount >= 0 && amount <= max_amount) continue;
    node.fail_key(
        fmt::format("has a {} of {:.80} that is {}", what, resource, amount < 0 ? "negative" : "too large"));
  }
  std::erase_if(resources, [](const auto& entry) { return entry.second == 0; });
  return resources;
}

Labels labels_of(const JsonField& node) {
  Labels labels;
  for (const JsonField& field : each_under(node, "nodeLabels")) {
    const std::string_view label = trimmed(field.text());
    if (label.empty()) continue;
    if (!labels.empty()) field.fail("is a second label, but a node is in one partition");
    labels.emplace(partition_label, label);
  }
  return labels;
}

void add_node(const JsonField& field, Snapshot& snapshot) {
  State state{};
  bind::choice(state, state_names).read(required_under(field, "state"));
  if (state >= State::decommissioned) return;
  Node node{.zone = text_under(field, "rack"),
            .labels = labels_of(field),
            .ready = state < State::unhealthy,
            .cordoned = state == State::decommissioning};
  bind::name(node.name).read(required_under(field, "id"));
  if (std::string host = text_under(field, "nodeHostName"); !host.empty())
    node.addresses.push_back(std::move(host));
  Resources used =
      checked(resources_of(field, "usedResource", "usedMemoryMB", "usedVirtualCores"), field, "use");
  node.allocatable = checked(total_of(field, used), field, "total");
  if (!used.empty())
    snapshot.pods.push_back({.name = "containers on " + node.name, .node = node.name, .requests = used});
  snapshot.nodes.push_back(std::move(node));
}

}  // namespace

Snapshot snapshot_from_nodes(const YarnDocument& reply) {
  Snapshot snapshot{.source = Snapshot::Source::yarn};
  for (const JsonField& node : each_under(reply.root(), "node")) add_node(node, snapshot);
  if (snapshot.nodes.empty()) throw InputError({reply.file}, "lists no node that is in the cluster");
  std::ranges::sort(snapshot.nodes, {}, &Node::name);
  std::ranges::sort(snapshot.pods, {}, &Pod::name);
  const auto twice = std::ranges::adjacent_find(snapshot.nodes, {}, &Node::name);
  if (twice != snapshot.nodes.end()) throw InputError({reply.file, "", "id"}, twice->name, "is given twice");
  return snapshot;
}

std::vector<std::string> non_exclusive_labels(const YarnDocument& reply) {
  std::vector<std::string> labels;
  for (const JsonField& label : each_under(reply.root(), "nodeLabelInfo")) {
    bool exclusive = true;
    if (const auto given = optional_under(label, "exclusivity")) bind::flag(exclusive).read(*given);
    if (!exclusive) bind::name(labels.emplace_back()).read(required_under(label, "name"));
  }
  make_sorted_set(labels);
  return labels;
}

}  // namespace stowage
