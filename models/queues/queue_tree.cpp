#include "models/queues/queue_tree.hpp"

#include <fmt/format.h>

#include "base/phrases.hpp"

namespace stowage {
namespace {

constexpr std::string_view root_prefix = "root.";

double fixed_amount(const Resources& fixed, std::string_view resource, double otherwise) {
  for (const auto& [name, amount] : fixed) {
    const bool same_kind = kind_of(name) == kind_of(resource) && kind_of(name) != ResourceKind::other;
    if (name == resource || same_kind) return static_cast<double>(amount);
  }
  return otherwise;
}

}  // namespace

QueueTree::QueueTree(std::span<const Queue> queues)
    : entries_{{.path = "root", .labels = {"*"}}}, queues_{nullptr} {
  for (const Queue& queue : queues) add(queue, root_queue);
}

void QueueTree::add(const Queue& queue, int parent) {
  const int id = count();
  const Entry above = entries_[parent];
  entries_[parent].children.push_back(id);
  entries_.push_back({.path = above.path + "." + queue.name,
                      .parent = parent,
                      .labels = queue.labels.value_or(above.labels),
                      .default_label = queue.default_label,
                      .stopped = queue.stopped || above.stopped});
  queues_.push_back(&queue);
  if (queue.default_label.empty() && may_use(id, above.default_label))
    entries_[id].default_label = above.default_label;
  by_name_.emplace(entries_[id].path, id);
  by_name_.emplace(entries_[id].path.substr(root_prefix.size()), id);
  if (parent != root_queue) by_name_.emplace(queue.name, id);
  for (const Queue& child : queue.queues) add(child, id);
}

QueueTree::Found QueueTree::find(std::string_view name) const {
  const auto [first, last] = by_name_.equal_range(name.empty() ? "default" : name);
  std::vector<std::string_view> leaves;
  int leaf = root_queue;
  for (auto each = first; each != last; ++each) {
    if (!entries_[each->second].children.empty()) continue;
    leaf = each->second;
    leaves.emplace_back(entries_[leaf].path);
  }
  if (leaves.size() == 1) return {leaf};
  if (!leaves.empty()) {
    return {.problem = fmt::format("the queue's name fits {}; give its path", fmt::join(leaves, " and "))};
  }
  if (first != last) {
    return {.problem = fmt::format("queue {} has queues under it, and takes no work itself",
                                   entries_[first->second].path)};
  }
  if (name.empty()) return {.problem = "it names no queue, and none is called default"};
  for (const Entry& entry : entries_) {
    if (!entry.children.empty() || entry.parent < 0) continue;
    const std::string_view path = entry.path;
    leaves.push_back(name.find('.') == std::string_view::npos ? path.substr(path.rfind('.') + 1) : path);
  }
  return {.problem = fmt::format("there is no queue {}; {}", name, suggest(name, leaves))};
}

bool QueueTree::may_use(int queue, std::string_view label) const {
  return label.empty() || std::ranges::any_of(entries_[queue].labels, [&](const std::string& each) {
           return each == "*" || each == label;
         });
}

bool QueueTree::has_share(int queue, const std::string& label) const {
  return queue != root_queue && queues_[queue]->partitions.contains(label);
}

const QueueShare& QueueTree::share_of(int queue, const std::string& label) const {
  static const QueueShare unlisted;
  if (label.empty()) return queues_[queue]->share;
  const auto& shares = queues_[queue]->partitions;
  auto found = shares.find(label);
  if (found == shares.end()) found = shares.find("*");
  return found == shares.end() ? unlisted : found->second;
}

QueueMaximum QueueTree::maximum(int queue, const std::string& label, std::string_view resource) const {
  if (queue == root_queue) return {};
  const QueueMaximum above = maximum(entries_[queue].parent, label, resource);
  const QueueShare& share = share_of(queue, label);
  const double inherited = share.maximum > 0 ? above.most * share.maximum : 0;
  return {above.share * share.maximum,
          std::min(inherited, fixed_amount(share.fixed_maximum, resource, inherited))};
}

std::vector<double> QueueTree::guarantees(const std::string& label, std::string_view resource,
                                          double supply) const {
  std::vector<double> amounts(entries_.size());
  amounts[root_queue] = supply;
  for (int parent = 0; parent < count(); ++parent) {
    const double whole = amounts[parent];
    double promised = 0;
    std::vector<int> unsized;
    for (const int child : entries_[parent].children) {
      const QueueShare& share = share_of(child, label);
      if (!may_use(child, label)) continue;
      amounts[child] = share.fixed_capacity.empty() ? share.capacity.value_or(0) * whole
                                                    : fixed_amount(share.fixed_capacity, resource, 0);
      promised += amounts[child];
      if (label.empty() && !share.capacity && share.fixed_capacity.empty()) unsized.push_back(child);
    }
    for (const int child : unsized)
      amounts[child] = std::max(0.0, whole - promised) / static_cast<double>(unsized.size());
    for (const int child : entries_[parent].children) {
      // Fixed amounts can outgrow a cluster that has shrunk. They then shrink alike.
      if (promised > whole * (1 + 1e-4)) amounts[child] *= whole / promised;
      amounts[child] = std::min(amounts[child], maximum(child, label, resource).of(supply));
    }
  }
  return amounts;
}

}  // namespace stowage
