#include "models/counters/relations.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "models/class_index.hpp"

namespace stowage {
namespace {

/// A term, with its selector resolved.
struct Resolved {
  std::vector<ClassId> members;
  std::string key;
  bool attracts = false;
  int weight = 100;
  std::set<std::string> fellow_keys;

  auto operator<=>(const Resolved&) const = default;
};

std::vector<Resolved> resolve(const ClassIndex& index, const PodClass& owner, Relations::Kind kind) {
  const Constraints& asks = owner.constraints;
  const auto named = [&](const PodTerm& term) { return index.named_by(term, owner.example->space); };
  std::vector<Resolved> terms;
  if (kind == Relations::Kind::required_anti_affinity) {
    for (const PodTerm& term : asks.anti_affinity) {
      terms.push_back({index.perhaps_named_by(term, owner.example->space), term.topology_key});
    }
    return terms;
  }
  if (owner.terminating) return terms;
  if (kind == Relations::Kind::preferred) {
    for (const auto& [term, weight] : asks.preferred_affinity) {
      terms.push_back({named(term), term.topology_key, true, weight});
    }
    for (const auto& [term, weight] : asks.preferred_anti_affinity) {
      terms.push_back({named(term), term.topology_key, false, weight});
    }
    return terms;
  }
  if (asks.affinity.empty()) return terms;
  // Only a pod that matches all of the terms at once is company.
  std::vector<ClassId> members = named(asks.affinity[0]);
  for (const PodTerm& term : std::span(asks.affinity).subspan(1)) {
    const std::vector<ClassId> also = named(term);
    std::erase_if(members, [&](ClassId each) { return !std::ranges::binary_search(also, each); });
  }
  for (const PodTerm& term : asks.affinity) {
    Resolved& added = terms.emplace_back(members, term.topology_key, true);
    for (const PodTerm& other : asks.affinity) {
      if (other.topology_key != term.topology_key) added.fellow_keys.insert(other.topology_key);
    }
  }
  return terms;
}

Relations::Role& role_in(std::vector<Relations::Role>& roles, int relation) {
  const auto found = std::ranges::find(roles, relation, &Relations::Role::relation);
  return found != roles.end() ? *found : roles.emplace_back(relation);
}

void enrol(const Problem& problem, Relations::Kind kind, std::span<const ClassId> named, int relation,
           std::vector<std::vector<Relations::Role>>& roles) {
  for (const ClassId each : named) {
    if (!problem.kind(each).terminating || kind == Relations::Kind::required_anti_affinity) {
      roles[each].push_back({.relation = relation, .member = true});
    } else if (kind == Relations::Kind::required_affinity) {
      roles[each].push_back({.relation = relation, .leaving = true});
    }
  }
}

/// Counts a pod in or out of a cell, and returns the change in the terms unmet there.
int alter(Relations::Cell& cell, bool attracts, bool member, int change, int owners) {
  const auto unmet = [&] { return attracts ? cell.lonely() : cell.owners() - cell.lonely(); };
  const int before = unmet();
  cell.members += member ? change : 0;
  (member ? cell.member_owners : cell.other_owners) += owners;
  return unmet() - before;
}

}  // namespace

Relations::Relations(const Problem& problem, Kind kind) {
  const ClassIndex index(problem.snapshot(), problem.classes());
  Topologies topologies(problem.snapshot());
  Tables tables{.roles = std::vector<std::vector<Role>>(problem.class_count()),
                .required = kind != Kind::preferred};
  std::map<Resolved, int> numbers;
  for (ClassId owner = 0; owner < problem.class_count(); ++owner) {
    for (const Resolved& term : resolve(index, problem.kind(owner), kind)) {
      const auto [entry, fresh] = numbers.try_emplace(term, static_cast<int>(numbers.size()));
      if (fresh) {
        const auto topology = topologies.of(term.key);
        Relation& added = tables.relations.emplace_back(topology, cells_.add(*topology), term.attracts,
                                                        term.weight / 100.0);
        for (const std::string& key : term.fellow_keys) added.fellows.push_back(topologies.of(key));
        enrol(problem, kind, term.members, entry->second, tables.roles);
      }
      Role& role = role_in(tables.roles[owner], entry->second);
      if (!role.owner) tables.wishes += problem.kind(owner).pods * tables.relations[entry->second].weight;
      role.owner = true;
    }
  }
  totals_.resize(tables.relations.size());
  tables_ = std::make_shared<const Tables>(std::move(tables));
}

int Relations::unmet(int id) const {
  const Totals& totals = totals_[id];
  const bool only_one = tables_->required && relation(id).attracts && totals.members == 1;
  return totals.unmet - (only_one ? totals.member_owners : 0);
}

double Relations::estimate(ClassId kind, NodeId from, NodeId to) const {
  double total = 0;
  for (const Role& role : roles(kind)) {
    const Relation& each = relation(role.relation);
    if (from != no_node && domain(role.relation, from) == domain(role.relation, to)) continue;
    const auto change_at = [&](NodeId node, int change) {
      const int at = domain(role.relation, node);
      if (at < 0) return each.attracts && role.owner ? change : 0;
      Cell copy = cell(role.relation, at);
      return alter(copy, each.attracts, role.member, change, role.owner ? change : 0);
    };
    total += each.weight * (change_at(to, 1) + (from == no_node ? 0 : change_at(from, -1)));
  }
  return total;
}

void Relations::count(ClassId kind, NodeId node, int change, bool as_owner) {
  for (const Role& role : roles(kind)) {
    const Relation& each = relation(role.relation);
    Totals& totals = totals_[role.relation];
    const int before = unmet(role.relation);
    const int owners = role.owner && as_owner ? change : 0;
    const int at = each.topology->domain_of[node];
    if (at < 0) {
      totals.unmet += each.attracts ? owners : 0;
    } else {
      cells_.update(each.tally, at, [&](Cell& cell) {
        totals.unmet += alter(cell, each.attracts, role.member, change, owners);
      });
      totals.member_owners += role.member ? owners : 0;
    }
    const auto covers = [&](const auto& fellow) { return fellow->domain_of[node] >= 0; };
    if (at >= 0 || std::ranges::any_of(each.fellows, covers)) {
      totals.members += role.member ? change : 0;
      totals.leaving += role.leaving ? change : 0;
    }
    unmet_ += each.weight * (unmet(role.relation) - before);
  }
}

}  // namespace stowage
