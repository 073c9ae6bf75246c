#include <algorithm>

#include "benchmarks/roadef_problem/extensions.hpp"

namespace stowage::roadef {
namespace {

/// The load above each machine's safety capacity, and the balance between its free resources.
class MachineCost final : public Cloned<MachineCost, Term> {
 public:
  MachineCost(const Instance& instance, const Placement& placement)
      : instance_(&instance), width_(instance.resources.size()), costs_(instance.machines.size()) {
    for (const auto& resource : instance.resources) weights_.push_back(resource.weight);
    for (const auto& process : instance.processes)
      demands_.insert(demands_.end(), process.demand.begin(), process.demand.end());
    demands_.resize(demands_.size() + width_);
    for (const auto& machine : instance.machines) {
      for (const std::int64_t safety : machine.safety) excess_.push_back(-safety);
    }
    for_each_placed(placement, [&](PodId pod, NodeId node) { shift(pod, node, 1); });
    for (NodeId node = 0; node < std::ssize(costs_); ++node)
      total_ += costs_[node] = cost_with(node, no_pod, no_pod);
  }

  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    shift(pod, node, change);
    total_ -= costs_[node];
    total_ += costs_[node] = cost_with(node, no_pod, no_pod);
  }

  double value(const Placement& /*placement*/) const override { return static_cast<double>(total_); }
  double full(const Placement& placement) const override {
    return MachineCost(*instance_, placement).value(placement);
  }

  double estimate(const Placement& /*placement*/, const Exchange& exchange) const override {
    std::int64_t change = cost_with(exchange.to, exchange.pod, exchange.other) - costs_[exchange.to];
    if (exchange.from != no_node)
      change += cost_with(exchange.from, exchange.other, exchange.pod) - costs_[exchange.from];
    return static_cast<double>(change);
  }

  double grain() const override {
    return static_cast<double>(total_) / static_cast<double>(instance_->processes.size() + 1);
  }

 private:
  const std::int64_t* demand(PodId pod) const {
    return &demands_[pod == no_pod ? demands_.size() - width_ : pod * width_];
  }

  void shift(PodId pod, NodeId node, int change) {
    for (std::size_t r = 0; r < width_; ++r) excess_[node * width_ + r] += change * demand(pod)[r];
  }

  std::int64_t cost_with(NodeId node, PodId in, PodId out) const {
    const std::int64_t* now = &excess_[node * width_];
    const std::int64_t* comes = demand(in);
    const std::int64_t* goes = demand(out);
    const auto excess = [&](std::size_t r) { return now[r] + comes[r] - goes[r]; };
    std::int64_t cost = 0;
    for (std::size_t r = 0; r < width_; ++r) cost += weights_[r] * std::max<std::int64_t>(excess(r), 0);
    for (const auto& [first, second, ratio, weight] : instance_->balances) {
      const auto& machine = instance_->machines[node];
      const auto free = [&](int r) { return machine.capacity[r] - machine.safety[r] - excess(r); };
      cost += weight * std::max<std::int64_t>(ratio * free(first) - free(second), 0);
    }
    return cost;
  }

  const Instance* instance_;
  std::size_t width_;
  std::vector<std::int64_t> weights_;
  std::vector<std::int64_t> demands_;  ///< By process, and then a row of zeros.
  std::vector<std::int64_t> excess_;   ///< By machine: load less safety capacity.
  std::vector<std::int64_t> costs_;
  std::int64_t total_ = 0;
};

/// Each moved process, the way that it goes, and the most moves in any one service.
class MoveCost final : public Cloned<MoveCost, Term> {
 public:
  MoveCost(const Instance& instance, const Placement& placement)
      : instance_(&instance),
        moved_(instance.services.size()),
        services_with_(instance.processes.size() + 1) {
    services_with_[0] = static_cast<int>(moved_.size());
    for_each_placed(placement, [&](PodId pod, NodeId node) { count(placement, pod, node, 1); });
  }

  void count(const Placement& /*placement*/, PodId pod, NodeId node, int change) override {
    total_ += change * cost_of(pod, node);
    if (node == instance_->processes[pod].machine) return;
    int& moved = moved_[instance_->processes[pod].service];
    --services_with_[moved];
    ++services_with_[moved += change];
    if (moved > most_ || services_with_[most_] == 0) most_ = moved;
  }

  double value(const Placement& /*placement*/) const override {
    return total_ + static_cast<double>(most_ * instance_->service_move_weight);
  }
  double full(const Placement& placement) const override {
    return MoveCost(*instance_, placement).value(placement);
  }

  double estimate(const Placement& /*placement*/, const Exchange& exchange) const override {
    return exchange.change_in([&](PodId pod, NodeId node) { return cost_of(pod, node); });
  }

 private:
  double cost_of(PodId pod, NodeId node) const {
    const auto& process = instance_->processes[pod];
    return static_cast<double>(
        instance_->machine_move_weight * instance_->machines[process.machine].move_cost[node] +
        (node == process.machine ? 0 : instance_->process_move_weight * process.move_cost));
  }

  const Instance* instance_;
  std::vector<int> moved_;          ///< By service.
  std::vector<int> services_with_;  ///< By number of moved processes.
  int most_ = 0;
  double total_ = 0;
};

}  // namespace

void add_costs(const Instance& instance, Extensions& extensions) {
  extensions.costs.emplace_back(
      [&](const Placement& start) { return std::make_unique<MachineCost>(instance, start); });
  extensions.costs.emplace_back(
      [&](const Placement& start) { return std::make_unique<MoveCost>(instance, start); });
}

}  // namespace stowage::roadef
