#include "live/apply/precedence.hpp"

#include <algorithm>

namespace stowage {
namespace {

bool names(const Snapshot& snapshot, const PodTerm& term, const Pod& owner, const Pod& other) {
  if (!term.selector || !term.selector->matches(other.labels)) return false;
  if (term.namespaces.empty() && !term.namespace_selector) return owner.space == other.space;
  const auto labels = snapshot.namespaces.find(other.space);
  return std::ranges::count(term.namespaces, other.space) > 0 ||
         (term.namespace_selector &&
          (labels == snapshot.namespaces.end() || term.namespace_selector->matches(labels->second)));
}

bool is_drawn_to(const Snapshot& snapshot, const Pod& pod, const Pod& other) {
  return std::ranges::any_of(pod.constraints.affinity,
                             [&](const PodTerm& term) { return names(snapshot, term, pod, other); });
}

bool counts(const Snapshot& snapshot, const Pod& pod, const Pod& other) {
  return is_drawn_to(snapshot, pod, other) ||
         std::ranges::any_of(pod.constraints.spread, [&](const SpreadConstraint& spread) {
           return spread.hard && pod.space == other.space && spread.selector &&
                  spread.selector->matches(other.labels);
         });
}

bool ports_clash(const Pod& one, const Pod& other) {
  return std::ranges::any_of(one.constraints.host_ports, [&](const HostPort& port) {
    return std::ranges::any_of(other.constraints.host_ports,
                               [&](const HostPort& each) { return port.clashes(each); });
  });
}

/// `together` says whether the two share a domain of a topology key.
template <typename Together>
bool repel(const Snapshot& snapshot, const Pod& one, const Pod& other, Together together) {
  const auto avoids = [&](const Pod& pod, const Pod& avoided) {
    return std::ranges::any_of(pod.constraints.anti_affinity, [&](const PodTerm& term) {
      return names(snapshot, term, pod, avoided) && together(term.topology_key);
    });
  };
  return avoids(one, other) || avoids(other, one);
}

}  // namespace

bool order_matters(const Snapshot& snapshot, const Pod& one, const Pod& other) {
  return counts(snapshot, one, other) || counts(snapshot, other, one);
}

bool may_block(const Snapshot& snapshot, const Pod& old, const Pod& newcomer) {
  return ports_clash(old, newcomer) || is_drawn_to(snapshot, newcomer, old) ||
         repel(snapshot, old, newcomer, [](const std::string&) { return true; });
}

bool blocks(const Snapshot& snapshot, const Pod& old, const Pod& newcomer, const Node& target) {
  const auto source = snapshot.find_node(old.node);
  if (!source) return false;
  const Labels& labels = snapshot.nodes[*source].labels;
  const auto together = [&](const std::string& key) {
    return labels.contains(key) && target.labels.contains(key) && labels.at(key) == target.labels.at(key);
  };
  // Only a pod that names its own kind may go first, and a Terminating one takes that right away.
  const bool holds_first_place =
      is_drawn_to(snapshot, newcomer, old) && is_drawn_to(snapshot, newcomer, newcomer);
  return (old.node == target.name && ports_clash(old, newcomer)) || holds_first_place ||
         repel(snapshot, old, newcomer, together);
}

}  // namespace stowage
