// The oracle's rules of placement.

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/support/oracle.hpp"

namespace stowage::testing {
namespace {

bool wants(const Pod& pod, const Node& host) {
  const Constraints& asks = pod.constraints;
  return asks.node_selector.matches(host.labels) &&
         (!asks.node_affinity || asks.node_affinity->matches(host.name, host.labels));
}

bool tolerates(const Pod& pod, const Node& host) {
  return std::ranges::all_of(host.taints, [&](const Taint& taint) {
    return taint.effect == TaintEffect::prefer_no_schedule ||
           std::ranges::any_of(pod.constraints.tolerations,
                               [&](const auto& each) { return each.covers(taint); });
  });
}

bool ports_clash(const Pod& pod, const Pod& other) {
  for (const HostPort& mine : pod.constraints.host_ports) {
    for (const HostPort& theirs : other.constraints.host_ports) {
      const std::set<std::string> addresses = {mine.address, theirs.address};
      if (mine.port == theirs.port && mine.protocol == theirs.protocol &&
          (addresses.size() == 1 || addresses.contains("0.0.0.0"))) {
        return true;
      }
    }
  }
  return false;
}

double amount(const Resources& resources, const std::string& resource) {
  return static_cast<double>(amount_of(resources, resource));
}

}  // namespace

double Oracle::load(const Pod& pod, const std::string& resource, int period) const {
  const auto* curve = snapshot_.forecast.curve(pod, resource);
  return curve != nullptr ? static_cast<double>(curve->at(period)) : amount(pod.requests, resource);
}

double Oracle::background(const std::string& node, const std::string& resource, int period) const {
  const auto& nodes = snapshot_.forecast.nodes;
  const std::string& name = added_.contains(node) ? added_.at(node).like : node;
  if (!nodes.contains(name) || !nodes.at(name).contains(resource)) return 0;
  return static_cast<double>(nodes.at(name).at(resource).at(period));
}

int Oracle::volumes(const Pod& pod, const std::string& driver) const {
  return static_cast<int>(std::ranges::count_if(pod.claims, [&](const std::string& claim) {
    return snapshot_.volumes.contains(claim) && snapshot_.volumes.at(claim).driver == driver;
  }));
}

bool Oracle::has_room_for(const Pod& pod, const Pods& others, const Node& host,
                          const std::string& resource) const {
  const bool csv = snapshot_.source == Snapshot::Source::csv;
  const double supply = amount(host.allocatable, resource);
  const double overcommit = csv ? settings_.limits.overcommit.of(kind_of(resource), 1) : 1;
  double requested = amount(pod.requests, resource);
  const bool asks = requested > 0;
  for (const Pod* other : others) requested += amount(other->requests, resource);
  if ((asks || csv) && requested > supply * overcommit + 1e-3) return false;
  bool uses = false;
  double peak = 0;
  for (int period = 0; period < snapshot_.forecast.periods; ++period) {
    double total = load(pod, resource, period);
    uses |= total > 0;
    for (const Pod* other : others) total += load(*other, resource, period);
    peak = std::max(peak, total + background(host.name, resource, period));
  }
  return !(uses || csv) || peak <= supply * settings_.limits.ceiling.of(kind_of(resource), 1) + 1e-3;
}

bool Oracle::has_room(const Pod& pod, const Node& host) const {
  Pods others = pods_on(host.name);
  for (const Pod& other : leaving_) {
    if (other.node == host.name) others.push_back(&other);
  }
  for (const auto& [driver, most] : host.volume_limits) {
    int attached = volumes(pod, driver);
    if (attached == 0 && snapshot_.source == Snapshot::Source::kubernetes) continue;
    for (const Pod* other : others) attached += volumes(*other, driver);
    if (attached > most) return false;
  }
  return std::ranges::all_of(resources_,
                             [&](const std::string& each) { return has_room_for(pod, others, host, each); });
}

bool Oracle::is_clogged(const Node& host) const {
  Resources held;
  Resources supply = host.allocatable;
  for (const auto& [driver, most] : host.volume_limits) supply[driver] = most;
  for (const Pod* pod : pods_on(host.name)) {
    if (!original(pod->name).terminating()) continue;
    for (const auto& [resource, asked] : pod->requests) held[resource] += asked;
    for (const auto& [driver, most] : host.volume_limits) held[driver] += volumes(*pod, driver);
  }
  return std::ranges::any_of(supply, [&](const auto& each) {
    return each.second > 0 &&
           amount(held, each.first) > settings_.limits.terminating_share * static_cast<double>(each.second);
  });
}

bool Oracle::keeps_colocation(const Pod& pod, const Node& host) const {
  std::map<std::string, int> counts = {{pod.workload, 1}};
  for (const Pod* other : pods_on(host.name)) ++counts[other->workload];
  return std::ranges::all_of(snapshot_.colocations, [&](const Colocation& limit) {
    return counts[limit.workload] == 0 || counts[limit.other] <= limit.max_per_node;
  });
}

bool Oracle::needs_unknown_labels(const PodTerm& term) const {
  if (!snapshot_.namespaces.empty() || !term.namespace_selector) return false;
  return std::ranges::any_of(term.namespace_selector->requirements, [](const Requirement& each) {
    return each.key != "kubernetes.io/metadata.name";
  });
}

bool Oracle::names(const PodTerm& term, const Pod& owner, const Pod& other, bool if_unknown) const {
  if (!term.selector || !term.selector->matches(other.labels)) return false;
  if (std::ranges::count(term.namespaces, other.space) > 0) return true;
  if (!term.namespace_selector) return term.namespaces.empty() && other.space == owner.space;
  if (if_unknown && needs_unknown_labels(term)) return true;
  return term.namespace_selector->matches(snapshot_.namespaces.contains(other.space)
                                              ? snapshot_.namespaces.at(other.space)
                                              : Labels{{"kubernetes.io/metadata.name", other.space}});
}

bool Oracle::together(const PodTerm& term, const Node& host, const Pod& other) const {
  if (other.node.empty()) return false;
  const Labels& theirs = node(other.node).labels;
  const std::string& key = term.topology_key;
  return host.labels.contains(key) && theirs.contains(key) && host.labels.at(key) == theirs.at(key);
}

bool Oracle::is_repelled(const Pod& pod, const Node& host) const {
  for (const auto& [name, other] : pods_) {
    for (const PodTerm& term : pod.constraints.anti_affinity) {
      if (names(term, pod, other, true) && together(term, host, other)) return true;
    }
    for (const PodTerm& term : other.constraints.anti_affinity) {
      if (names(term, other, pod, true) && together(term, host, other)) return true;
    }
  }
  return false;
}

bool Oracle::has_company(const Pod& pod, const Node& host, bool arriving, const Names& released) const {
  const std::vector<PodTerm>& terms = pod.constraints.affinity;
  if (terms.empty() || pod.terminating()) return true;
  const auto suits = [&](const Pod& other) {
    return std::ranges::all_of(terms, [&](const PodTerm& term) { return names(term, pod, other); });
  };
  Pods peers;
  bool goes_first = suits(pod);
  for (const auto& [name, other] : pods_) {
    if (&other == &pod || other.node.empty() || released.contains(other.node) || !suits(other)) continue;
    const Labels& labels = node(other.node).labels;
    if (std::ranges::none_of(terms,
                             [&](const PodTerm& term) { return labels.contains(term.topology_key); })) {
      continue;
    }
    if (!other.terminating()) peers.push_back(&other);
    if (!other.terminating() || arriving) goes_first = false;
  }
  return std::ranges::all_of(terms, [&](const PodTerm& term) {
    const auto near = [&](const Pod* peer) { return together(term, host, *peer); };
    return host.labels.contains(term.topology_key) && (goes_first || std::ranges::any_of(peers, near));
  });
}

bool Oracle::strands_a_pod(const Names& released) const {
  return std::ranges::any_of(pods_, [&](const auto& entry) {
    const Pod& pod = entry.second;
    if (pod.node.empty()) return false;
    if (alone_at_start_.contains(pod.name) && pod.node == original(pod.name).node) return false;
    return !has_company(pod, node(pod.node), false) ||
           (!released.contains(pod.node) && !has_company(pod, node(pod.node), false, released));
  });
}

bool Oracle::spread_allows(const SpreadConstraint& constraint, const Pod& pod, const Node& host) const {
  const std::string& key = constraint.topology_key;
  if (!host.labels.contains(key)) return false;
  const auto takes_part = [&](const Node& each) {
    const auto labelled = [&](const auto& other) {
      return !other.hard || each.labels.contains(other.topology_key);
    };
    return std::ranges::all_of(pod.constraints.spread, labelled) &&
           (!constraint.honor_node_affinity || wants(pod, each)) &&
           (!constraint.honor_taints || tolerates(pod, each));
  };
  const auto counted = [&](const Pod& other) {
    return other.space == pod.space && constraint.selector && !constraint.selector->requirements.empty() &&
           constraint.selector->matches(other.labels);
  };
  std::map<std::string, int> counts;
  const auto note_domain = [&](const Node& each) {
    if (takes_part(each) && !gone_.contains(each.name)) counts[each.labels.at(key)] = 0;
  };
  std::ranges::for_each(snapshot_.nodes, note_domain);
  for (const auto& [name, each] : added_) note_domain(each);
  for (const auto& [name, other] : pods_) {
    const bool serves = !other.terminating() || outgoing_.contains(name);
    if (!other.node.empty() && serves && counted(other) && takes_part(node(other.node))) {
      ++counts[node(other.node).labels.at(key)];
    }
  }
  int least = std::ssize(counts) < constraint.min_domains ? 0 : std::numeric_limits<int>::max();
  for (const auto& [domain, count] : counts) least = std::min(least, count);
  return counts[host.labels.at(key)] + (counted(pod) ? 1 : 0) - least <= constraint.max_skew;
}

/// The random clusters give every node an architecture or none, and no rule of theirs names one.
bool Oracle::can_run(const Pod& pod, const Node& host) const {
  if (allows(Hold::cross_architecture, original(pod.name)) || pod.node_bound) return true;
  Names proven;
  for (const Pod& other : snapshot_.pods) {
    const bool sibling = !pod.workload.empty() && other.workload == pod.workload && other.ready;
    if (!other.node.empty() && (sibling || other.name == pod.name))
      proven.insert(node(other.node).architecture);
  }
  return proven.empty() || proven.contains(host.architecture);
}

Oracle::Names Oracle::fixed_refusals(const Pod& pod, const Node& host) const {
  Names rules;
  if (fatal(host.name) || host.cordoned || host.being_removed) rules.insert("node-state");
  if (!wants(pod, host)) rules.insert("node-affinity");
  if (!can_run(pod, host)) rules.insert("cross-architecture");
  if (!tolerates(pod, host)) rules.insert("taint");
  for (const std::string& claim : pod.claims) {
    if (!snapshot_.volumes.contains(claim)) continue;
    for (const NodeAffinity& reach : snapshot_.volumes.at(claim).reach) {
      if (!reach.matches(host.name, host.labels)) rules.insert("volume");
    }
    if (std::ranges::count(host.missing_drivers, snapshot_.volumes.at(claim).driver) > 0)
      rules.insert("volume-driver");
  }
  return rules;
}

Oracle::Names Oracle::refusals(const std::string& name, const std::string& target) const {
  const Pod& pod = pods_.at(name);
  const Node& host = node(target);
  Names rules = fixed_refusals(pod, host);
  if (!has_room(pod, host)) rules.insert("capacity");
  if (is_clogged(host)) rules.insert("terminating-share");
  if (!keeps_colocation(pod, host)) rules.insert("colocation");
  if (is_repelled(pod, host)) rules.insert("pod-anti-affinity");
  if (!has_company(pod, host, true)) rules.insert("pod-affinity");
  for (const Pod* other : pods_on(target)) {
    if (ports_clash(pod, *other)) rules.insert("host-port");
  }
  for (const SpreadConstraint& constraint : pod.constraints.spread) {
    if (constraint.hard && !spread_allows(constraint, pod, host)) rules.insert("topology-spread");
  }
  return rules;
}

bool Oracle::is_demand(const Pod& pod) const {
  if (pod.node_bound || pod.terminating()) return false;
  if (!pod.node.empty()) return true;
  return movable(pod.name) && std::ranges::any_of(snapshot_.nodes, [&](const Node& host) {
           Node bare = host;
           bare.name.clear();  // So that it has no load of its own.
           const auto fits = [&](const std::string& each) { return has_room_for(pod, {}, bare, each); };
           return fixed_refusals(pod, host).empty() && std::ranges::all_of(resources_, fits);
         });
}

bool Oracle::reserve_holds(const std::string& resource, const Names& released) const {
  const int periods = snapshot_.forecast.periods;
  std::vector<double> demand(periods);
  std::map<std::string, double> overhead;
  std::map<std::string, double> hosted;
  for (const Pod& pod : snapshot_.pods) {
    const bool counts = is_demand(pod);
    for (int period = 0; period < periods; ++period) {
      if (counts) demand[period] += load(pod, resource, period);
      if (counts) hosted[pod.node] += load(pod, resource, period) / periods;
      if (pod.node_bound) overhead[pod.node] += load(pod, resource, period) / periods;
    }
  }
  double all = 0;
  double kept = 0;
  for (const Node& host : nodes()) {
    double supply = amount(host.allocatable, resource) - overhead[host.like.empty() ? host.name : host.like];
    for (int period = 0; period < periods; ++period)
      supply -= background(host.name, resource, period) / periods;
    supply = fatal(host.name) ? 0 : std::max(supply, 0.0);
    if (host.cordoned || host.being_removed || host.control_plane)
      supply = std::min(supply, hosted[host.name]);
    all += host.like.empty() ? supply : 0;
    kept += released.contains(host.name) ? 0 : supply;
  }
  return kept >= std::min(all, std::ranges::max(demand) * (1 + settings_.limits.reserve)) * (1 - 1e-9);
}

bool Oracle::leaves_the_reserve(const Names& released) const {
  return settings_.limits.reserve <= 0 || std::ranges::all_of(resources_, [&](const std::string& resource) {
           return kind_of(resource) == ResourceKind::other || reserve_holds(resource, released);
         });
}

}  // namespace stowage::testing
