#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/counters/tallies.hpp"
#include "models/problem.hpp"

namespace stowage {

/// Counts the pods of each topology spread constraint, domain by domain, and follows the least and the most.
class Spreads {
 public:
  struct Spread {
    std::shared_ptr<const Topology> topology;
    std::shared_ptr<const NodeSet> nodes;  ///< Those that take part.
    Tallies<int>::Id tally;
    int max_skew = 1;
    int min_domains = 0;  ///< With fewer, the least counts as 0.
    int pods = 0;         ///< All that it selects, wherever they are.
    int crowd = 0;        ///< With more domains than this, the least is always 0.
    int histogram = 0;    ///< Where its histogram starts.
    int census = 0;       ///< Shared by those with the same nodes and topology.
  };

  struct Role {
    int spread = 0;
    bool member = false;  ///< The constraint selects it.
    bool owner = false;   ///< It carries the constraint.
  };

  /// The hard constraints or the soft ones, with no pod counted yet.
  Spreads(const Problem& problem, bool hard);

  int size() const { return static_cast<int>(ranges_.size()); }
  std::span<const Role> roles(ClassId kind) const { return tables_->roles[kind]; }
  const Spread& spread(int id) const { return tables_->spreads[id]; }
  int count_in(int id, int domain) const { return counts_.at(spread(id).tally, domain); }
  int least(int id) const { return ranges_[id].domains < spread(id).min_domains ? 0 : ranges_[id].least; }
  int skew(int id) const { return ranges_[id].most - least(id); }

  /// The pods that stand more than maxSkew above the least domain.
  int excess(int id) const { return ranges_[id].excess; }

  /// The sum of those.
  int excess() const { return excess_; }

  /// No more than moving a pod would add to `excess()`. `from` may be `no_node`.
  int estimate(ClassId kind, NodeId from, NodeId to) const;

  /// Counts a pod in (1) or out (-1).
  void count(ClassId kind, NodeId node, int change);

  /// Counts a node that has no pod in (1) or out (-1). A domain takes part while it has a node. Returns
  /// the spreads whose skew that may have changed, each with the skew that it had.
  std::vector<std::pair<int, int>> count_present(NodeId node, int change);

 private:
  struct Tables {
    std::vector<Spread> spreads;
    std::vector<std::vector<Role>> roles;
    std::vector<std::vector<int>> by_census;  ///< The largest crowd first.
    int existing = 0;                         ///< Later nodes take no part until they are counted in.
  };

  struct Range {
    int least = 0;
    int most = 0;
    int excess = 0;
    int domains = 0;  ///< It may lag behind its census while both are above the spread's crowd.
    int bar = 0;      ///< What `excess` is counted from.
    int above = 0;    ///< The domains above the bar.
  };

  struct Census {
    std::vector<int> nodes_in;  ///< By domain.
    int domains = 0;
  };

  void shift(int id, int from, int to);
  void set_domains(int id, int domains);
  void move_bar(int id);

  std::shared_ptr<const Tables> tables_;
  Tallies<int> counts_;
  std::vector<int> histograms_;  ///< How many domains hold each number of pods.
  std::vector<Range> ranges_;
  std::vector<Census> censuses_;  ///< Filled when a node first goes.
  int excess_ = 0;
};

}  // namespace stowage
