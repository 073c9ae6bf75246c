#include "models/counters/relations.hpp"
#include "models/wishes/wishes.hpp"

namespace stowage {
namespace {

/// A wish for each pod and each of its pod affinity or anti-affinity terms.
class Company final : public Cloned<Company, Wishes> {
 public:
  Company(Relations relations, double total) : relations_(std::move(relations)), total_(total) {}

  bool concerns(ClassId kind) const override { return !relations_.roles(kind).empty(); }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    relations_.count(placement.problem().pod(pod).kind, node, change);
  }

  double total() const override { return total_; }
  double unmet(const Placement& /*placement*/) const override { return relations_.unmet(); }

  double estimate(const Placement& placement, PodId pod, NodeId from, NodeId to) const override {
    return relations_.estimate(placement.problem().pod(pod).kind, from, to);
  }

 private:
  Relations relations_;
  double total_;
};

/// Only the terms that the snapshot breaks are wishes. The rules see to it that the others stay met.
std::unique_ptr<Wishes> wish_to_mend(const Placement& start, Relations::Kind kind) {
  const Relations empty(start.problem(), kind);
  Relations today = empty;
  for_each_placed(start,
                  [&](PodId pod, NodeId node) { today.count(start.problem().pod(pod).kind, node, 1); });
  return std::make_unique<Company>(empty, today.unmet());
}

}  // namespace

std::unique_ptr<Wishes> wish_for_preferred_company(const Placement& start) {
  const Relations relations(start.problem(), Relations::Kind::preferred);
  return std::make_unique<Company>(relations, relations.wishes());
}

std::unique_ptr<Wishes> wish_to_mend_affinity(const Placement& start) {
  return wish_to_mend(start, Relations::Kind::required_affinity);
}

std::unique_ptr<Wishes> wish_to_mend_anti_affinity(const Placement& start) {
  return wish_to_mend(start, Relations::Kind::required_anti_affinity);
}

}  // namespace stowage
