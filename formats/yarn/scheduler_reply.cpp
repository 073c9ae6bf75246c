#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/yarn/replies.hpp"
#include "formats/yarn/resources.hpp"

namespace stowage {
namespace {

void add_use(QueueUse use, const JsonField& amounts, std::vector<QueueUse>& uses) {
  use.used = yarn_resources(amounts);
  if (std::ranges::any_of(use.used, [](const auto& entry) { return entry.second < 0; }))
    amounts.fail_key("is negative");
  if (!use.used.empty()) uses.push_back(std::move(use));
}

void add_leaf(const JsonField& queue, const std::string& path, std::vector<QueueUse>& uses) {
  const auto resources = optional_under(queue, "resources");
  // Releases without partitions give only the sum.
  if (!resources) return add_use({path}, required_under(queue, "resourcesUsed"), uses);
  for (const JsonField& usage : each_under(*resources, "resourceUsagesByPartition")) {
    const auto partition = optional_under(usage, "partitionName");
    add_use({path, partition ? std::string(trimmed(partition->text())) : ""}, required_under(usage, "used"),
            uses);
  }
}

std::vector<JsonField> children_of(const JsonField& queue) {
  const auto list = optional_under(queue, "queues");
  return list ? each_under(*list, "queue") : std::vector<JsonField>{};
}

void add_under(const JsonField& parent, const std::string& parent_path, std::vector<QueueUse>& uses) {
  for (const JsonField& queue : children_of(parent)) {
    // Some releases give the whole path as the name.
    const std::string_view name = trimmed(required_under(queue, "queueName").text());
    const std::string path = fmt::format("{}.{}", parent_path, name.substr(name.rfind('.') + 1));
    if (children_of(queue).empty()) add_leaf(queue, path, uses);
    add_under(queue, path, uses);
  }
}

}  // namespace

std::vector<QueueUse> leaf_queue_use(const YarnDocument& reply) {
  const JsonField root = required_under(reply.root(), "schedulerInfo");
  if (const auto type = optional_under(root, "type"); type && type->text() != "capacityScheduler")
    type->fail("is not the CapacityScheduler, which is the only one supported");
  if (children_of(root).empty()) root.fail_key("lists no queue");
  std::vector<QueueUse> uses;
  add_under(root, "root", uses);
  return uses;
}

}  // namespace stowage
