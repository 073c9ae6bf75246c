#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "models/rules/rule_type.hpp"

namespace stowage {

/// A rule that only asks the kept nodes to meet some floors. `Floor` is a `SupplyFloor` that knows how to
/// word a complaint, by `std::string complaint(const Problem&, double supplied) const`.
template <typename Floor>
class SupplyRule final : public Cloned<SupplyRule<Floor>, Rule> {
 public:
  SupplyRule(std::string_view name, const Placement& start, std::vector<Floor> floors)
      : name_(name),
        floors_(std::make_shared<const std::vector<Floor>>(std::move(floors))),
        supplied_(floors_->size()) {
    for (const NodeId node : start.kept_nodes()) count_kept(start, node, 1);
  }

  std::string_view name() const override { return name_; }
  bool concerns(ClassId /*kind*/) const override { return false; }
  bool admits(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override { return true; }
  std::string explain(const Placement& /*placement*/, PodId /*pod*/, NodeId /*node*/) const override {
    return "";
  }

  void count_kept(const Placement& /*placement*/, NodeId node, int change) override {
    for (std::size_t i = 0; i < supplied_.size(); ++i) supplied_[i] += change * (*floors_)[i].supply[node];
  }

  bool settled(const Placement& /*placement*/) const override { return short_of() < 0; }

  std::optional<std::string> complaint(const Placement& placement) const override {
    const int at = short_of();
    if (at < 0) return std::nullopt;
    return (*floors_)[at].complaint(placement.problem(), supplied_[at]);
  }

 private:
  int short_of() const {
    for (int i = 0; i < std::ssize(supplied_); ++i) {
      if (supplied_[i] < (*floors_)[i].required * (1 - 1e-9)) return i;
    }
    return -1;
  }

  std::string_view name_;
  std::shared_ptr<const std::vector<Floor>> floors_;
  std::vector<double> supplied_;
};

/// Null when there is no floor.
template <typename Floor>
std::unique_ptr<Rule> make_supply_rule(std::string_view name, const Placement& start,
                                       std::vector<Floor> floors) {
  return floors.empty() ? nullptr : std::make_unique<SupplyRule<Floor>>(name, start, std::move(floors));
}

}  // namespace stowage
