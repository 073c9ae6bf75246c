#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/rule.hpp"
#include "models/term.hpp"

namespace stowage {

/// A program's own rules and costs. Each function is called once, with the snapshot's placement.
struct Extensions {
  std::vector<std::function<std::unique_ptr<Rule>(const Placement&)>> rules;

  /// Added to what the search makes small, in units of a typical move's loss. They are no objectives.
  std::vector<std::function<std::unique_ptr<Term>(const Placement&)>> costs;
};

/// A problem with its rules and objectives, all as they stand in the snapshot. Searches start from copies of
/// these. Immutable, so all threads share one.
class Model {
 public:
  /// The snapshot must outlive the model. Throws InputError.
  Model(const Snapshot& snapshot, const Settings& settings, const Extensions& extensions = {});
  Model(Snapshot&&, const Settings&, const Extensions& = {}) = delete;

  const Problem& problem() const { return problem_; }
  const Placement& start() const { return start_; }
  const std::vector<std::unique_ptr<const Rule>>& rules() const { return rules_; }
  const std::vector<std::unique_ptr<const Term>>& own_costs() const { return own_costs_; }
  const Term& term(Objective objective) const { return *terms_[static_cast<std::size_t>(objective)]; }

  /// The seven objectives of a placement, from scratch. Its loss is that of moving each pod once.
  Objectives score(const Placement& placement) const;

 private:
  Problem problem_;
  Placement start_;
  std::vector<std::unique_ptr<const Rule>> rules_;
  std::vector<std::unique_ptr<const Term>> terms_;
  std::vector<std::unique_ptr<const Term>> own_costs_;
};

}  // namespace stowage
