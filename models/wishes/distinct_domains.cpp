#include <algorithm>
#include <tuple>
#include <utility>

#include "models/counters/tallies.hpp"
#include "models/wishes/wishes.hpp"

namespace stowage {
namespace {

/// A workload wishes to cover as many domains as it has replicas, or as it can reach. The first is no wish.
class DistinctDomains final : public Cloned<DistinctDomains, Wishes> {
 public:
  DistinctDomains(const Placement& start, Topology topology) {
    const Problem& problem = start.problem();
    auto tables = std::make_shared<Tables>(std::move(topology));
    const std::vector<Reach> reaches = reach_of_workloads(problem, tables->topology);
    std::vector<int> group_of(reaches.size(), -1);
    for (std::size_t workload = 0; workload < reaches.size(); ++workload) {
      const int wanted = std::min(reaches[workload].replicas, reaches[workload].domains);
      if (wanted < 2) continue;
      group_of[workload] = static_cast<int>(groups_.size());
      groups_.push_back({counts_.add(tables->topology), wanted});
      total_ += wanted - 1;
    }
    for (const PodClass& kind : problem.classes()) {
      tables->group_of.push_back(kind.workload >= 0 && kind.needs_node() ? group_of[kind.workload] : -1);
    }
    tables_ = std::move(tables);
    unmet_ = total_;
  }

  bool concerns(ClassId kind) const override { return tables_->group_of[kind] >= 0; }

  void count(const Placement& placement, PodId pod, NodeId node, int change) override {
    const int domain = tables_->topology.domain_of[node];
    if (domain < 0) return;
    Group& group = groups_[tables_->group_of[placement.problem().pod(pod).kind]];
    counts_.update(group.tally, domain, [&](int& pods) {
      unmet_ -= group.unmet(0);
      group.covered += (pods + change > 0 ? 1 : 0) - (pods > 0 ? 1 : 0);
      unmet_ += group.unmet(0);
      pods += change;
    });
  }

  double total() const override { return total_; }
  double unmet(const Placement& /*placement*/) const override { return unmet_; }

  double estimate(const Placement& placement, PodId pod, NodeId from, NodeId to) const override {
    const Group& group = groups_[tables_->group_of[placement.problem().pod(pod).kind]];
    const int source = from == no_node ? -1 : tables_->topology.domain_of[from];
    const int target = tables_->topology.domain_of[to];
    if (source == target) return 0;
    const int gained = target >= 0 && counts_.at(group.tally, target) == 0 ? 1 : 0;
    const int lost = source >= 0 && counts_.at(group.tally, source) == 1 ? 1 : 0;
    return group.unmet(gained - lost) - group.unmet(0);
  }

 private:
  struct Tables {
    Topology topology;
    std::vector<int> group_of;  ///< By class.
  };

  struct Group {
    Tallies<int>::Id tally;
    int wanted = 0;
    int covered = 0;

    int unmet(int more) const { return wanted - std::clamp(covered + more, 1, wanted); }
  };

  struct Reach {
    int replicas = 0;
    int domains = 0;
  };

  /// The domains that a workload can reach are those that it is eligible for, and those where it is held.
  /// Absent nodes are left out, so that a plan scores the same whichever others were on offer.
  static std::vector<Reach> reach_of_workloads(const Problem& problem, const Topology& topology) {
    std::vector<Reach> reaches(problem.workloads().size());
    std::vector<std::vector<PodId>> pods_of(reaches.size());
    for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
      const PodClass& kind = problem.kind_of(pod);
      if (kind.workload >= 0 && kind.needs_node()) pods_of[kind.workload].push_back(pod);
    }
    std::vector<int> seen_by(topology.domains, -1);
    std::vector<int> set_seen_by(problem.class_count(), -1);
    for (int workload = 0; workload < std::ssize(reaches); ++workload) {
      Reach& reach = reaches[workload];
      reach.replicas = static_cast<int>(pods_of[workload].size());
      const auto note = [&](NodeId node) {
        const int domain = node == no_node || problem.is_new(node) ? -1 : topology.domain_of[node];
        if (domain >= 0 && std::exchange(seen_by[domain], workload) != workload) ++reach.domains;
        return reach.domains >= std::min(reach.replicas, topology.domains);
      };
      for (const PodId pod : pods_of[workload]) {
        const PodFacts& facts = problem.pod(pod);
        if (!facts.movable) {
          note(facts.home);
        } else if (std::exchange(set_seen_by[problem.kind(facts.kind).eligible], workload) != workload) {
          std::ignore = std::ranges::find_if(problem.eligible_nodes(facts.kind), note);
        }
      }
    }
    return reaches;
  }

  std::shared_ptr<const Tables> tables_;
  Tallies<int> counts_;
  std::vector<Group> groups_;
  int total_ = 0;
  int unmet_ = 0;
};

}  // namespace

std::unique_ptr<Wishes> wish_for_distinct_nodes(const Placement& start) {
  Topology nodes{.domains = start.problem().node_count()};
  for (NodeId node = 0; node < nodes.domains; ++node) nodes.domain_of.push_back(node);
  return std::make_unique<DistinctDomains>(start, std::move(nodes));
}

std::unique_ptr<Wishes> wish_for_distinct_zones(const Placement& start) {
  Topology zones;
  for (NodeId node = 0; node < start.problem().node_count(); ++node) {
    zones.domain_of.push_back(start.problem().node(node).zone);
    zones.domains = std::max(zones.domains, zones.domain_of.back() + 1);
  }
  return std::make_unique<DistinctDomains>(start, std::move(zones));
}

}  // namespace stowage
