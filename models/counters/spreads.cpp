#include "models/counters/spreads.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "models/class_index.hpp"
#include "models/node_filter.hpp"

namespace stowage {
namespace {

/// Works out which nodes and domains take part in a constraint, once for each distinct answer.
class Participants {
 public:
  struct Found {
    std::shared_ptr<const NodeSet> nodes;
    int domains = 0;
    int number = 0;
  };

  explicit Participants(const Problem& problem) : problem_(problem), filter_(problem.snapshot()) {}

  const Found& of(const Constraints& pod, const SpreadConstraint& constraint, const Topology& topology) {
    NodeSet nodes = filter_.labelled(constraint.topology_key);
    for (const SpreadConstraint& other : pod.spread) {
      if (other.hard == constraint.hard) nodes &= filter_.labelled(other.topology_key);
    }
    if (constraint.honor_node_affinity) nodes &= filter_.wanted(pod);
    if (constraint.honor_taints) nodes &= filter_.tolerated(pod.tolerations);
    const auto [entry, fresh] = known_.try_emplace({topology.key, nodes});
    if (fresh) {
      std::set<int> domains;
      for (const NodeId node : nodes.members()) {
        if (!problem_.is_new(node)) domains.insert(topology.domain_of[node]);
      }
      entry->second = {std::make_shared<const NodeSet>(nodes), static_cast<int>(domains.size()),
                       static_cast<int>(known_.size())};
    }
    return entry->second;
  }

 private:
  const Problem& problem_;
  NodeFilter filter_;
  std::map<std::pair<std::string, NodeSet>, Found> known_;
};

std::vector<ClassId> members_of(const Problem& problem, const ClassIndex& index, const PodClass& owner,
                                const SpreadConstraint& constraint) {
  // The scheduler counts no pod for an empty selector, though elsewhere that selects all.
  if (constraint.selector && constraint.selector->requirements.empty()) return {};
  std::vector<ClassId> members = index.in_namespace(constraint.selector, owner.example->space);
  std::erase_if(members, [&](ClassId kind) {
    return problem.kind(kind).terminating && !(constraint.hard && problem.kind(kind).outgoing);
  });
  return members;
}

}  // namespace

Spreads::Spreads(const Problem& problem, bool hard) {
  const ClassIndex index(problem.snapshot(), problem.classes());
  Topologies topologies(problem.snapshot());
  Participants participants(problem);
  Tables tables{.roles = std::vector<std::vector<Role>>(problem.class_count()),
                .existing = problem.existing_count()};
  std::map<std::tuple<std::vector<ClassId>, int, int, int>, int> numbers;
  for (ClassId id = 0; id < problem.class_count(); ++id) {
    const PodClass& owner = problem.kind(id);
    for (const SpreadConstraint& constraint : owner.constraints.spread) {
      if (constraint.hard != hard || owner.terminating) continue;
      const auto topology = topologies.of(constraint.topology_key);
      const auto& [nodes, domains, number] = participants.of(owner.constraints, constraint, *topology);
      const std::vector<ClassId> members = members_of(problem, index, owner, constraint);
      const auto [entry, fresh] =
          numbers.try_emplace({members, number, constraint.max_skew, constraint.min_domains}, size());
      if (fresh) {
        Spread& added = tables.spreads.emplace_back(topology, nodes, counts_.add(*topology),
                                                    constraint.max_skew, constraint.min_domains, 0, 0,
                                                    static_cast<int>(histograms_.size()), number - 1);
        tables.by_census.resize(std::max<std::size_t>(tables.by_census.size(), number));
        tables.by_census[added.census].push_back(entry->second);
        int stand_ins = 0;
        for (const ClassId member : members) {
          added.pods += problem.kind(member).pods;
          stand_ins += problem.kind(member).stand_ins;
          tables.roles[member].push_back({entry->second, true});
        }
        histograms_.push_back(domains);
        histograms_.resize(histograms_.size() + added.pods + stand_ins);
        added.crowd = std::max(added.pods + stand_ins, added.min_domains);
        ranges_.push_back({.domains = domains, .bar = added.max_skew});
      }
      std::vector<Role>& roles = tables.roles[id];
      const auto role = std::ranges::find(roles, entry->second, &Role::spread);
      (role != roles.end() ? *role : roles.emplace_back(entry->second)).owner = true;
    }
  }
  for (std::vector<int>& ids : tables.by_census)
    std::ranges::stable_sort(ids, std::greater{}, [&](int id) { return tables.spreads[id].crowd; });
  tables_ = std::make_shared<const Tables>(std::move(tables));
}

int Spreads::estimate(ClassId kind, NodeId from, NodeId to) const {
  int total = 0;
  for (const Role& role : roles(kind)) {
    const Spread& each = spread(role.spread);
    const auto domain_of = [&](NodeId node) {
      return node != no_node && each.nodes->contains(node) ? each.topology->domain_of[node] : -1;
    };
    const int source = domain_of(from);
    const int target = domain_of(to);
    if (!role.member || source == target) continue;
    const int floor = ranges_[role.spread].least;
    const int there = target < 0 ? -1 : count_in(role.spread, target);
    if (there == floor && histograms_[each.histogram + floor] == 1) {
      // Filling the only emptiest domain raises the bar for all the others.
      total -= excess(role.spread);
      continue;
    }
    const int bar = least(role.spread) + each.max_skew;
    total += (there >= bar ? 1 : 0) - (source >= 0 && count_in(role.spread, source) > bar ? 1 : 0);
  }
  return total;
}

void Spreads::count(ClassId kind, NodeId node, int change) {
  for (const Role& role : roles(kind)) {
    const Spread& each = spread(role.spread);
    if (!role.member || !each.nodes->contains(node)) continue;
    counts_.update(each.tally, each.topology->domain_of[node], [&](int& pods) {
      shift(role.spread, pods, pods + change);
      pods += change;
    });
  }
}

/// One domain goes from holding `from` pods to `to`, which is one more or one fewer.
void Spreads::shift(int id, int from, int to) {
  int* domains_with = &histograms_[spread(id).histogram];
  Range& range = ranges_[id];
  --domains_with[from];
  ++domains_with[to];
  if (to < range.least || domains_with[range.least] == 0) range.least = to;
  if (to > range.most || domains_with[range.most] == 0) range.most = to;
  if (const int higher = std::max(from, to); higher > range.bar) {
    range.excess += to - from;
    excess_ += to - from;
    if (higher == range.bar + 1) range.above += to - from;
  }
  move_bar(id);
}

std::vector<std::pair<int, int>> Spreads::count_present(NodeId node, int change) {
  censuses_.resize(tables_->by_census.size());
  std::vector<std::pair<int, int>> changed;
  for (std::size_t number = 0; number < censuses_.size(); ++number) {
    const Spread& example = spread(tables_->by_census[number].front());
    if (!example.nodes->contains(node)) continue;
    Census& census = censuses_[number];
    if (census.nodes_in.empty()) {
      census.nodes_in.resize(example.topology->domains);
      for (const NodeId each : example.nodes->members()) {
        if (each < tables_->existing)
          census.domains += census.nodes_in[example.topology->domain_of[each]]++ == 0 ? 1 : 0;
      }
    }
    int& nodes = census.nodes_in[example.topology->domain_of[node]];
    nodes += change;
    if (nodes != (change > 0 ? 1 : 0)) continue;
    const int fewer = std::min(census.domains, census.domains + change);
    census.domains += change;
    for (const int id : tables_->by_census[number]) {
      if (spread(id).crowd < fewer) break;
      changed.emplace_back(id, skew(id));
      set_domains(id, census.domains);
    }
  }
  return changed;
}

/// The domains that come or go are empty.
void Spreads::set_domains(int id, int domains) {
  int* domains_with = &histograms_[spread(id).histogram];
  Range& range = ranges_[id];
  domains_with[0] += domains - range.domains;
  range.domains = domains;
  range.least = 0;
  while (range.least < range.most && domains_with[range.least] == 0) ++range.least;
  move_bar(id);
}

/// Each step of the bar gives or takes one pod of excess in every domain above it.
void Spreads::move_bar(int id) {
  Range& range = ranges_[id];
  const auto domains_with = [&](int pods) {
    return pods > range.most ? 0 : histograms_[spread(id).histogram + pods];
  };
  const int bar = least(id) + spread(id).max_skew;
  excess_ -= range.excess;
  while (range.bar < bar) {
    range.excess -= range.above;
    range.above -= domains_with(++range.bar);
  }
  while (range.bar > bar) {
    range.above += domains_with(range.bar--);
    range.excess += range.above;
  }
  excess_ += range.excess;
}

}  // namespace stowage
