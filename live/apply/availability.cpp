#include "live/apply/availability.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "models/scopes.hpp"

namespace stowage {

void Availability::note(const Snapshot& snapshot, const Settings& settings, const PodMirror& pods) {
  lifted_.clear();
  for (auto& [family, counts] : families_) counts.ready = counts.pods = 0;
  for (const Pod& pod : snapshot.pods) {
    if (pod.terminating()) continue;
    const PodView* view = pods.find(pod.uid);
    Counts& counts =
        families_[view != nullptr && !view->detached_for.empty() ? view->family() : family_of(pod)];
    ++counts.pods;
    counts.ready += pod.ready && !pod.node.empty() ? 1 : 0;
    counts.most_ready = std::max(counts.most_ready, counts.ready);
    counts.runs_once = pod.controller == Controller::job;
    if (pod.safe_to_evict || is_allowed(Hold::sole_replica, settings, snapshot, pod))
      lifted_[pod.uid] = {true, is_allowed(Hold::degraded, settings, snapshot, pod)};
  }
}

Availability::Counts Availability::counts_of(const std::string& family) const {
  const auto found = families_.find(family);
  return found == families_.end() ? Counts{} : found->second;
}

bool Availability::has_shrunk(const std::string& family) const {
  const Counts counts = counts_of(family);
  return !counts.runs_once && counts.ready < counts.most_ready;
}

int Availability::usual(const PodView& pod, const ControllerSpec& spec) const {
  const int most = counts_of(pod.family()).most_ready;
  return std::min(most, spec.family_replicas.value_or(most));
}

int Availability::ready(const PodMirror& pods, const PodView& pod) const {
  return static_cast<int>(std::ranges::count_if(pods.of(pod.family()), [&](const PodView* each) {
    return each->serving() && (each->uid == pod.uid || !in_doubt_.contains(each->uid));
  }));
}

int Availability::missing(const PodMirror& pods, const PodView& pod, const ControllerSpec& spec) const {
  return spec.deleted ? 0 : std::max(0, usual(pod, spec) - ready(pods, pod));
}

std::string Availability::objection(const PodMirror& pods, const PodView& pod, const ControllerSpec& spec,
                                    int share) const {
  if (pod.workload.empty() || spec.deleted) return "it has no controller any more to replace it";
  const Counts counts = counts_of(pod.family());
  if (!pod.ready || counts.runs_once) return "";
  const bool is_sole = spec.family_replicas.value_or(std::max(counts.pods, counts.most_ready)) <= 1;
  const Lifted lifted = lifted_.contains(pod.uid) ? lifted_.at(pod.uid) : Lifted{};
  const bool may_go_down = lifted.sole_replica && (is_sole || lifted.degraded);
  return shortfall(pods, pod, std::max(usual(pod, spec) - std::max(share, 1), may_go_down ? 0 : 1));
}

std::string Availability::objection_to_retiring(const PodMirror& pods, const PodView& pod,
                                                const ControllerSpec& spec, int share) const {
  if (!pod.ready || spec.family_replicas == 0) return "";
  return shortfall(pods, pod, std::max(usual(pod, spec) - share, 1));
}

std::string Availability::shortfall(const PodMirror& pods, const PodView& pod, int least) const {
  const int serving = ready(pods, pod);
  if (serving > least) return "";
  return fmt::format("{} has {} and must keep {}", pod.family(), counted(serving, "Ready pod"), least);
}

}  // namespace stowage
