#include "live/apply/plan_progress.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <xxhash.h>

namespace stowage {
namespace {

/// Leases and pods that an earlier release marked hold this, so a plan's id must never change.
std::string id_of(const Plan& plan, const PlanProgress::Steps& steps) {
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
        case StepKind::detach:
          break;
        case StepKind::start:
          moves += fmt::format("{} {} {} {}{},", step.pod, step.move->uid, step.from, step.to,
                               step.start_first ? " first" : "");
          break;
        case StepKind::provision:
          moves +=
              fmt::format("+{} {} {} {}{},", step.to, step.provision->instance_type, step.provision->zone,
                          step.provision->like, step.provision->spot ? " spot" : "");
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

void rename_node(std::string& node, const std::map<std::string, std::string>& real_names) {
  if (const auto real = real_names.find(node); real != real_names.end()) node = real->second;
}

void rename_nodes(Move& move, const std::map<std::string, std::string>& real_names) {
  rename_node(move.from, real_names);
  rename_node(move.to, real_names);
}

}  // namespace

void rename_nodes(Plan& plan, const std::map<std::string, std::string>& real_names) {
  for (Wave& wave : plan.waves) {
    for (Move& move : wave) rename_nodes(move, real_names);
  }
  for (std::string& node : plan.release) rename_node(node, real_names);
  for (std::string& node : plan.kept) rename_node(node, real_names);
  std::erase_if(plan.provision,
                [&](const Provision& provision) { return real_names.contains(provision.node); });
}

void MoveState::undo(const std::string& reason) {
  stage = Stage::due;
  replacement_uid.clear();
  report = {report.planned, report.wave};
  remark = "was not moved, and its old pod stays: " + reason;
}

PlanProgress::PlanProgress(Plan plan)
    : plan_(std::move(plan)), steps_(steps_of(plan_)), id_(id_of(plan_, steps_)) {
  std::unordered_map<std::string_view, const Creation*> created;
  for (const Creation& creation : plan_.creates) {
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
        case StepKind::detach:
          stopped.insert(step.move);
          break;
        case StepKind::start:
          add_move(*step.move, wave, stopped.contains(step.move), created[step.pod]);
          spares_.erase(step.move->to);
          break;
        case StepKind::provision:
          spares_.emplace(step.to);
          break;
        case StepKind::release:
          nodes_to_release_.emplace_back(step.from);
          break;
      }
    }
  }
}

void PlanProgress::add_move(const Move& planned, int wave, bool evicts, const Creation* creation) {
  MoveState move{.report = {planned, wave},
                 .kind = evicts ? MoveState::Kind::eviction : MoveState::Kind::pending,
                 .mark = fmt::format("{}-{}", id_, moves_.size()),
                 .creation = creation};
  if (creation != nullptr) {
    move.kind = MoveState::Kind::creation;
    move.report.planned.workload = creation->pod.workload;
  }
  uids_.try_emplace(planned.pod, planned.uid);
  moves_.push_back(std::move(move));
}

void PlanProgress::replace_rest(int wave, const Plan& rest, const std::string& round) {
  round_ = round;
  std::erase_if(moves_, [&](const MoveState& move) {
    return move.stage == MoveState::Stage::due || move.report.wave > wave;
  });
  plan_.waves.resize(wave);
  plan_.waves.insert(plan_.waves.end(), rest.waves.begin(), rest.waves.end());
  plan_.release = nodes_to_release_ = rest.release;
  list_steps();
  for (; wave < std::ssize(plan_.waves); ++wave) {
    int position = 0;
    for (const Move& planned : plan_.waves[wave]) {
      // A replacement that moves on is no longer expected to serve.
      for (MoveState& earlier : moves_) {
        if (earlier.serving && earlier.serving->uid == planned.uid) earlier.serving.reset();
      }
      uids_[planned.pod] = planned.uid;
      add_move(planned, wave + 1, !planned.from.empty(), nullptr);
      moves_.back().mark = fmt::format("{}-{}-{}-{}", id_, round, wave, position++);
    }
  }
}

void PlanProgress::list_steps() {
  plan_.cleanup = pods_to_clear_;
  if (!plan_.provision.empty() && plan_.waves.empty()) plan_.waves.emplace_back();
  steps_ = steps_of(plan_);
}

void PlanProgress::name_nodes(const std::map<std::string, std::string>& real_names) {
  if (real_names.empty()) return;
  rename_nodes(plan_, real_names);
  for (MoveState& move : moves_) rename_nodes(move.report.planned, real_names);
  nodes_to_release_ = plan_.release;
  list_steps();
}

void PlanProgress::forgo_node(const std::string& planned) {
  std::erase_if(plan_.provision, [&](const Provision& provision) { return provision.node == planned; });
  list_steps();
}

void PlanProgress::add_nodes_first() {
  for (Provision& provision : plan_.provision) provision.wave = 1;
  list_steps();
}

bool PlanProgress::is_yet_to_come(const std::string& node) const {
  return std::ranges::count(plan_.provision, node, &Provision::node) > 0;
}

void PlanProgress::skip_clean_up() {
  pods_to_clear_.clear();
  list_steps();
}

void PlanProgress::end(MoveState& move, const PodView* replacement) {
  move.stage = MoveState::Stage::ended;
  uids_[move.planned().pod] = replacement == nullptr ? "" : replacement->uid;
  if (replacement == nullptr) return;
  move.report.landed = replacement->node;
  move.report.replacement = replacement->name;
}

void PlanProgress::compare_pod(MoveState& move, const Snapshot& snapshot,
                               std::vector<std::string>& differences) {
  const Move& planned = move.planned();
  const auto found = snapshot.find_pod(planned.pod);
  const Pod* pod = found ? &snapshot.pods[*found] : nullptr;
  if (pod == nullptr || pod->terminating()) {
    differences.push_back(fmt::format("{} {}", planned.pod, pod == nullptr ? "has gone" : "is Terminating"));
  } else if (!planned.uid.empty() && planned.uid != pod->uid) {
    differences.push_back(planned.pod + " has been replaced by a pod of the same name");
  } else if (pod->node != planned.from) {
    differences.push_back(
        fmt::format("{} is {}, not {}", planned.pod, place_of(pod->node), place_of(planned.from)));
  } else {
    uids_[planned.pod] = pod->uid;
  }
}

std::vector<std::string> PlanProgress::compare_with(const Snapshot& snapshot) {
  std::vector<std::string> differences;
  std::set<std::string_view> moved;
  std::set<std::string_view> nodes;
  for (MoveState& move : moves_) {
    if (move.kind != MoveState::Kind::creation && moved.insert(move.planned().pod).second)
      compare_pod(move, snapshot, differences);
    const auto target = snapshot.find_node(move.planned().to);
    if (!nodes.insert(move.planned().to).second || is_yet_to_come(move.planned().to)) continue;
    if (!target) differences.push_back(fmt::format("the node {} has gone", move.planned().to));
    if (target && (snapshot.nodes[*target].cordoned || !snapshot.nodes[*target].ready)) {
      differences.push_back(fmt::format("the node {} is {}", move.planned().to,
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

void PlanProgress::pick_up(const PodMirror& pods, int wave) {
  std::unordered_map<std::string_view, const PodView*> by_mark;
  for (const auto& [uid, pod] : pods.all()) {
    if (pod.mark.starts_with(id_) && (pod.alive() || !by_mark.contains(pod.mark))) by_mark[pod.mark] = &pod;
  }
  std::set<std::string_view> seen;
  for (MoveState& move : moves_) {
    std::string& uid = uids_[move.planned().pod];
    if (const PodView* named = pods.named(move.planned().pod);
        seen.insert(move.planned().pod).second && uid.empty() && named != nullptr &&
        !named->mark.starts_with(id_) &&
        (named->node == move.planned().from || move.kind == MoveState::Kind::pending))
      uid = named->uid;
    const auto marked = by_mark.find(move.mark);
    if (move.report.wave <= wave + 1)
      pick_up(move, pods.find(uid), marked == by_mark.end() ? nullptr : marked->second,
              move.report.wave <= wave);
  }
}

void PlanProgress::pick_up(MoveState& move, const PodView* old, const PodView* replacement,
                           bool wave_is_over) {
  if (old != nullptr && move.planned().workload.empty()) move.report.planned.workload = old->workload;
  // The replacement of a move that was undone may still be there.
  const bool untouched = move.kind == MoveState::Kind::eviction && old != nullptr && old->alive() &&
                         (move.planned().start_first ? !old->detached : replacement == nullptr);
  if (wave_is_over) {
    // A pod that is still where it started was passed over, as happens without steering.
    if (!untouched) end(move, move.kind == MoveState::Kind::pending ? old : replacement);
    move.report.evicted = move.kind == MoveState::Kind::eviction && !untouched && replacement != nullptr;
    if (move.kind == MoveState::Kind::eviction && !untouched && replacement == nullptr)
      move.remark = "was dealt with before the apply was resumed, and no replacement of it is left";
    move.stage = MoveState::Stage::ended;
  } else if (!untouched && move.kind != MoveState::Kind::pending) {
    move.stage = MoveState::Stage::begun;
    if (replacement != nullptr) move.replacement_uid = replacement->uid;
  }
}

Plan PlanProgress::remainder(const Snapshot& snapshot) {
  std::unordered_map<std::string_view, const Pod*> by_uid;
  for (const Pod& pod : snapshot.pods) {
    if (!pod.terminating()) by_uid[pod.uid] = &pod;
  }
  Plan rest{.waves = std::vector<Wave>(plan_.waves.size()),
            .settings = plan_.settings,
            .provision = plan_.provision};
  std::unordered_map<const Pod*, std::string> node_of;
  std::set<const Creation*> creations;
  for (MoveState& move : moves_) {
    if (move.stage != MoveState::Stage::due) continue;
    Wave& wave = rest.waves[move.report.wave - 1];
    if (move.kind == MoveState::Kind::creation) {
      if (creations.insert(move.creation).second) rest.creates.push_back(*move.creation);
      wave.push_back(move.planned());
      continue;
    }
    const auto found = by_uid.find(uid_of(move));
    if (found == by_uid.end()) {
      move.stage = MoveState::Stage::ended;
      move.remark = "had gone before its turn";
      continue;
    }
    const Pod& pod = *found->second;
    std::string& at = node_of.try_emplace(&pod, pod.node).first->second;
    if (at == move.planned().to || (move.kind == MoveState::Kind::pending && !at.empty())) {
      move.stage = MoveState::Stage::ended;
      move.report.landed = at;
      move.report.replacement = pod.name;
      continue;
    }
    move.report.planned.workload = pod.workload;
    wave.push_back({pod.name, std::exchange(at, move.planned().to), move.planned().to, pod.uid, pod.workload,
                    move.planned().start_first});
  }
  std::ranges::copy_if(nodes_to_release_, std::back_inserter(rest.release),
                       [&](const std::string& node) { return snapshot.find_node(node).has_value(); });
  return rest;
}

std::set<std::string_view> PlanProgress::open_targets() const {
  std::set<std::string_view> nodes;
  for (const MoveState& move : moves_) {
    if (move.stage != MoveState::Stage::ended) nodes.insert(move.planned().to);
  }
  return nodes;
}

std::set<std::string> PlanProgress::needed_nodes() const {
  const std::set<std::string_view> released(nodes_to_release_.begin(), nodes_to_release_.end());
  std::set<std::string> nodes;
  for (const MoveState& move : moves_) {
    for (const std::string& node : {move.planned().from, move.planned().to}) {
      if (!node.empty() && (move.stage != MoveState::Stage::ended || !released.contains(node)))
        nodes.insert(node);
    }
  }
  for (const Provision& provision : plan_.provision) {
    nodes.erase(provision.node);
    nodes.insert(provision.like);
  }
  return nodes;
}

}  // namespace stowage
