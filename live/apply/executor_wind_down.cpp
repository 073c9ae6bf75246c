// What the executor undoes when an apply ends, however it ends.

#include <thread>

#include <nlohmann/json.hpp>

#include "live/apply/autoscaler_marks.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/detached_pods.hpp"
#include "live/apply/executor.hpp"
#include "live/apply/pod_actions.hpp"

namespace stowage {

void Executor::settle_detached_pods(const PatientApi& api, const std::set<std::string>& spared) {
  report_.detached.clear();
  for (const SettledPod& settled : settle_all(api, spared)) {
    say(describe(settled));
    if (settled.settlement == Settlement::stuck) report_.detached.push_back(settled.pod.name);
    for (MoveState& move : progress_.moves()) {
      if (move.stage != MoveState::Stage::begun || progress_.uid_of(move) != settled.pod.uid) continue;
      if (settled.settlement == Settlement::evicted) move.report.evicted = true;
      if (settled.settlement == Settlement::handed_back) move.undo("the apply ended first");
    }
  }
}

/// Nobody will watch them any more, and our cordons may be what keeps one Pending.
void Executor::see_replacements_land(const PatientApi& api) {
  for (MoveState& move : progress_.moves()) {
    if (move.stage != MoveState::Stage::begun || !move.report.evicted || move.report.replacement.empty())
      continue;
    for (const Moment start = now(); move.report.landed.empty();
         std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
      const ApiReply reply = api.send({.path = object_path("/api/v1", "pods", move.report.replacement)});
      if (!reply.ok()) break;
      const PodView pod = view_of(reply.json());
      move.report.landed = pod.node;
      if (pod.node.empty() && now() - start > Seconds(pod.unschedulable.empty() ? 10 : 2))
        return lift_cordons(api);
    }
  }
}

void Executor::lift_cordons(const PatientApi& api) const {
  if (!uncordon_ours(api, progress_.id()).empty())
    say("A replacement has no node, so our cordons are lifted");
}

void Executor::wind_down(const PatientApi& api) {
  // Pods that wait come first, as removing the configuration takes a moment. Those gated meanwhile come
  // after.
  std::optional<ApiError> trouble;
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      if (!trouble || !trouble->transient()) step();
    } catch (const ApiError& error) {
      trouble = error;
    }
  };
  if (wave_) attempt([&] { wave_->hurry(api); });
  if (may_have_detached_) attempt([&] { settle_detached_pods(api, {}); });
  const auto& [earlier, died, orders] = lease_.legacy();
  const bool inherited = died && earlier && earlier->steered;
  if (steering_ != nullptr) attempt([&] { api.persist([&] { steering_->remove(); }); });
  if (inherited) attempt([&] { api.persist([&] { remove_steering(api.client(), options_.space); }); });
  attempt([&] { ungate_all(api); });
  attempt([&] { see_replacements_land(api); });
  attempt([&] {
    for (const auto& [move, wave] : nominees_) {
      const PodView* pod = pods_.find(progress_.uid_of(*move));
      if (pod != nullptr && pod->node.empty() && move->report.landed.empty() &&
          (nominated_.contains(pod->uid) || move->stage != MoveState::Stage::due))
        nominate(api, *pod, "");
    }
  });
  attempt([&] {
    for (const std::string& node : marked_) remove_marks(api, node);
    if (died) remove_all_marks(api);
  });
  attempt([&] { give_back_nodes(api); });
  attempt([&] {
    if (supply_ == nullptr) return;
    for (const AddedNode& node : supply_->report()) {
      if (!node.name.empty()) remove_marks(api, node.name);
    }
  });
  if (trouble) throw ApiError(*trouble);
}

}  // namespace stowage
