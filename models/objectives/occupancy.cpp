#include <algorithm>
#include <utility>

#include "models/objectives/objectives.hpp"

namespace stowage {
namespace {

struct Watched {
  int column = 0;
  int curve = -1;
  HotSpot shape;
  std::vector<double> per_capacity;  ///< By node: 1 / allocatable, in the curve's unit if any, or else 0.

  double cost(double share) const {
    const double x = share - shape.knee;
    // A load exactly at the knee must cost nothing, whatever the rounding.
    return x < 1e-12 ? 0 : x * (shape.a + shape.b * x);
  }
};

std::vector<Watched> watched_resources(const Problem& problem) {
  const Sizes& sizes = problem.sizes();
  std::vector<Watched> all;
  for (int column = 0; column < sizes.width(); ++column) {
    const int curve = sizes.columns()[column].curve;
    Watched watched{column, curve, problem.settings().occupancy.of(sizes.columns()[column].kind, {1, 0, 0})};
    if (watched.shape.a == 0 && watched.shape.b == 0) continue;
    const double unit = curve < 0 ? 1 : static_cast<double>(sizes.curves()[curve].unit);
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      const auto capacity = static_cast<double>(sizes.allocatable(node)[column]);
      watched.per_capacity.push_back(capacity > 0 ? unit / capacity : 0);
    }
    all.push_back(std::move(watched));
  }
  return all;
}

/// Hot spots on the kept nodes. Curves are summed in single precision on the hot path, and in double by
/// `full`.
class Occupancy final : public Cloned<Occupancy, Term> {
 public:
  explicit Occupancy(const Placement& start)
      : watched_(std::make_shared<const std::vector<Watched>>(watched_resources(start.problem()))),
        nodes_(start.problem().node_count()) {
    for (NodeId node = 0; node < start.problem().node_count(); ++node) touch(node);
    refresh(start);
  }

  void count(const Placement& /*placement*/, PodId /*pod*/, NodeId node, int /*change*/) override {
    touch(node);
  }
  void count_kept(const Placement& /*placement*/, NodeId node, int /*change*/) override { touch(node); }

  double value(const Placement& placement) const override {
    refresh(placement);
    return total_;
  }

  double full(const Placement& placement) const override {
    const Sizes& sizes = placement.problem().sizes();
    double total = 0;
    for (NodeId node = 0; node < placement.problem().node_count(); ++node) {
      if (!placement.kept(node)) continue;
      for (const Watched& each : *watched_) {
        const auto capacity = static_cast<double>(sizes.allocatable(node)[each.column]);
        const int periods = each.curve < 0 ? 1 : sizes.periods();
        for (int period = 0; period < periods && capacity > 0; ++period) {
          total += each.cost(placement.load_at(node, each.column, period) / capacity) / periods;
        }
      }
    }
    return total;
  }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    refresh(placement);
    const ClassId kind = placement.problem().size_of(exchange.pod);
    const ClassId other = placement.problem().size_of(exchange.other);
    double change = heat(placement, exchange.to, kind, other) - nodes_[exchange.to].heat;
    if (exchange.from == no_node) return change;
    const double before = nodes_[exchange.from].heat;
    if (before > 0 || exchange.other != no_pod)
      change += heat(placement, exchange.from, other, kind) - before;
    return change;
  }

  bool varies() const override { return !watched_->empty(); }

  /// What a tenth of a node costs just above the knee.
  double grain() const override {
    double most = 0;
    for (const Watched& each : *watched_) most = std::max(most, each.cost(each.shape.knee + 0.1));
    return most;
  }

 private:
  struct Cached {
    double heat = 0;
    bool stale = false;
  };

  double heat(const Placement& placement, NodeId node, ClassId in, ClassId out) const {
    const Sizes& sizes = placement.problem().sizes();
    double total = 0;
    for (const Watched& each : *watched_) {
      if (each.curve < 0) {
        const Amount load = placement.requested(node)[each.column] + sizes.request(in)[each.column] -
                            sizes.request(out)[each.column];
        total += each.cost(static_cast<double>(load) * each.per_capacity[node]);
      } else {
        const auto [knee, a, b] = each.shape;
        total += static_cast<double>(heat_of(
                     placement.trial(node, each.curve, in, out), static_cast<float>(each.per_capacity[node]),
                     static_cast<float>(knee), static_cast<float>(a), static_cast<float>(b))) /
                 sizes.periods();
      }
    }
    return total;
  }

  void touch(NodeId node) {
    if (!std::exchange(nodes_[node].stale, true)) stale_.push_back(node);
  }

  /// A node often changes several times between two readings, so its heat is worked out only when read.
  void refresh(const Placement& placement) const {
    const ClassId nothing = placement.problem().sizes().nothing();
    for (const NodeId node : stale_) {
      const double now = placement.kept(node) ? heat(placement, node, nothing, nothing) : 0;
      total_ += now - nodes_[node].heat;
      nodes_[node] = {now};
    }
    stale_.clear();
  }

  std::shared_ptr<const std::vector<Watched>> watched_;
  mutable std::vector<Cached> nodes_;
  mutable std::vector<NodeId> stale_;
  mutable double total_ = 0;
};

}  // namespace

std::unique_ptr<Term> make_occupancy_term(const Placement& start) {
  return std::make_unique<Occupancy>(start);
}

}  // namespace stowage
