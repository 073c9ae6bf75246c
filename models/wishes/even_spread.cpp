#include "models/counters/spreads.hpp"
#include "models/wishes/wishes.hpp"

namespace stowage {
namespace {

/// A wish for each pod that a spread constraint selects, unmet for each that stands too far above the least.
class EvenSpread final : public Cloned<EvenSpread, Wishes> {
 public:
  EvenSpread(Spreads spreads, int total) : spreads_(std::move(spreads)), total_(total) {}

  bool concerns(ClassId kind) const override { return !spreads_.roles(kind).empty(); }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    spreads_.count(placement.problem().pod(pod).kind, node, change);
  }

  void count_present(const Placement& /*placement*/, NodeId node, int change) override {
    spreads_.count_present(node, change);
  }

  double total() const override { return total_; }
  double unmet(const Placement& /*placement*/) const override { return spreads_.excess(); }

  double estimate(const Placement& placement, PodId pod, NodeId from, NodeId to) const override {
    const Problem& problem = placement.problem();
    // A new node that loses its last pod takes its domain away, and with that perhaps all the excess.
    if (from != no_node && problem.is_new(from) && placement.tenants(from) == 1) return -spreads_.excess();
    if (problem.is_new(to) && !placement.kept(to)) return -spreads_.excess();
    return spreads_.estimate(problem.pod(pod).kind, from, to);
  }

 private:
  Spreads spreads_;
  int total_;
};

}  // namespace

std::unique_ptr<Wishes> wish_for_soft_spread(const Placement& start) {
  const Spreads spreads(start.problem(), false);
  int total = 0;
  for (int id = 0; id < spreads.size(); ++id) total += spreads.spread(id).pods;
  return std::make_unique<EvenSpread>(spreads, total);
}

std::unique_ptr<Wishes> wish_to_mend_spread(const Placement& start) {
  const Spreads empty(start.problem(), true);
  Spreads today = empty;
  for_each_placed(start,
                  [&](PodId pod, NodeId node) { today.count(start.problem().pod(pod).kind, node, 1); });
  int total = 0;
  for (int id = 0; id < today.size(); ++id) total += today.excess(id) > 0 ? today.spread(id).pods : 0;
  return std::make_unique<EvenSpread>(empty, total);
}

}  // namespace stowage
