#include "formats/config/queue_tree.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "base/text.hpp"

namespace stowage {
namespace {

using LabelList = std::vector<std::string>;

/// As much as YARN forgives, so that three shares of 33.34% pass.
constexpr double rounding_allowance = 0.0005;

struct Parent {
  std::string path;
  const LabelList& labels;
  std::size_t depth = 0;

  const LabelList& labels_of(const Queue& child) const { return child.labels ? *child.labels : labels; }
};

std::string name_problem(const std::vector<Queue>& siblings) {
  std::set<std::string_view> seen;
  for (const Queue& queue : siblings) {
    if (queue.name.empty()) return "has a queue with no name";
    if (queue.name.find('.') != std::string::npos) {
      return fmt::format("has a queue named \"{:.80}\"; a name has no period, so nest the queues",
                         queue.name);
    }
    if (!seen.insert(queue.name).second) return fmt::format("has two queues named \"{:.80}\"", queue.name);
  }
  return {};
}

std::string label_problem(const Queue& queue, const Parent& parent) {
  const LabelList& labels = parent.labels_of(queue);
  for (const std::string& label : labels) {
    if (!grants_label(parent.labels, label))
      return fmt::format("has the label \"{:.80}\", which its parent lacks", label);
  }
  for (const auto& [label, share] : queue.partitions) {
    if (label != "*" && !grants_label(labels, label))
      return fmt::format("has a share of partition \"{:.80}\", which is not among its labels", label);
  }
  if (queue.default_label == "*") return "has \"*\" as its default label; name one partition";
  if (!queue.default_label.empty() && !grants_label(labels, queue.default_label))
    return fmt::format("has the default label \"{:.80}\", which is not among its labels",
                       queue.default_label);
  return {};
}

/// The default partition is "".
double capacity_in(const Queue& queue, const std::string& label) {
  const QueueShare* share = &queue.share;
  if (!label.empty()) {
    auto found = queue.partitions.find(label);
    if (found == queue.partitions.end()) found = queue.partitions.find("*");
    if (found == queue.partitions.end()) return 0;
    share = &found->second;
  }
  return share->fixed_capacity.empty() ? share->capacity.value_or(0) : 0;
}

std::string sum_problem(const std::vector<Queue>& siblings, const Parent& parent) {
  std::set<std::string> partitions{""};
  for (const Queue& queue : siblings) {
    partitions.insert(parent.labels_of(queue).begin(), parent.labels_of(queue).end());
    for (const auto& [label, share] : queue.partitions) partitions.insert(label);
  }
  for (const std::string& label : partitions) {
    double sum = 0;
    for (const Queue& queue : siblings) {
      if (label.empty() || grants_label(parent.labels_of(queue), label)) sum += capacity_in(queue, label);
    }
    if (sum <= 1 + rounding_allowance) continue;
    return fmt::format("has queues whose capacities sum to {:g}% of {}, which is over 100%", 100 * sum,
                       label.empty() ? "the default partition" : fmt::format("partition \"{:.80}\"", label));
  }
  return {};
}

std::string problem_under(const Parent& parent, const std::vector<Queue>& siblings) {
  const auto about = [](const std::string& path, const std::string& problem) {
    return problem.empty() ? "" : printable(fmt::format("queue {} {}", path, problem));
  };
  if (siblings.empty()) return {};
  if (parent.depth == max_queue_depth)
    return about(parent.path, fmt::format("has queues below the limit of {} levels", max_queue_depth));
  if (const std::string problem = name_problem(siblings); !problem.empty())
    return about(parent.path, problem);
  for (const Queue& queue : siblings) {
    const Parent own{parent.path + "." + queue.name, parent.labels_of(queue), parent.depth + 1};
    std::string problem = about(own.path, label_problem(queue, parent));
    if (problem.empty()) problem = problem_under(own, queue.queues);
    if (!problem.empty()) return problem;
  }
  return about(parent.path, sum_problem(siblings, parent));
}

}  // namespace

std::vector<std::string> comma_separated(std::string_view text) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const std::string_view name : list_items(text, ",")) {
    if (seen.insert(name).second) names.emplace_back(name);
  }
  return names;
}

std::vector<std::string> label_list(std::string_view text) {
  const LabelList labels = comma_separated(text);
  return grants_label(labels, "*") ? LabelList{"*"} : labels;
}

bool grants_label(std::span<const std::string> labels, std::string_view label) {
  return std::ranges::any_of(labels, [label](const std::string& own) { return own == "*" || own == label; });
}

std::string queue_tree_problem(const std::vector<Queue>& queues) {
  const LabelList all{"*"};
  return problem_under({"root", all}, queues);
}

}  // namespace stowage
