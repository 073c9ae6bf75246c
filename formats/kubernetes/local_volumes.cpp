#include "formats/kubernetes/local_volumes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/kubernetes/examples.hpp"

namespace stowage {
namespace {

/// Finds the nodes that a volume's affinity names, without trying each node for each volume.
class HolderFinder {
 public:
  explicit HolderFinder(const Snapshot& snapshot) : snapshot_(snapshot) {}

  /// A host's own folder or disk may be on any node that matches. A driver's volume is on a node only where a
  /// term singles nodes out: a zone's disk outlives the zone's nodes.
  std::set<int> holders_of(const PersistentVolume& volume) {
    std::set<int> holders;
    if (!volume.affinity) return holders;
    for (const NodeTerm& term : volume.affinity->terms) {
      const auto consider = [&](int at) {
        if (term.matches(snapshot_.nodes[at].name, snapshot_.nodes[at].labels)) holders.insert(at);
      };
      const auto& conditions = term.labels.requirements;
      const auto naming =
          std::ranges::find_if(conditions, [&](const Requirement& each) { return names_nodes(each); });
      if (naming != conditions.end()) {
        for (const std::string& value : naming->values)
          std::ranges::for_each(nodes_by(naming->key)[value], consider);
      } else if (volume.on_host || std::ranges::count(term.fields.requirements, Requirement::Operator::in,
                                                      &Requirement::op) > 0) {
        for (int at = 0; at < std::ssize(snapshot_.nodes); ++at) consider(at);
      }
    }
    return holders;
  }

 private:
  using NodesByValue = std::map<std::string, std::vector<int>>;

  /// Each driver has a key of its own, such as topology.topolvm.io/node or openebs.io/nodeid.
  bool names_nodes(const Requirement& each) const {
    if (each.op != Requirement::Operator::in) return false;
    const std::string name = folded(std::string_view(each.key).substr(each.key.find('/') + 1));
    if (among(name, {"zone", "region"})) return false;
    return among(name, {"hostname", "host", "node", "nodename", "nodeid"}) ||
           std::ranges::any_of(
               each.values, [&](const std::string& value) { return snapshot_.find_node(value).has_value(); });
  }

  NodesByValue& nodes_by(const std::string& key) {
    const auto [entry, fresh] = by_label_.try_emplace(key);
    for (int at = 0; fresh && at < std::ssize(snapshot_.nodes); ++at) {
      const Labels& labels = snapshot_.nodes[at].labels;
      if (const auto label = labels.find(key); label != labels.end())
        entry->second[label->second].push_back(at);
    }
    return entry->second;
  }

  const Snapshot& snapshot_;
  std::map<std::string, NodesByValue> by_label_;
};

struct VolumeUse {
  bool ephemeral = false;
  std::string_view selected_node;
  std::vector<Pod*> pods;
};

/// By volume, for those that a claim names.
std::map<std::string_view, VolumeUse> uses_of(const StorageObjects& storage, std::vector<Pod>& pods) {
  std::map<std::string_view, VolumeUse> uses;
  for (const auto& [name, claim] : storage.claims)
    uses[claim.named_volume] = {storage.ephemeral.contains(name), claim.selected_node};
  for (Pod& pod : pods) {
    for (const std::string& name : pod.claims) {
      const auto claim = storage.claims.find(name);
      if (claim != storage.claims.end()) uses[claim->second.named_volume].pods.push_back(&pod);
    }
  }
  return uses;
}

/// For a host's volume whose affinity does not say where it is.
void add_nodes_that_used(const VolumeUse& use, const Snapshot& snapshot, std::set<int>& holders) {
  if (const auto node = snapshot.find_node(use.selected_node)) holders.insert(*node);
  for (const Pod* pod : use.pods) {
    if (const auto node = snapshot.find_node(pod->node)) holders.insert(*node);
  }
}

/// A volume that the dump lacks may be on the node that uses it, or that it was made for. Other pods that
/// mount one are held.
void add_unlisted_volumes(const StorageObjects& storage, Snapshot& snapshot) {
  const auto note = [&](const std::string& claim, std::string_view where) {
    const auto known = storage.claims.find(claim);
    const auto node = snapshot.find_node(where);
    if (node && (known == storage.claims.end() || !storage.volumes.contains(known->second.named_volume)))
      snapshot.nodes[*node].local_volumes.push_back(
          fmt::format("{} (or may: its volume is not in the snapshot)", claim));
  };
  std::set<std::string_view> mounted;
  for (const Pod& pod : snapshot.pods) {
    for (const std::string& claim : pod.claims) {
      if (!pod.node.empty() && !pod.terminating()) mounted.insert(claim);
      if (pod.node_bound) note(claim, pod.node);
    }
  }
  for (const auto& [name, claim] : storage.claims) {
    if (!claim.volume.empty() && !mounted.contains(name) && !storage.ephemeral.contains(name))
      note(name, claim.selected_node);
  }
}

/// The pod's entry for the claim carries the kind, so that lifting the hold on an emptyDir leaves this one.
void note_data_on_host(Pod& pod, const std::string& volume, const StorageObjects& storage) {
  pod.local_storage = true;
  for (PodVolume& each : pod.volumes) {
    const auto claim = storage.claims.find(fmt::format("{}/{}", pod.space, each.name));
    if (claim != storage.claims.end() && claim->second.named_volume == volume)
      each.kind = PodVolume::Kind::host_path;
  }
}

}  // namespace

void locate_local_volumes(const StorageObjects& storage, Snapshot& snapshot,
                          std::vector<std::string>& warnings) {
  auto uses = uses_of(storage, snapshot.pods);
  HolderFinder finder(snapshot);
  std::vector<std::string> unlocated;
  for (const auto& [name, volume] : storage.volumes) {
    if (volume.discarded || (volume.claim.empty() && !uses.contains(name))) continue;
    const VolumeUse& use = uses[name];
    if (use.ephemeral) continue;
    std::set<int> holders = finder.holders_of(volume);
    const bool has_one_place = holders.size() == 1 && volume.affinity->terms.size() == 1;
    if (volume.on_host && holders.size() != 1) {
      for (Pod* pod : use.pods) note_data_on_host(*pod, name, storage);
      add_nodes_that_used(use, snapshot, holders);
      if (holders.empty() && !volume.affinity) unlocated.push_back(name);
    }
    const auto is_tied = [&](const Pod* pod) {
      return !pod->node_bound && !pod->terminating() && pod->node == snapshot.nodes[*holders.begin()].name;
    };
    if (has_one_place && std::ranges::any_of(use.pods, is_tied)) continue;
    for (const int node : holders) snapshot.nodes[node].local_volumes.push_back(name);
  }
  add_unlisted_volumes(storage, snapshot);
  if (unlocated.empty()) return;
  warnings.push_back(fmt::format(
      "Some hostPath volumes ({}) have no node affinity and no running pod, so the node that holds their "
      "data is unknown. Opt it out, or a plan may release it.",
      examples(unlocated)));
}

}  // namespace stowage
