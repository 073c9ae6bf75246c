#include <algorithm>
#include <bit>

#include "models/objectives/objectives.hpp"
#include "models/wishes/wishes.hpp"

namespace stowage {
namespace {

struct Tables {
  std::vector<std::unique_ptr<const Wishes>> blank;  ///< The families with any wish, and no pod counted.
  std::vector<unsigned> families_of;                 ///< By class: a bit for each family that it concerns.
  double total = 0;
};

/// The share of soft wishes that are met.
class Quality final : public Cloned<Quality, Term> {
 public:
  Quality(std::shared_ptr<const Tables> tables, const Placement& placement) : tables_(std::move(tables)) {
    for (const auto& family : tables_->blank) families_.push_back(family->clone());
    for (const NodeId node : placement.kept_nodes()) {
      if (placement.problem().is_new(node)) count_present(placement, node, 1);
    }
    for_each_placed(placement, [&](PodId pod, NodeId node) { count(placement, pod, node, 1); });
  }

  Quality(const Quality& other) : Cloned(other), tables_(other.tables_) {
    for (const auto& family : other.families_) families_.push_back(family->clone());
  }

  bool concerns(ClassId kind) const override { return tables_->families_of[kind] != 0; }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    for (unsigned rest = families_of(placement, pod); rest != 0; rest &= rest - 1) {
      families_[std::countr_zero(rest)]->count(placement, pod, node, change);
    }
  }

  void count_kept(const Placement& placement, NodeId node, int change) override {
    for (const auto& family : families_) family->count_kept(placement, node, change);
  }

  void count_present(const Placement& placement, NodeId node, int change) override {
    for (const auto& family : families_) family->count_present(placement, node, change);
  }

  double value(const Placement& placement) const override {
    double unmet = 0;
    for (const auto& family : families_) unmet += family->unmet(placement);
    return families_.empty() ? -1 : unmet / tables_->total - 1;
  }

  double full(const Placement& placement) const override {
    return Quality(tables_, placement).value(placement);
  }

  /// The two halves of a swap are priced apart, which is off only when one wish involves both pods.
  double estimate(const Placement& placement, const Exchange& exchange) const override {
    double unmet = 0;
    const auto add = [&](PodId pod, NodeId from, NodeId to) {
      for (unsigned rest = families_of(placement, pod); rest != 0; rest &= rest - 1) {
        unmet += families_[std::countr_zero(rest)]->estimate(placement, pod, from, to);
      }
    };
    add(exchange.pod, exchange.from, exchange.to);
    if (exchange.other != no_pod) add(exchange.other, exchange.to, exchange.from);
    return families_.empty() ? 0 : unmet / tables_->total;
  }

  bool varies() const override { return !families_.empty(); }
  double grain() const override { return 1 / std::max(tables_->total, 1.0); }

 private:
  unsigned families_of(const Placement& placement, PodId pod) const {
    return tables_->families_of[placement.problem().pod(pod).kind];
  }

  std::shared_ptr<const Tables> tables_;
  std::vector<std::unique_ptr<Wishes>> families_;
};

}  // namespace

std::unique_ptr<Term> make_quality_term(const Placement& start) {
  auto tables = std::make_shared<Tables>();
  tables->families_of.resize(start.problem().class_count());
  for (const auto make : all_wishes) {
    std::unique_ptr<Wishes> family = make(start);
    if (family->total() <= 0) continue;
    for (ClassId kind = 0; kind < start.problem().class_count(); ++kind) {
      if (family->concerns(kind)) tables->families_of[kind] |= 1U << tables->blank.size();
    }
    tables->total += family->total();
    tables->blank.push_back(std::move(family));
  }
  return std::make_unique<Quality>(std::move(tables), start);
}

}  // namespace stowage
