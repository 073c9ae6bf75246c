#include "live/apply/itinerary.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <xxhash.h>

namespace stowage {
namespace {

/// Leases and pods that an earlier release marked hold this, so a plan's id must never change.
std::string id_of(const Plan& plan, const Itinerary::Steps& steps) {
  std::vector<std::string_view> cleared;
  std::vector<std::string_view> released;
  std::string moves;
  for (std::size_t wave = 0; wave < steps.size(); ++wave) {
    if (wave > 0 && wave <= plan.waves.size()) moves += ';';
    for (const NamedStep& step : steps[wave]) {
      switch (step.kind) {
        case StepKind::clear:
          cleared.push_back(step.pod);
          break;
        case StepKind::stop:  // Its start names both nodes.
          break;
        case StepKind::start:
          moves += fmt::format("{} {} {} {},", step.pod, step.move->uid, step.from, step.to);
          break;
        case StepKind::release:
          released.push_back(step.from);
          break;
      }
    }
  }
  const std::string text =
      fmt::format("{};{};{}{}", plan.fingerprint, fmt::join(cleared, ","), fmt::join(released, ","), moves);
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string place_of(const std::string& node) { return node.empty() ? "Pending" : "on " + node; }

}  // namespace

Itinerary::Itinerary(const Plan& plan) : plan_(plan), steps_(steps_of(plan)), id_(id_of(plan, steps_)) {
  std::unordered_map<std::string_view, const Creation*> created;
  for (const Creation& creation : plan.creates) {
    for (const std::string& name : creation.names) created[name] = &creation;
  }
  std::set<const Move*> stopped;
  for (int wave = 0; wave < std::ssize(steps_); ++wave) {
    for (const NamedStep& step : steps_[wave]) {
      switch (step.kind) {
        case StepKind::clear:
          pods_to_clear_.emplace_back(step.pod);
          break;
        case StepKind::stop:
          stopped.insert(step.move);
          break;
        case StepKind::start:
          add_move(*step.move, wave, stopped.contains(step.move), created[step.pod]);
          break;
        case StepKind::release:
          nodes_to_release_.emplace_back(step.from);
          break;
      }
    }
  }
}

void Itinerary::add_move(const Move& move, int wave, bool evicts, const Creation* creation) {
  Leg leg{.report = {move, wave},
          .kind = evicts ? Leg::Kind::eviction : Leg::Kind::pending,
          .mark = fmt::format("{}-{}", id_, legs_.size()),
          .creation = creation};
  if (creation != nullptr) {
    leg.kind = Leg::Kind::creation;
    leg.report.planned.workload = creation->pod.workload;
  }
  uids_.try_emplace(move.pod, move.uid);
  legs_.push_back(std::move(leg));
}

void Itinerary::skip_clean_up() {
  steps_.front().clear();
  pods_to_clear_.clear();
}

void Itinerary::end(Leg& leg, const PodView* replacement) {
  leg.stage = Leg::Stage::ended;
  uids_[leg.move().pod] = replacement == nullptr ? "" : replacement->uid;
  if (replacement == nullptr) return;
  leg.report.landed = replacement->node;
  leg.report.replacement = replacement->name;
}

void Itinerary::compare_pod(Leg& leg, const Snapshot& snapshot, std::vector<std::string>& differences) {
  const Move& move = leg.move();
  const auto found = snapshot.find_pod(move.pod);
  const Pod* pod = found ? &snapshot.pods[*found] : nullptr;
  if (pod == nullptr || pod->terminating()) {
    differences.push_back(fmt::format("{} {}", move.pod, pod == nullptr ? "has gone" : "is Terminating"));
  } else if (!move.uid.empty() && move.uid != pod->uid) {
    differences.push_back(move.pod + " has been replaced by a pod of the same name");
  } else if (pod->node != move.from) {
    differences.push_back(
        fmt::format("{} is {}, not {}", move.pod, place_of(pod->node), place_of(move.from)));
  } else {
    uids_[move.pod] = pod->uid;
  }
}

std::vector<std::string> Itinerary::compare_with(const Snapshot& snapshot) {
  std::vector<std::string> differences;
  std::set<std::string_view> moved;
  std::set<std::string_view> nodes;
  for (Leg& leg : legs_) {
    if (leg.kind != Leg::Kind::creation && moved.insert(leg.move().pod).second)
      compare_pod(leg, snapshot, differences);
    const auto target = snapshot.find_node(leg.move().to);
    if (!nodes.insert(leg.move().to).second) continue;
    if (!target) differences.push_back(fmt::format("the node {} has gone", leg.move().to));
    if (target && (snapshot.nodes[*target].cordoned || !snapshot.nodes[*target].ready)) {
      differences.push_back(fmt::format("the node {} is {}", leg.move().to,
                                        snapshot.nodes[*target].ready ? "cordoned" : "not Ready"));
    }
  }
  const std::set<std::string_view> released(nodes_to_release_.begin(), nodes_to_release_.end());
  for (const Pod& pod : snapshot.pods) {
    if (released.contains(pod.node) && !pod.node_bound && !pod.terminating() && !moved.contains(pod.name))
      differences.push_back(fmt::format("{} is on {}, which is to be released, and the plan does not move it",
                                        pod.name, pod.node));
  }
  return differences;
}

void Itinerary::pick_up(const PodMirror& pods, int wave) {
  std::unordered_map<std::string_view, const PodView*> by_mark;
  for (const auto& [uid, pod] : pods.all()) {
    if (pod.mark.starts_with(id_) && (pod.alive() || !by_mark.contains(pod.mark))) by_mark[pod.mark] = &pod;
  }
  std::set<std::string_view> seen;
  for (Leg& leg : legs_) {
    std::string& uid = uids_[leg.move().pod];
    if (const PodView* named = pods.named(leg.move().pod);
        seen.insert(leg.move().pod).second && uid.empty() && named != nullptr &&
        !named->mark.starts_with(id_) && (named->node == leg.move().from || leg.kind == Leg::Kind::pending))
      uid = named->uid;
    const auto marked = by_mark.find(leg.mark);
    if (leg.report.wave <= wave + 1)
      pick_up(leg, pods.find(uid), marked == by_mark.end() ? nullptr : marked->second,
              leg.report.wave <= wave);
  }
}

void Itinerary::pick_up(Leg& leg, const PodView* old, const PodView* replacement, bool wave_is_over) {
  if (old != nullptr && leg.move().workload.empty()) leg.report.planned.workload = old->workload;
  const bool untouched =
      leg.kind == Leg::Kind::eviction && replacement == nullptr && old != nullptr && old->alive();
  if (wave_is_over) {
    // A pod that is still where it started was passed over, as happens without steering.
    if (!untouched) end(leg, leg.kind == Leg::Kind::pending ? old : replacement);
    leg.report.evicted = leg.kind == Leg::Kind::eviction && replacement != nullptr;
    if (leg.kind == Leg::Kind::eviction && !untouched && replacement == nullptr)
      leg.remark = "was dealt with before the apply was resumed, and no replacement of it is left";
    leg.stage = Leg::Stage::ended;
  } else if (!untouched && leg.kind != Leg::Kind::pending) {
    leg.stage = Leg::Stage::begun;
    if (replacement != nullptr) leg.replacement_uid = replacement->uid;
  }
}

Plan Itinerary::remainder(const Snapshot& snapshot) {
  std::unordered_map<std::string_view, const Pod*> by_uid;
  for (const Pod& pod : snapshot.pods) {
    if (!pod.terminating()) by_uid[pod.uid] = &pod;
  }
  Plan rest{.waves = std::vector<Wave>(plan_.waves.size()), .settings = plan_.settings};
  std::unordered_map<const Pod*, std::string> node_of;
  std::set<const Creation*> creations;
  for (Leg& leg : legs_) {
    if (leg.stage != Leg::Stage::due) continue;
    Wave& wave = rest.waves[leg.report.wave - 1];
    if (leg.kind == Leg::Kind::creation) {
      if (creations.insert(leg.creation).second) rest.creates.push_back(*leg.creation);
      wave.push_back(leg.move());
      continue;
    }
    const auto found = by_uid.find(uid_of(leg));
    if (found == by_uid.end()) {
      leg.stage = Leg::Stage::ended;
      leg.remark = "had gone before its turn";
      continue;
    }
    const Pod& pod = *found->second;
    std::string& at = node_of.try_emplace(&pod, pod.node).first->second;
    if (at == leg.move().to || (leg.kind == Leg::Kind::pending && !at.empty())) {
      leg.stage = Leg::Stage::ended;
      leg.report.landed = at;
      leg.report.replacement = pod.name;
      continue;
    }
    leg.report.planned.workload = pod.workload;
    wave.push_back({pod.name, std::exchange(at, leg.move().to), leg.move().to, pod.uid, pod.workload});
  }
  std::ranges::copy_if(nodes_to_release_, std::back_inserter(rest.release),
                       [&](const std::string& node) { return snapshot.find_node(node).has_value(); });
  return rest;
}

std::set<std::string_view> Itinerary::open_targets() const {
  std::set<std::string_view> nodes;
  for (const Leg& leg : legs_) {
    if (leg.stage != Leg::Stage::ended) nodes.insert(leg.move().to);
  }
  return nodes;
}

std::set<std::string> Itinerary::needed_nodes() const {
  const std::set<std::string_view> released(nodes_to_release_.begin(), nodes_to_release_.end());
  std::set<std::string> nodes;
  for (const Leg& leg : legs_) {
    for (const std::string& node : {leg.move().from, leg.move().to}) {
      if (!node.empty() && (leg.stage != Leg::Stage::ended || !released.contains(node))) nodes.insert(node);
    }
  }
  return nodes;
}

}  // namespace stowage
