#include "models/standby.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <fmt/format.h>

#include "cluster/deployment.hpp"
#include "cluster/new_nodes.hpp"
#include "models/node_filter.hpp"
#include "models/node_pins.hpp"
#include "models/problem.hpp"

namespace stowage {
namespace {

std::string deployment_of(const Pod& pod) {
  const auto hash = pod.labels.find(std::string(template_hash_label));
  return hash == pod.labels.end() ? "" : deployment_above(pod.workload, hash->second);
}

class Chooser {
 public:
  explicit Chooser(const Problem& problem)
      : problem_(problem),
        snapshot_(problem.snapshot()),
        sizes_(problem.sizes()),
        filter_(snapshot_, NodeFilter::Nodes::existing) {
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      const std::vector<Amount> limit(sizes_.limit(node), sizes_.limit(node) + sizes_.width());
      hosts_.push_back({limit, limit, limit, problem.node(node).pinned});
    }
    for (PodId id = 0; id < problem.pod_count(); ++id) {
      const PodFacts& pod = problem.pod(id);
      if (stopping(id) && snapshot_.pods[id].controller == Controller::replica_set)
        wholly_stopping_.insert(deployment_of(snapshot_.pods[id]));
      if (pod.home == no_node) continue;
      Host& host = hosts_[pod.home];
      host.kept |= pod.needs_node && !pod.movable;
      any_stopping_ |= stopping(id);
      if (!problem.kind(pod.kind).terminating && problem.node(pod.home).takes_pods)
        places_[problem.kind(pod.kind).workload].push_back(pod.home);
      if (pod.clearable) continue;
      take(host.free_now, pod.kind);
      if (stopping(id)) continue;
      take(host.free_soon, pod.kind);
      if (!pod.movable) take(host.free_emptied, pod.kind);
    }
    wholly_stopping_.erase("");
    for (const Pod& pod : snapshot_.pods) {
      if (!wholly_stopping_.empty() && !pod.terminating()) wholly_stopping_.erase(deployment_of(pod));
    }
  }

  void provide_for_pod(PodId id) {
    const PodFacts& facts = problem_.pod(id);
    const Pod& pod = snapshot_.pods[id];
    if (pod.node_bound) return;
    if (pod.terminating()) {
      provide_for_successor(id);
    } else if (facts.home == no_node) {
      if (!shut_nodes_awaited_by(id).empty()) {
        await_shut_node(id);
      } else if (!facts.movable) {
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
      if (!pod.node.empty() && !pod.terminating() && !pod.node_bound)
        in_use.insert(pod.claims.begin(), pod.claims.end());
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

  /// Traffic reaches such a DaemonSet at its nodes' own addresses, so it must keep a node, and a sound one.
  void provide_for_pool(std::vector<PodId> pods) {
    const auto home = [&](PodId pod) { return problem_.pod(pod).home; };
    const auto sound = [&](PodId pod) {
      return snapshot_.pods[pod].ready && problem_.node(home(pod)).takes_pods;
    };
    if (std::ranges::any_of(pods, sound)) std::erase_if(pods, std::not_fn(sound));
    std::vector<NodeId> nodes(pods.size());
    std::ranges::transform(pods, nodes.begin(), home);
    const NodeId node = cheapest_to_keep(nodes);
    if (!hosts_[node].kept && !confines_a_pod(nodes))
      keep(node, *std::ranges::find(pods, node, home),
           "its DaemonSet serves from this pool, and needs a node of it");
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
    std::vector<Amount>
        free_emptied;  ///< Once its movable pods have gone too, and those that wait for it have come.
    bool kept = false;
  };

  bool stopping(PodId id) const { return problem_.kind_of(id).terminating && !problem_.pod(id).stuck; }

  /// Whether some running pod has no place outside these nodes, so that every plan keeps one of them.
  bool confines_a_pod(const std::vector<NodeId>& nodes) const {
    std::vector<bool> inside(problem_.node_count());
    for (const NodeId node : nodes) inside[node] = true;
    std::set<int> tried;
    return std::ranges::any_of(problem_.movable(), [&](PodId id) {
      const PodFacts& pod = problem_.pod(id);
      return pod.home != no_node && inside[pod.home] &&
             tried.insert(problem_.kind(pod.kind).eligible).second &&
             std::ranges::all_of(problem_.eligible_nodes(pod.kind),
                                 [&](NodeId node) { return inside[node]; });
    });
  }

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
    for (std::size_t& at = first_open_[kind]; at < nodes.size() && !problem_.is_new(nodes[at]); ++at) {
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
    standbys_.at(node).expected.push_back(pod);
    const PodFacts& facts = problem_.pod(pod);
    places_[problem_.kind(facts.kind).workload].push_back(node);
    // A stuck pod that stays holds the room for its own replacement.
    if (!facts.stuck || facts.clearable || facts.home != node) take(hosts_[node].free_soon, facts.kind);
  }

  /// Most replacements are in the snapshot already. A StatefulSet's comes only once the old pod has gone, and
  /// so do those of a Deployment that stops all its pods first.
  void provide_for_successor(PodId id) {
    const Pod& pod = snapshot_.pods[id];
    const NodeId home = problem_.pod(id).home;
    const bool of_stateful_set = pod.controller == Controller::stateful_set;
    if (home == no_node || !snapshot_.nodes[home].ready) return;
    if (!of_stateful_set && !(stopping(id) && wholly_stopping_.contains(deployment_of(pod)))) return;
    const char* why =
        of_stateful_set ? "its StatefulSet will start it again" : "its Deployment may start it again";
    if (problem_.node(home).takes_pods) {
      book(home, id, why);
    } else {
      find_room(id, why);
    }
  }

  /// The nodes that its selectors, volumes and needs allow.
  NodeSet suited_to(const Pod& pod) {
    NodeSet nodes = filter_.wanted(pod.constraints);
    nodes &= filter_.meeting(problem_.host_needs().of(pod));
    for (const std::string& claim : pod.claims) {
      const auto volume = snapshot_.volumes.find(claim);
      if (volume == snapshot_.volumes.end()) continue;
      for (const NodeAffinity& reach : volume->second.reach) nodes &= filter_.matching(reach);
    }
    return nodes;
  }

  /// The nodes that could take the pod but for a cordon, their health or a passing taint. Empty if a node
  /// that is open could ever take it.
  const std::vector<NodeId>& shut_nodes_awaited_by(PodId id) {
    const ClassId kind = problem_.pod(id).kind;
    const auto [entry, fresh] = shut_nodes_.try_emplace(kind);
    std::vector<NodeId>& shut = entry->second;
    if (!fresh) return shut;
    const Pod& pod = snapshot_.pods[id];
    const auto repels_for_good = [&](const Taint& taint) {
      return taint.effect != TaintEffect::prefer_no_schedule && !is_transient(taint) &&
             !tolerates(pod.constraints.tolerations, taint);
    };
    const NodeSet suited = suited_to(pod);
    for (NodeId node = 0; node < problem_.node_count(); ++node) {
      const Node& host = snapshot_.nodes[node];
      if (!suited.contains(node) || host.being_removed || !fits(hosts_[node].free_emptied, kind) ||
          std::ranges::any_of(host.taints, repels_for_good) ||
          !problem_.kind(kind).tenant.may_enter(problem_.tenancy().partitions().of(node)))
        continue;
      if (problem_.node(node).takes_pods && repelling_taint(pod.constraints.tolerations, host) == nullptr) {
        shut.clear();
        break;
      }
      shut.push_back(node);
    }
    return shut;
  }

  void await_shut_node(PodId id) {
    const ClassId kind = problem_.pod(id).kind;
    std::vector<NodeId> able = shut_nodes_awaited_by(id);
    std::erase_if(able, [&](NodeId node) {
      return !fits(hosts_[node].free_emptied, kind) || beside_a_sibling(id, node);
    });
    if (able.empty()) return;
    const NodeId node = cheapest_to_keep(able);
    keep(node, id, "only a node that is cordoned, unhealthy or starting could take it");
    const Node& host = snapshot_.nodes[node];
    if (host.ready && !host.cordoned && problem_.node(node).takes_pods)
      standbys_.at(node).expected.push_back(id);
    places_[problem_.kind(kind).workload].push_back(node);
    take(hosts_[node].free_emptied, kind);
  }

  NodeId cheapest_to_keep(const std::vector<NodeId>& nodes) const {
    return std::ranges::min(
        nodes, {}, [&](NodeId node) { return std::pair(!hosts_[node].kept, problem_.node(node).price); });
  }

  void find_room(PodId id, const char* why) {
    const ClassId kind = problem_.pod(id).kind;
    const Pod& pod = snapshot_.pods[id];
    NodeSet nodes = suited_to(pod);
    nodes &= filter_.tolerated(pod.constraints.tolerations);
    std::vector<NodeId> able = nodes.members();
    std::erase_if(able, [&](NodeId node) {
      return !problem_.node(node).takes_pods || !fits(hosts_[node].free_soon, kind) ||
             beside_a_sibling(id, node);
    });
    if (able.empty()) {
      await_shut_node(id);
    } else {
      book(cheapest_to_keep(able), id, why);
    }
  }

  const Problem& problem_;
  const Snapshot& snapshot_;
  const Sizes& sizes_;
  NodeFilter filter_;
  std::vector<Host> hosts_;
  std::map<NodeId, Standby> standbys_;
  std::map<int, std::vector<NodeId>> places_;  ///< By workload: where its pods are or are expected.
  std::map<ClassId, std::size_t> first_open_;
  std::map<ClassId, std::vector<NodeId>> shut_nodes_;
  std::set<std::string> wholly_stopping_;  ///< The Deployments of which every pod is Terminating.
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
  for (auto& [name, pods] : pool_servers_of(problem.snapshot())) chooser.provide_for_pool(std::move(pods));
  return std::move(chooser).result();
}

}  // namespace stowage
