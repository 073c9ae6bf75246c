#include "formats/yarn/queue_properties.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "formats/config/queue_tree.hpp"
#include "formats/kubernetes/examples.hpp"
#include "formats/yarn/capacity.hpp"
#include "formats/yarn/unmodelled.hpp"

namespace stowage {
namespace {

using Mode = YarnCapacity::Mode;

/// A queue with what it inherits.
struct Resolved {
  std::string path;
  std::vector<std::string> labels;
  std::string default_label;
  bool stopped = false;
  std::size_t depth = 0;
};

/// The default partition is "".
std::string key_of(const std::string& path, const std::string& label, std::string_view setting) {
  return label.empty() ? fmt::format("{}.{}", path, setting)
                       : fmt::format("{}.accessible-node-labels.{}.{}", path, label, setting);
}

class TreeReader {
 public:
  explicit TreeReader(const YarnProperties& properties) : properties_(properties) {}

  std::vector<Queue> top_queues() {
    return children({"root", {"*"}, default_label("root").value_or(""), stopped("root")});
  }

  /// The keys of capacities in partitions that their queues cannot access.
  const std::vector<std::string>& unusable() const { return unusable_; }

 private:
  std::vector<Queue> children(const Resolved& parent) {
    std::vector<Queue> queues;
    // One level too many is read, for the check of the tree to report.
    if (parent.depth > max_queue_depth) return queues;
    std::set<std::string> labels{""};
    std::vector<Resolved> resolved;
    for (const std::string& name : comma_separated(properties_.text(parent.path + ".queues"))) {
      Queue& queue = queues.emplace_back(Queue{name});
      resolved.push_back(read_queue(parent, queue));
      labels.merge(partitions_of(resolved.back()));
    }
    for (const std::string& label : labels) share_out(label, resolved, queues);
    return queues;
  }

  Resolved read_queue(const Resolved& parent, Queue& queue) {
    Resolved own{parent.path + "." + queue.name, parent.labels, "", parent.stopped, parent.depth + 1};
    if (const auto labels = properties_.value(own.path + ".accessible-node-labels")) {
      own.labels = label_list(*labels);
      queue.labels = own.labels;
    }
    // YARN passes a default label down only to a queue that has every label of its parent.
    const bool inherits = std::ranges::all_of(parent.labels, [&own](const std::string& label) {
      return std::ranges::count(own.labels, label) > 0;
    });
    own.default_label = default_label(own.path).value_or(inherits ? parent.default_label : "");
    own.stopped = stopped(own.path) || parent.stopped;
    queue.stopped = own.stopped;
    queue.partitions["*"] = {0.0, 0};
    if (queue.name.find('.') == std::string::npos) queue.queues = children(own);
    if (queue.queues.empty()) queue.default_label = own.default_label;
    return own;
  }

  std::optional<std::string> default_label(const std::string& path) const {
    const std::string key = path + ".default-node-label-expression";
    if (!properties_.value(key)) return std::nullopt;
    std::string label = properties_.text(key);
    if (label.find_first_of("&|, ") != std::string::npos)
      throw InputError(properties_.location(key), label, "is not a single label");
    return label;
  }

  bool stopped(const std::string& path) const {
    const std::string written = properties_.text(path + ".state");
    const std::string state = lower_case(written);
    if (state.empty() || state == "running") return false;
    if (state == "stopped" || state == "draining") return true;
    throw InputError(properties_.location(path + ".state"), written, "is neither RUNNING nor STOPPED");
  }

  /// Those that the queue lists by name, or has a capacity or a maximum in.
  std::set<std::string> partitions_of(const Resolved& queue) const {
    std::set<std::string> labels(queue.labels.begin(), queue.labels.end());
    const std::string start = queue.path + ".accessible-node-labels.";
    for (const auto& [key, value] : properties_.starting_with(start)) {
      if (key.ends_with(".capacity") || key.ends_with(".maximum-capacity"))
        labels.emplace(key.substr(start.size(), key.find('.', start.size()) - start.size()));
    }
    labels.erase("*");
    return labels;
  }

  YarnCapacity capacity_at(const std::string& key) const {
    const std::string text = properties_.text(key);
    return text.empty() ? YarnCapacity{} : parse_yarn_capacity(text, properties_.location(key));
  }

  void read_maximum(const std::string& key, QueueShare& share) const {
    const std::string text = properties_.text(key);
    if (text.empty() || text == "-1" || text == "-1.0") return;
    const YarnCapacity maximum = capacity_at(key);
    if (maximum.mode == Mode::weight)
      throw InputError(properties_.location(key), text, "is a weight, which a maximum cannot be");
    if (maximum.mode == Mode::percentage) share.maximum = maximum.number;
    share.fixed_maximum = maximum.resources;
  }

  /// The siblings' capacities in one partition, with weights turned into fractions.
  std::vector<YarnCapacity> capacities_in(const std::string& label,
                                          const std::vector<Resolved>& siblings) const {
    std::vector<YarnCapacity> capacities;
    std::optional<Mode> mode;
    double sum = 0;
    for (const Resolved& queue : siblings) {
      const std::string key = key_of(queue.path, label, "capacity");
      const YarnCapacity& capacity = capacities.emplace_back(capacity_at(key));
      if (capacity.is_zero()) continue;
      if (mode.value_or(capacity.mode) != capacity.mode) {
        throw InputError(properties_.location(key), properties_.text(key),
                         "mixes with its siblings' capacities, which is not supported; give them all "
                         "percentages, all weights or all amounts");
      }
      mode = capacity.mode;
      sum += capacity.number;
    }
    if (mode == Mode::weight) {
      for (YarnCapacity& capacity : capacities) capacity.number /= sum;
    }
    return capacities;
  }

  void share_out(const std::string& label, const std::vector<Resolved>& siblings,
                 std::vector<Queue>& queues) {
    const std::vector<YarnCapacity> capacities = capacities_in(label, siblings);
    for (std::size_t i = 0; i < queues.size(); ++i) {
      const Resolved& own = siblings[i];
      if (!label.empty() && !grants_label(own.labels, label)) {
        if (!capacities[i].is_zero()) unusable_.push_back(key_of(own.path, label, "capacity"));
      } else if (label.empty() || partitions_of(own).contains(label)) {
        QueueShare& share = label.empty() ? queues[i].share : queues[i].partitions[label];
        share = {.capacity = capacities[i].number, .fixed_capacity = capacities[i].resources};
        read_maximum(key_of(own.path, label, "maximum-capacity"), share);
      }
    }
  }

  const YarnProperties& properties_;
  std::vector<std::string> unusable_;
};

}  // namespace

bool describes_queues(const YarnProperties& properties) { return !properties.starting_with("root.").empty(); }

std::vector<Queue> queues_from(const YarnProperties& properties, std::vector<std::string>& warnings) {
  TreeReader reader(properties);
  std::vector<Queue> queues = reader.top_queues();
  if (queues.empty()) throw InputError(properties.location("root.queues"), "is missing or names no queue");
  if (const std::string problem = queue_tree_problem(queues); !problem.empty())
    throw InputError({properties.file()}, problem);

  const auto warn = [&warnings](const std::string& warning) {
    if (!warning.empty()) warnings.push_back(printable(warning));
  };
  const auto root_labels = properties.value("root.accessible-node-labels");
  if (root_labels && !grants_label(label_list(*root_labels), "*")) {
    warn(fmt::format("{}: root.accessible-node-labels is ignored, as in YARN: the root has every label.",
                     properties.file()));
  }
  if (!reader.unusable().empty()) {
    warn(fmt::format("{}: left out {}: the label is not among the queue's accessible-node-labels.",
                     properties.file(), examples(reader.unusable())));
  }
  warn(unmodelled_warning(properties));
  return queues;
}

}  // namespace stowage
