#pragma once

#include <memory>
#include <vector>

#include "models/extensions.hpp"
#include "models/provision/ceilings.hpp"

namespace stowage {

class Survival;
struct SupplyFloor;

/// A problem with its rules and objectives, all as they stand in the snapshot. Searches start from copies of
/// these. Immutable, so all threads share one.
class Model {
 public:
  /// The snapshot must outlive the model. Throws InputError.
  Model(const Snapshot& snapshot, const Settings& settings, const Extensions* extensions = nullptr,
        const Confines* confines = nullptr);
  Model(Snapshot&&, const Settings&, const Extensions* = nullptr, const Confines* = nullptr) = delete;

  const Problem& problem() const { return problem_; }
  const Placement& start() const { return start_; }
  const std::vector<std::unique_ptr<const Rule>>& rules() const { return rules_; }
  const std::vector<std::unique_ptr<const Term>>& own_costs() const { return own_costs_; }
  const Term& term(Objective objective) const { return *terms_[static_cast<std::size_t>(objective)]; }

  /// Null unless the settings ask for room after a loss, or for growth.
  const Survival* survival() const { return survival_.get(); }

  /// What every valid end state meets.
  std::vector<SupplyFloor> supply_floors() const;

  /// The limits on what a plan may buy.
  const std::vector<SupplyCeiling>& ceilings() const { return ceilings_; }

  /// The seven objectives of a placement, from scratch. Its loss is that of moving each pod once.
  Objectives score(const Placement& placement) const;

 private:
  Problem problem_;
  Placement start_;
  std::vector<SupplyCeiling> ceilings_;
  std::vector<std::unique_ptr<const Rule>> rules_;
  std::vector<std::unique_ptr<const Term>> terms_;
  std::vector<std::unique_ptr<const Term>> own_costs_;
  std::shared_ptr<const Survival> survival_;
};

}  // namespace stowage
