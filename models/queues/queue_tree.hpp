#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/queues.hpp"

namespace stowage {

/// The root also stands for "no queue": it has all of every partition, and limits nothing.
inline constexpr int root_queue = 0;

/// A queue's maximum in one partition and resource, as the partition's supply varies.
struct QueueMaximum {
  double share = 1;
  double most = std::numeric_limits<double>::infinity();

  double of(double supply) const { return std::min(share * supply, most); }
  bool binds() const { return share < 1 || most < std::numeric_limits<double>::infinity(); }
};

/// The queues by number, each after its parent, with what they inherit filled in.
class QueueTree {
 public:
  struct Entry {
    std::string path;
    int parent = -1;
    std::vector<int> children;
    std::vector<std::string> labels;
    std::string default_label;
    bool stopped = false;
  };

  struct Found {
    int queue = root_queue;
    std::string problem;  ///< Why the name is no queue that takes work. Then `queue` is the root.
  };

  /// The queues must outlive it.
  explicit QueueTree(std::span<const Queue> queues);

  int count() const { return static_cast<int>(entries_.size()); }
  bool empty() const { return count() == 1; }
  const Entry& operator[](int queue) const { return entries_[queue]; }

  /// By its path, with or without "root.", or by a name that only one queue has. Empty means "default".
  Found find(std::string_view name) const;

  /// Labels are empty for the default partition.
  bool may_use(int queue, std::string_view label) const;

  /// Whether the queue's own settings name the partition.
  bool has_share(int queue, const std::string& label) const;

  QueueMaximum maximum(int queue, const std::string& label, std::string_view resource) const;

  /// Every queue's guarantee, given the partition's supply of the resource.
  std::vector<double> guarantees(const std::string& label, std::string_view resource, double supply) const;

 private:
  void add(const Queue& queue, int parent);
  const QueueShare& share_of(int queue, const std::string& label) const;

  std::vector<Entry> entries_;
  std::vector<const Queue*> queues_;
  std::multimap<std::string, int, std::less<>> by_name_;
};

}  // namespace stowage
