#include "models/standby.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "models/node_filter.hpp"
#include "models/problem.hpp"

namespace stowage {
namespace {

class Chooser {
 public:
  explicit Chooser(const Problem& problem)
      : problem_(problem), snapshot_(problem.snapshot()), sizes_(problem.sizes()), filter_(snapshot_) {
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      const std::vector<Amount> limit(sizes_.limit(node), sizes_.limit(node) + sizes_.width());
      hosts_.push_back({limit, limit, problem.node(node).pinned});
    }
    for (PodId id = 0; id < problem.pod_count(); ++id) {
      const PodFacts& pod = problem.pod(id);
      if (pod.home == no_node) continue;
      Host& host = hosts_[pod.home];
      host.kept |= pod.needs_node && !pod.movable;
      any_stopping_ |= stopping(id);
      if (!problem.kind(pod.kind).terminating && problem.node(pod.home).takes_pods)
        places_[problem.kind(pod.kind).workload].push_back(pod.home);
      if (pod.clearable) continue;
      take(host.free_now, pod.kind);
      if (!stopping(id)) take(host.free_soon, pod.kind);
    }
  }

  void provide_for_pod(PodId id) {
    const PodFacts& facts = problem_.pod(id);
    const Pod& pod = snapshot_.pods[id];
    if (pod.node_bound) return;
    if (pod.terminating()) {
      // A ReplicaSet's replacement is in the snapshot already. A StatefulSet's comes only once the old pod
      // has gone.
      if (pod.controller != Controller::stateful_set || facts.home == no_node ||
          !snapshot_.nodes[facts.home].ready)
        return;
      if (problem_.node(facts.home).takes_pods) {
        book(facts.home, id, "its StatefulSet will start it again");
      } else {
        find_room(id, "its StatefulSet will start it again");
      }
    } else if (facts.home == no_node) {
      if (!facts.movable) {
        find_room(id, "it is Pending, and not ours to place");
      } else if (any_stopping_ && !fits_now(id)) {
        find_room(id, "it is Pending until a Terminating pod has gone");
      }
    } else if (pod.controller != Controller::none) {
      const bool doomed = snapshot_.nodes[facts.home].being_removed ||
                          (problem_.node(facts.home).grade == Grade::fatal && !facts.movable);
      if (doomed) find_room(id, "its own node is failing or being removed");
    }
  }

  /// A volume that only one node can reach would go with that node.
  void provide_for_volumes() {
    std::set<std::string_view> in_use;
    for (const Pod& pod : snapshot_.pods) {
      if (!pod.node.empty() && !pod.terminating()) in_use.insert(pod.claims.begin(), pod.claims.end());
    }
    for (const auto& [claim, volume] : snapshot_.volumes) {
      if (in_use.contains(claim) || volume.reach.empty()) continue;
      NodeSet nodes = filter_.matching(volume.reach.front());
      for (const NodeAffinity& reach : volume.reach) nodes &= filter_.matching(reach);
      const std::vector<NodeId> members = nodes.members();
      if (members.size() == 1)
        keep(members.front(), no_pod, fmt::format("no other node can reach the volume of {}", claim));
    }
  }

  /// With fewer domains than minDomains, the scheduler would refuse most of a workload's new pods.
  void provide_for_domains(const PodClass& kind, const SpreadConstraint& spread) {
    NodeSet nodes = filter_.labelled(spread.topology_key);
    if (spread.honor_node_affinity) nodes &= filter_.wanted(kind.constraints);
    if (spread.honor_taints) nodes &= filter_.tolerated(kind.constraints.tolerations);
    std::vector<NodeId> members = nodes.members();
    std::ranges::sort(members, {}, [&](NodeId node) {
      return std::tuple(!hosts_[node].kept, !problem_.node(node).takes_pods, problem_.node(node).price, node);
    });
    std::map<std::string_view, NodeId> chosen;
    for (auto node = members.begin(); node != members.end() && std::ssize(chosen) < spread.min_domains;
         ++node) {
      chosen.try_emplace(snapshot_.nodes[*node].labels.find(spread.topology_key)->second, *node);
    }
    if (std::ssize(chosen) < spread.min_domains) return;
    for (const auto& [domain, node] : chosen) {
      keep(node, static_cast<PodId>(kind.example - snapshot_.pods.data()),
           fmt::format("its spread needs {} of {}", spread.min_domains, spread.topology_key));
    }
  }

  std::vector<Standby> result() && {
    std::vector<Standby> all;
    for (auto& [node, standby] : standbys_) {
      // Room that a stopping pod holds is never given away, so only the rest must be left free.
      for (int column = 0; column < sizes_.width(); ++column) {
        const Host& host = hosts_[node];
        standby.room.push_back(std::max<Amount>(0, host.free_now[column] - host.free_soon[column]));
      }
      all.push_back(std::move(standby));
    }
    return all;
  }

 private:
  struct Host {
    std::vector<Amount> free_now;
    std::vector<Amount>
        free_soon;  ///< Once its stopping pods have gone, and those that it stands by for have come.
    bool kept = false;
  };

  bool stopping(PodId id) const { return problem_.kind_of(id).terminating && !problem_.pod(id).stuck; }

  void take(std::vector<Amount>& free, ClassId kind) const {
    for (int column = 0; column < sizes_.width(); ++column) free[column] -= sizes_.request(kind)[column];
  }

  bool fits(const std::vector<Amount>& free, ClassId kind) const {
    return std::ranges::equal(free, std::span(sizes_.request(kind), sizes_.width()),
                              [](Amount room, Amount asked) { return asked == 0 || asked <= room; });
  }

  /// Counts a Pending pod in where it fits as things are, so that the next one cannot count on the same room.
  bool fits_now(PodId id) {
    const ClassId kind = problem_.pod(id).kind;
    const std::span<const NodeId> nodes = problem_.eligible_nodes(kind);
    // Room only shrinks, so the next pod of the class need not try the nodes that refused this one.
    for (std::size_t& at = first_open_[kind]; at < nodes.size(); ++at) {
      const NodeId node = nodes[at];
      if (!fits(hosts_[node].free_now, kind) || beside_a_sibling(id, node)) continue;
      take(hosts_[node].free_now, kind);
      take(hosts_[node].free_soon, kind);
      places_[problem_.kind(kind).workload].push_back(node);
      return true;
    }
    return false;
  }

  /// Whether the pod's host ports or its anti-affinity to its own kind would keep it off the node.
  bool beside_a_sibling(PodId id, NodeId node) {
    const Pod& pod = snapshot_.pods[id];
    if (pod.constraints.host_ports.empty() && pod.constraints.anti_affinity.empty()) return false;
    const Labels& here = snapshot_.nodes[node].labels;
    if (pod.constraints.host_ports.empty() && pod.constraints.anti_affinity.empty()) return false;
    return std::ranges::any_of(places_[problem_.kind_of(id).workload], [&](NodeId other) {
      const Labels& there = snapshot_.nodes[other].labels;
      const auto parts_them = [&](const PodTerm& term) {
        const std::string& key = term.topology_key;
        return term.selector && term.selector->matches(pod.labels) && here.contains(key) &&
               there.contains(key) && here.at(key) == there.at(key);
      };
      return (other == node && !pod.constraints.host_ports.empty()) ||
             std::ranges::any_of(pod.constraints.anti_affinity, parts_them);
    });
  }

  void keep(NodeId node, PodId pod, const std::string& why) {
    standbys_.try_emplace(node, node, pod, why);
    hosts_[node].kept = true;
  }

  void book(NodeId node, PodId pod, const char* why) {
    keep(node, pod, why);
    const PodFacts& facts = problem_.pod(pod);
    places_[problem_.kind(facts.kind).workload].push_back(node);
    // A stuck pod that stays holds the room for its own replacement.
    if (!facts.stuck || facts.clearable || facts.home != node) take(hosts_[node].free_soon, facts.kind);
  }

  void find_room(PodId id, const char* why) {
    const ClassId kind = problem_.pod(id).kind;
    const Pod& pod = snapshot_.pods[id];
    NodeSet nodes = filter_.wanted(pod.constraints);
    nodes &= filter_.tolerated(pod.constraints.tolerations);
    for (const std::string& claim : pod.claims) {
      const auto volume = snapshot_.volumes.find(claim);
      if (volume == snapshot_.volumes.end()) continue;
      for (const NodeAffinity& reach : volume->second.reach) nodes &= filter_.matching(reach);
    }
    std::vector<NodeId> able = nodes.members();
    std::erase_if(able, [&](NodeId node) {
      return !problem_.node(node).takes_pods || !fits(hosts_[node].free_soon, kind) ||
             beside_a_sibling(id, node);
    });
    if (able.empty()) return;
    book(std::ranges::min(
             able, {}, [&](NodeId node) { return std::pair(!hosts_[node].kept, problem_.node(node).price); }),
         id, why);
  }

  const Problem& problem_;
  const Snapshot& snapshot_;
  const Sizes& sizes_;
  NodeFilter filter_;
  std::vector<Host> hosts_;
  std::map<NodeId, Standby> standbys_;
  std::map<int, std::vector<NodeId>> places_;  ///< By workload: where its pods are or are expected.
  std::map<ClassId, std::size_t> first_open_;
  bool any_stopping_ = false;
};

}  // namespace

std::vector<Standby> choose_standbys(const Problem& problem) {
  Chooser chooser(problem);
  chooser.provide_for_volumes();
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) chooser.provide_for_pod(pod);
  for (const PodClass& kind : problem.classes()) {
    for (const SpreadConstraint& spread : kind.constraints.spread) {
      if (spread.hard && spread.min_domains > 1 && kind.needs_node())
        chooser.provide_for_domains(kind, spread);
    }
  }
  return std::move(chooser).result();
}

}  // namespace stowage
