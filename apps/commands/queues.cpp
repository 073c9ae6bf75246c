#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "apps/options/inputs.hpp"
#include "apps/text/console.hpp"
#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"
#include "scheduler/queue_standings.hpp"

namespace stowage {
namespace {

Json partition_json(const PartitionStanding& partition) {
  return Json::object({{"partition", Json::null_if_empty(partition.label)},
                       {"exclusive", partition.exclusive},
                       {"nodes", partition.nodes},
                       {"waiting", partition.waiting},
                       {"queues", Json::list(partition.queues, [](const QueueStanding& queue) {
                          return Json::object({{"queue", queue.queue},
                                               {"accessible", queue.accessible},
                                               {"stopped", queue.stopped},
                                               {"guarantee_share", queue.guarantee_share},
                                               {"maximum_share", queue.maximum_share},
                                               {"guarantee", Json(queue.guarantee)},
                                               {"maximum", Json(queue.maximum)},
                                               {"used", Json(queue.used)},
                                               {"over_guarantee", Json(queue.over_guarantee)},
                                               {"borrowed", Json(queue.borrowed)}});
                        })}});
}

bool is_nothing(const Resources& amounts) {
  return std::ranges::all_of(amounts, [](const auto& each) { return each.second == 0; });
}

/// "8/32/1", in the order of `shown`.
std::string amounts_text(const Resources& amounts, const std::vector<std::string>& shown) {
  if (is_nothing(amounts)) return "-";
  std::vector<std::string> parts;
  parts.reserve(shown.size());
  for (const std::string& resource : shown)
    parts.push_back(fmt::format(
        "{:.6g}",
        std::round(in_natural_units(resource, static_cast<double>(amount_of(amounts, resource))) * 10) / 10));
  return fmt::to_string(fmt::join(parts, "/"));
}

/// Cpu and memory, GPUs where there are any, and whatever else is in use.
std::vector<std::string> resources_to_show(const QueueStanding& root) {
  std::vector<std::string> shown;
  for (const auto& [resource, amount] : root.guarantee) {
    const bool always =
        kind_of(resource) != ResourceKind::storage && kind_of(resource) != ResourceKind::other;
    if ((always && amount > 0) || root.used.at(resource) + root.borrowed.at(resource) > 0)
      shown.push_back(resource);
  }
  std::ranges::stable_sort(shown, {}, [](const std::string& resource) { return kind_of(resource); });
  return shown;
}

void add_partition(Page& page, const PartitionStanding& partition) {
  const std::vector<std::string> shown = resources_to_show(partition.queues.front());
  std::vector<std::string> units;
  units.reserve(shown.size());
  for (const std::string& resource : shown)
    units.push_back(counted_in_bytes(resource) ? resource + " GiB" : resource);
  std::string title = partition.label.empty()
                          ? "The default partition"
                          : fmt::format("Partition {}, {}", partition.label,
                                        partition.exclusive ? "exclusive" : "non-exclusive");
  title += ": " + counted(partition.nodes, "node");
  if (partition.waiting > 0) title += fmt::format(", with {} waiting", counted(partition.waiting, "pod"));
  page.section(shown.empty() ? title + "."
                             : fmt::format("{}. Amounts are {}.", title, fmt::join(units, "/")));

  Rows rows = {{"queue", "guarantee", "", "maximum", "", "used", "over guarantee", "borrowed"}};
  for (const QueueStanding& queue : partition.queues) {
    if (!queue.accessible && is_nothing(queue.used) && is_nothing(queue.borrowed)) continue;
    const std::string name =
        std::string(2 * queue.depth, ' ') + queue.queue.substr(queue.queue.rfind('.') + 1);
    rows.push_back({name + (queue.stopped ? " (stopped)" : ""), percent(queue.guarantee_share),
                    amounts_text(queue.guarantee, shown),
                    queue.accessible ? percent(queue.maximum_share) : "no access",
                    amounts_text(queue.maximum, shown), amounts_text(queue.used, shown),
                    amounts_text(queue.over_guarantee, shown), amounts_text(queue.borrowed, shown)});
  }
  page.table("lrrrrrrr", std::move(rows));
}

Exit run_queues(const Arguments& arguments) {
  const Inputs inputs = load_inputs(arguments);
  const Settings settings = inputs.settings();
  const QueueReport report = queue_standings(inputs.snapshot, settings);
  for (const std::string& warning : report.warnings) print_warning(warning);
  if (settings.queues.empty())
    print_warning(
        "no queues are set; give --config with a queues section, or --queues with YARN's configuration");
  if (arguments.has("--json")) {
    print_result(Json::list(report.partitions, partition_json).text());
    return Exit::done;
  }
  Page page;
  for (const PartitionStanding& partition : report.partitions) add_partition(page, partition);
  page.section(
      "A queue's use includes that of the queues under it. Borrowed room is what unlabelled work holds of a "
      "non-exclusive partition, and is not part of the use.");
  print_result(page.text());
  return Exit::done;
}

}  // namespace

Command queues_command() {
  return {.name = "queues",
          .summary = "Show each queue's guarantee, maximum, use and borrowing, by partition",
          .options = with_input_options({json_option}),
          .run = run_queues};
}

}  // namespace stowage
