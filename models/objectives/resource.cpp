#include <algorithm>

#include "models/objectives/objectives.hpp"

namespace stowage {
namespace {

/// The price of the kept nodes.
class Resource final : public Cloned<Resource, Term> {
 public:
  explicit Resource(const Placement& start) : price_(full(start)) {
    const Problem& problem = start.problem();
    const auto pods = static_cast<double>(std::max<std::size_t>(problem.movable().size(), 1));
    for (NodeId node = 0; node < problem.existing_count(); ++node) {
      if (!problem.node(node).pinned) grain_ += problem.node(node).price / pods;
    }
  }

  bool concerns(ClassId /*kind*/) const override { return false; }

  void count_kept(const Placement& placement, NodeId node, int change) override {
    price_ += change * placement.problem().node(node).price;
  }

  double value(const Placement& /*placement*/) const override { return price_; }

  double full(const Placement& placement) const override {
    double price = 0;
    for (NodeId node = 0; node < placement.problem().node_count(); ++node) {
      if (placement.kept(node)) price += placement.problem().node(node).price;
    }
    return price;
  }

  double estimate(const Placement& placement, const Exchange& exchange) const override {
    return exchange.change_in_price(placement);
  }

  bool varies() const override { return grain_ > 0; }
  double grain() const override { return grain_; }

 private:
  double price_;
  double grain_ = 0;
};

}  // namespace

std::unique_ptr<Term> make_resource_term(const Placement& start) { return std::make_unique<Resource>(start); }

}  // namespace stowage
