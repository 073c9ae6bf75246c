#include "formats/kubernetes/gaps.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "formats/kubernetes/examples.hpp"

namespace stowage {
namespace {

constexpr std::string_view name_label = "kubernetes.io/metadata.name";
constexpr std::string_view host_label = "kubernetes.io/hostname";

void hold(Pod& pod, std::string_view reason) {
  pod.unsupported.emplace_back(reason);
  make_sorted_set(pod.unsupported);
}

bool needs_namespace_labels(const PodTerm& term) {
  return term.namespace_selector &&
         std::ranges::any_of(term.namespace_selector->requirements,
                             [](const Requirement& each) { return each.key != name_label; });
}

/// Answers which pods a term may select, scanning only those with a label that the term asks for.
class PodFinder {
 public:
  explicit PodFinder(std::span<Pod> pods) {
    for (Pod& pod : pods) {
      all_.push_back(&pod);
      for (const auto& [key, value] : pod.labels) by_label_[{key, value}].push_back(&pod);
    }
  }

  /// Takes a namespace selector to match every namespace. Replicas share terms, so each is answered once.
  const std::vector<Pod*>& selected(PodTerm term, const std::string& owner_space) {
    if (term.namespaces.empty() && !term.namespace_selector) term.namespaces = {owner_space};
    const auto [answer, is_new] = answers_.try_emplace(term);
    if (!is_new || !term.selector) return answer->second;
    for (Pod* pod : candidates(*term.selector)) {
      const bool in_scope =
          term.namespace_selector || std::ranges::binary_search(term.namespaces, pod->space);
      if (in_scope && term.selector->matches(pod->labels)) answer->second.push_back(pod);
    }
    return answer->second;
  }

 private:
  const std::vector<Pod*>& candidates(const Selector& selector) const {
    static const std::vector<Pod*> none;
    const std::vector<Pod*>* fewest = &all_;
    for (const Requirement& each : selector.requirements) {
      if (each.op != Requirement::Operator::in || each.values.size() != 1) continue;
      const auto found = by_label_.find({each.key, each.values[0]});
      if (found == by_label_.end()) return none;
      if (found->second.size() < fewest->size()) fewest = &found->second;
    }
    return *fewest;
  }

  std::vector<Pod*> all_;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Pod*>> by_label_;
  std::map<PodTerm, std::vector<Pod*>> answers_;
};

/// Whether the pod's own hard rules count a pod that `lost` finds. One on another host cannot share its host.
bool counts_any(const Pod& pod, PodFinder& lost) {
  const auto repels = [&](const PodTerm& term) {
    return term.topology_key != host_label && !lost.selected(term, pod.space).empty();
  };
  const auto attracts = [&](const PodTerm& term) { return !lost.selected(term, pod.space).empty(); };
  const auto spreads = [&](const SpreadConstraint& spread) {
    return spread.hard && !lost.selected({.selector = spread.selector}, pod.space).empty();
  };
  const Constraints& rules = pod.constraints;
  return std::ranges::any_of(rules.anti_affinity, repels) || std::ranges::any_of(rules.affinity, attracts) ||
         std::ranges::any_of(rules.spread, spreads);
}

void hold_pods_tied_to(std::span<Pod> lost, std::span<Pod> pods) {
  constexpr std::string_view reason = "rule that involves a pod on an unlisted node";
  PodFinder among_lost(lost);
  for (Pod& pod : pods) {
    if (counts_any(pod, among_lost)) hold(pod, reason);
  }
  PodFinder among_listed(pods);
  std::set<const std::vector<Pod*>*> repelled;
  for (const Pod& pod : lost) {
    for (const PodTerm& term : pod.constraints.anti_affinity) {
      if (term.topology_key != host_label) repelled.insert(&among_listed.selected(term, pod.space));
    }
  }
  for (const auto* group : repelled) {
    for (Pod* pod : *group) hold(*pod, reason);
  }
}

}  // namespace

void make_up_for_namespaces(Snapshot& snapshot, std::vector<std::string>& warnings) {
  std::vector<std::string> unlisted;
  for (const Pod& pod : snapshot.pods) {
    if (snapshot.namespaces.try_emplace(pod.space).second) unlisted.push_back(pod.space);
  }
  for (auto& [name, labels] : snapshot.namespaces) labels.emplace(name_label, name);
  if (unlisted.empty()) return;

  bool matters = false;
  for (Pod& pod : snapshot.pods) {
    for (PodTerm& term : pod.constraints.anti_affinity) {
      if (!needs_namespace_labels(term)) continue;
      term.namespaces.insert(term.namespaces.end(), unlisted.begin(), unlisted.end());
      make_sorted_set(term.namespaces);
      matters = true;
    }
    if (std::ranges::any_of(pod.constraints.affinity, needs_namespace_labels)) {
      hold(pod, "affinity by the labels of unlisted namespaces");
      matters = true;
    }
  }
  if (!matters) return;
  warnings.push_back(
      fmt::format("Missing Namespace objects ({}): pod affinity selects by their labels, so the "
                  "strictest case is assumed. Add them: kubectl get namespaces -o json",
                  examples(unlisted)));
}

void leave_out_pods_on_unlisted_nodes(Snapshot& snapshot, std::vector<std::string>& warnings) {
  std::unordered_set<std::string_view> listed;
  for (const Node& node : snapshot.nodes) listed.insert(node.name);
  const auto is_lost = [&](const Pod& pod) { return !pod.node.empty() && !listed.contains(pod.node); };
  std::vector<Pod> lost;
  std::ranges::copy_if(snapshot.pods, std::back_inserter(lost), is_lost);
  if (lost.empty()) return;
  std::erase_if(snapshot.pods, is_lost);
  hold_pods_tied_to(lost, snapshot.pods);

  std::vector<std::string> nodes;
  nodes.reserve(lost.size());
  for (const Pod& pod : lost) nodes.push_back(pod.node);
  warnings.push_back(
      fmt::format("Missing Node objects ({}): {} on them {} left out. Add them: kubectl get nodes -o json",
                  examples(nodes), lost.size() == 1 ? "the pod" : fmt::format("the {} pods", lost.size()),
                  lost.size() == 1 ? "is" : "are"));
}

void hold_pods_behind_unready_ones(Snapshot& snapshot) {
  // Within one StatefulSet, the shorter name has the lower ordinal.
  const auto rank_of = [](const Pod& pod) { return std::pair(pod.name.size(), std::string_view(pod.name)); };
  std::map<std::string_view, std::pair<std::size_t, std::string_view>> first_unready;
  for (const Pod& pod : snapshot.pods) {
    if (pod.controller != Controller::stateful_set || (pod.ready && !pod.terminating())) continue;
    auto& first = first_unready.try_emplace(pod.workload, rank_of(pod)).first->second;
    first = std::min(first, rank_of(pod));
  }
  for (Pod& pod : snapshot.pods) {
    const auto first = first_unready.find(pod.workload);
    if (first == first_unready.end() || rank_of(pod) <= first->second || pod.node.empty() ||
        pod.safe_to_evict)
      continue;
    pod.unsupported.emplace_back(waits_for_an_earlier_pod);
  }
}

void warn_of_missing_kinds(const Snapshot& snapshot, const std::set<ObjectKind>& listed,
                           std::vector<std::string>& warnings) {
  if (!listed.contains(ObjectKind::node)) {
    warnings.emplace_back("The dump has no nodes. Add them: kubectl get nodes -o json");
  }
  if (!listed.contains(ObjectKind::pod)) {
    warnings.emplace_back(
        "The dump has no pods, so every node looks empty. Add them: kubectl get pods -A -o json");
  } else if (!listed.contains(ObjectKind::budget)) {
    warnings.emplace_back(
        "The dump has no PodDisruptionBudget, so none limits a plan. If the cluster has any, "
        "add them: kubectl get pdb -A -o json");
  }
  const bool attaches =
      std::ranges::any_of(snapshot.volumes, [](const auto& each) { return !each.second.driver.empty(); });
  if (attaches && !listed.contains(ObjectKind::csi_node)) {
    warnings.emplace_back(
        "The dump has no CSINode, so the number of volumes on a node is not limited, and no driver is "
        "checked. Add them: "
        "kubectl get csinodes -o json");
  }

  std::vector<std::string> roomless;
  for (const Node& node : snapshot.nodes) {
    if (!node.allocatable.contains("pods") && !node.is_virtual) roomless.push_back(node.name);
  }
  if (!roomless.empty()) {
    warnings.push_back(
        fmt::format("Nodes with no status.allocatable.pods ({}) can take no pod. Take them from the "
                    "cluster: kubectl get nodes -o json",
                    examples(roomless)));
  }
}

}  // namespace stowage
