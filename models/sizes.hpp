#pragma once

#include <span>
#include <string>
#include <vector>

#include "cluster/settings.hpp"
#include "cluster/snapshot.hpp"
#include "models/curves.hpp"
#include "models/pod_class.hpp"

namespace stowage {

/// What each class asks for and each node offers, as dense tables with a column for each resource that any
/// pod uses. A CSI driver's cap on volumes is a column too.
///
/// Every column counts requests. A column with a forecast also has a curve, which counts load in each period.
/// Curves are 32-bit, in a unit of at most 2^-26 of the largest node; loads round up and ceilings down.
class Sizes {
 public:
  struct Column {
    std::string name;
    ResourceKind kind = ResourceKind::other;
    int curve = -1;      ///< -1 when every pod's load is its request.
    double typical = 1;  ///< The mean request of the pods that have one.
  };

  struct Curve {
    int column = 0;
    Amount unit = 1;
    double typical = 1;  ///< The mean load of the pods that have one, in `unit`.
  };

  static constexpr Amount unlimited = Amount{1} << 62;

  Sizes() = default;

  /// Throws InputError when the pods' total of a resource would overflow.
  Sizes(const Snapshot& snapshot, const Limits& limits, std::span<const PodClass> classes);

  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<Curve>& curves() const { return curves_; }
  int width() const { return width_; }
  int curve_count() const { return curve_count_; }
  int periods() const { return periods_; }
  int blocks() const { return blocks_; }

  /// Kubernetes checks only the resources that a pod asks for. Elsewhere a node that is over in any takes no
  /// pod.
  bool checks_unrequested() const { return checks_unrequested_; }

  /// A class that asks for nothing, to stand for "no pod".
  ClassId nothing() const { return nothing_; }

  const Amount* request(ClassId kind) const { return request_.data() + kind * width_; }
  const Amount* allocatable(NodeId node) const { return allocatable_.data() + node * width_; }

  /// The most that may be requested on the node, after ceilings and overcommitment.
  const Amount* limit(NodeId node) const { return limit_.data() + node * width_; }

  /// A class's curves lie one after another.
  const Block* load(ClassId kind, int curve = 0) const { return load_.data() + offset(kind, curve); }
  std::int32_t ceiling(NodeId node, int curve) const { return ceiling_[node * curve_count_ + curve]; }

  /// For all nodes, laid out by `offset`: the load that belongs to no pod.
  const std::vector<Block>& background() const { return background_; }

  /// A node's share of that over the horizon, as an amount.
  double mean_background(NodeId node, int column) const { return mean_background_[node * width_ + column]; }

  /// Where a curve of a class or node starts, in a table of curves.
  std::size_t offset(int row, int curve) const {
    return (static_cast<std::size_t>(row) * curve_count_ + curve) * blocks_;
  }

  /// A class's load over the horizon, as an amount.
  double mean_load(ClassId kind, int column) const { return mean_load_[kind * width_ + column]; }

  /// One period of a curve, as an amount.
  double amount_at(const Block* blocks, int curve, int period) const {
    return static_cast<double>(blocks[period / Block::width].periods[period % Block::width]) *
           static_cast<double>(curves_[curve].unit);
  }

 private:
  void choose_columns(const Snapshot& snapshot, std::span<const PodClass> classes);
  void fill_requests(const Snapshot& snapshot, std::span<const PodClass> classes);
  void fill_limits(const Snapshot& snapshot, const Limits& limits);
  void fill_curve(const Snapshot& snapshot, const Limits& limits, std::span<const PodClass> classes,
                  int curve);

  std::vector<Column> columns_;
  std::vector<Curve> curves_;
  int width_ = 0;
  int curve_count_ = 0;
  int periods_ = 1;
  int blocks_ = 0;
  bool checks_unrequested_ = false;
  ClassId nothing_ = 0;
  std::vector<Amount> request_;
  std::vector<Amount> allocatable_;
  std::vector<Amount> limit_;
  std::vector<double> mean_load_;
  std::vector<double> mean_background_;
  std::vector<Block> load_;
  std::vector<Block> background_;
  std::vector<std::int32_t> ceiling_;
};

}  // namespace stowage
