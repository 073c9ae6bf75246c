#include <algorithm>
#include <cmath>
#include <map>

#include "cluster/family.hpp"
#include "models/problem.hpp"

// The pods of a problem that are not in its snapshot.

namespace stowage {
namespace {

/// A pod to copy, and how many of its family there are or are to be.
struct Growing {
  PodId example = no_pod;
  int replicas = 0;
};

/// Jobs do not grow.
std::map<std::string, Growing> growing_families(const Problem& problem) {
  std::map<std::string, Growing> families;
  for (PodId id = 0; id < problem.pod_count(); ++id) {
    const Pod& pod = problem.snapshot().pods[id];
    if (!problem.pod(id).needs_node || problem.kind_of(id).workload < 0 ||
        pod.controller == Controller::job || pod.runs_once)
      continue;
    Growing& family = families[family_of(pod)];
    ++family.replicas;
    if (family.example == no_pod && problem.pod(id).home != no_node) family.example = id;
  }
  std::erase_if(families, [](const auto& entry) { return entry.second.example == no_pod; });
  return families;
}

}  // namespace

ClassId Problem::add_terminating_twin(ClassId kind) {
  PodClass twin = classes_[kind];
  twin.terminating = true;
  twin.movable = false;
  twin.pods = 0;
  classes_.push_back(std::move(twin));
  return class_count() - 1;
}

void Problem::add_ghosts() {
  std::map<ClassId, ClassId> twins;
  for (const PodId id : movable_) {
    const PodFacts facts = pods_[id];
    if (facts.home == no_node) continue;
    if (snapshot_.pods[id].finalizers.empty() && nodes_[facts.home].grade != Grade::fatal) continue;
    const auto [entry, fresh] = twins.try_emplace(facts.kind);
    if (fresh) entry->second = add_terminating_twin(facts.kind);
    ++classes_[entry->second].pods;
    ++ghost_count_;
    pods_[id].ghost = pod_and_ghost_count();
    pods_.push_back({.kind = entry->second, .home = facts.home, .stuck = true});
  }
}

void Problem::add_old_copies() {
  std::map<ClassId, ClassId> twins;
  for (const PodId id : movable_) {
    if (!mobility_[id].ways.by_starting_first) continue;
    const PodFacts facts = pods_[id];
    const auto [entry, fresh] = twins.try_emplace(facts.kind);
    if (fresh) {
      entry->second = add_terminating_twin(facts.kind);
      // It leaves its ReplicaSet by losing this label, and so leaves the selectors that read it.
      Pod& example = old_examples_.emplace_back(*classes_.back().example);
      example.labels.erase(std::string(template_hash_label));
      classes_.back().example = &example;
      classes_.back().outgoing = true;
    }
    ++classes_[entry->second].stand_ins;
    mobility_[id].old_copy = pod_and_ghost_count();
    pods_.push_back({.kind = entry->second, .home = facts.home});
  }
}

/// Fractions of a replica are carried from the larger pods to the smaller, so the room is never under the
/// share.
void Problem::add_future_replicas() {
  const Growth& growth = settings_.growth;
  if (growth == Growth{}) return;
  const std::map<std::string, Growing> by_name = growing_families(*this);
  std::vector<std::pair<std::string, Growing>> families(by_name.begin(), by_name.end());
  std::ranges::stable_sort(families, std::greater(), [&](const auto& family) {
    const Resources& requests = snapshot_.pods[family.second.example].requests;
    return std::pair(amount_of(requests, "cpu"), amount_of(requests, "memory"));
  });
  double owed = 0;
  for (const auto& [name, family] : families) {
    owed += growth.share * family.replicas;
    int more = static_cast<int>(std::ceil(owed - 1e-9));
    owed -= more;
    const auto most = snapshot_.max_replicas.find(name);
    if (growth.autoscalers && most != snapshot_.max_replicas.end())
      more = std::max(more, most->second - family.replicas);
    // No cluster could take more than this, and a maxReplicas may be meant as "no limit".
    more = std::min(more, 250 * existing_count());
    const PodFacts example = pods_[family.example];
    for (; more > 0; --more) {
      ++classes_[example.kind].stand_ins;
      future_replicas_.push_back(pod_and_ghost_count());
      pods_.push_back({.kind = example.kind, .home = example.home, .needs_node = true});
    }
  }
}

}  // namespace stowage
