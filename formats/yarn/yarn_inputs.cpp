#include "formats/yarn/yarn_inputs.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "formats/kubernetes/examples.hpp"
#include "formats/yarn/queue_properties.hpp"
#include "formats/yarn/replies.hpp"

namespace stowage {
namespace {

/// The longest start of `path` that is a configured queue.
std::string configured_part(const std::string& path, const std::vector<Queue>& top) {
  std::string known = "root";
  for (const std::vector<Queue>* level = &top; known.size() < path.size();) {
    const std::size_t from = known.size() + 1;
    const auto found =
        std::ranges::find(*level, path.substr(from, path.find('.', from) - from), &Queue::name);
    if (found == level->end()) break;
    known += "." + found->name;
    level = &found->queues;
  }
  return known;
}

/// Sorted. A queue that YARN created by itself is in no configuration, so its use goes to its parent.
std::vector<QueueUse> use_by_configured_queue(const std::vector<QueueUse>& uses, LoadedSnapshot& loaded) {
  std::map<std::pair<std::string, std::string>, Resources> sums;
  std::vector<std::string> unknown;
  for (const QueueUse& use : uses) {
    const std::string queue = loaded.queues ? configured_part(use.queue, *loaded.queues) : use.queue;
    if (queue != use.queue) unknown.push_back(use.queue);
    if (queue == "root") continue;
    for (const auto& [resource, amount] : use.used) {
      Amount& sum = sums[{queue, use.partition}][resource];
      sum = std::min(sum + amount, max_amount);
    }
  }
  if (!unknown.empty()) {
    loaded.warnings.push_back(fmt::format(
        "The queue configuration lacks {}, whose use counts towards the nearest queue above that it has.",
        examples(unknown)));
  }
  std::vector<QueueUse> result;
  result.reserve(sums.size());
  for (const auto& [key, used] : sums) result.push_back({key.first, key.second, used});
  return result;
}

}  // namespace

bool YarnInputs::add(const YarnDocument& document) {
  if (document.kind == YarnDocument::Kind::nodes) {
    // A file that is refused may turn out to be a stray, so it must not have claimed the role.
    snapshot_ = snapshot_from_nodes(document);
    claim(Role::nodes, document.file);
  } else if (document.kind == YarnDocument::Kind::node_labels) {
    claim(Role::node_labels, document.file);
    non_exclusive_ = non_exclusive_labels(document);
  } else if (document.kind == YarnDocument::Kind::scheduler) {
    claim(Role::scheduler, document.file);
    uses_ = leaf_queue_use(document);
  } else {
    YarnProperties properties(document);
    if (!describes_queues(properties)) return false;
    claim(properties.live() ? Role::live_queues : Role::queue_file, document.file);
    if (properties.live() || !properties_) properties_ = std::move(properties);
  }
  return true;
}

const std::string* YarnInputs::nodes_file() const {
  const auto found = files_.find(Role::nodes);
  return found == files_.end() ? nullptr : &found->second;
}

void YarnInputs::complete(LoadedSnapshot& loaded) const {
  add_queues(loaded);
  if (nodes_file() == nullptr) {
    for (const Role role : {Role::node_labels, Role::scheduler}) {
      if (files_.contains(role))
        loaded.warnings.push_back(
            fmt::format("Skipped {}: it applies only to YARN's nodes.", files_.at(role)));
    }
    return;
  }
  loaded.partitions = {.node_label = std::string(partition_label), .non_exclusive = non_exclusive_};
  loaded.snapshot.queue_use = use_by_configured_queue(uses_, loaded);
  if (!loaded.snapshot.pods.empty() && !files_.contains(Role::scheduler)) {
    loaded.warnings.emplace_back(
        "Nodes are in use, but no input says by which queues, so every queue counts as empty. Add the reply "
        "of "
        "/ws/v1/cluster/scheduler.");
  }
}

void YarnInputs::claim(Role role, const std::string& file) {
  constexpr auto names = std::to_array<std::string_view>(
      {"list of nodes", "list of node labels", "scheduler reply", "scheduler-conf reply", "file of queues"});
  const auto [first, added] = files_.emplace(role, file);
  if (added) return;
  throw InputError({file}, fmt::format("is a second {} from YARN, after {}; give only one",
                                       names.at(static_cast<std::size_t>(role)), first->second));
}

void YarnInputs::add_queues(LoadedSnapshot& loaded) const {
  if (!properties_) return;
  if (files_.contains(Role::live_queues) && files_.contains(Role::queue_file)) {
    loaded.warnings.push_back(
        fmt::format("Skipped {}: the queues come from the ResourceManager's own reply, {}.",
                    files_.at(Role::queue_file), files_.at(Role::live_queues)));
  }
  loaded.queues = queues_from(*properties_, loaded.warnings);
}

}  // namespace stowage
