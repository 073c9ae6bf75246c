#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/counters/tallies.hpp"
#include "models/problem.hpp"

namespace stowage {

/// Counts, domain by domain, the pods on both sides of pod affinity or anti-affinity terms.
///
/// A relation has *owners*, which carry a term, and *members*, which the term names. A pod may be both.
/// Terminating pods count on both sides of a required anti-affinity, and in no other relation.
class Relations {
 public:
  enum class Kind { required_affinity, required_anti_affinity, preferred };

  struct Cell {
    int members = 0;
    int member_owners = 0;
    int other_owners = 0;

    int owners() const { return member_owners + other_owners; }

    /// The owners that have no member here but themselves.
    int lonely() const { return members == 0 ? other_owners : (members == 1 ? member_owners : 0); }
    bool operator==(const Cell&) const = default;
  };

  struct Relation {
    std::shared_ptr<const Topology> topology;
    Tallies<Cell>::Id tally;
    bool attracts = false;
    double weight = 1;

    /// Those of the owner's other required affinity terms. A member in any of them stops a pod going first.
    std::vector<std::shared_ptr<const Topology>> fellows;
  };

  struct Role {
    int relation = 0;
    bool member = false;
    bool owner = false;
    bool leaving = false;  ///< A required affinity names it, but it is Terminating and so no member.
  };

  /// With no pod counted yet.
  Relations(const Problem& problem, Kind kind);

  bool empty() const { return totals_.empty(); }
  std::span<const Role> roles(ClassId kind) const { return tables_->roles[kind]; }
  const Relation& relation(int id) const { return tables_->relations[id]; }
  int domain(int id, NodeId node) const { return relation(id).topology->domain_of[node]; }
  Cell cell(int id, int domain) const { return cells_.at(relation(id).tally, domain); }

  /// The members that are in some domain, of the relation's topology or of a fellow.
  int members(int id) const { return totals_[id].members; }

  /// The same count of the pods that are `leaving`.
  int leaving(int id) const { return totals_[id].leaving; }

  /// The owners whose term does not hold. A pod that is the only one of its kind needs no company.
  int unmet(int id) const;

  /// The sum of those, by weight.
  double unmet() const { return unmet_; }

  /// The same sum if no term held, for all owners whether counted or not.
  double wishes() const { return tables_->wishes; }

  /// What moving a pod would add to `unmet()`, but for the pod that is the only one of its kind. `from` may
  /// be `no_node`.
  double estimate(ClassId kind, NodeId from, NodeId to) const;

  /// Counts a pod in (1) or out (-1). Without `as_owner`, its own terms are left out.
  void count(ClassId kind, NodeId node, int change, bool as_owner = true);

 private:
  struct Tables {
    std::vector<Relation> relations;
    std::vector<std::vector<Role>> roles;
    bool required = false;
    double wishes = 0;
  };

  struct Totals {
    int members = 0;
    int leaving = 0;
    int member_owners = 0;  ///< In some domain.
    int unmet = 0;
  };

  std::shared_ptr<const Tables> tables_;
  Tallies<Cell> cells_;
  std::vector<Totals> totals_;
  double unmet_ = 0;
};

}  // namespace stowage
