#include "service/loop/ledger.hpp"

#include <utility>

#include "cluster/deployment.hpp"

namespace stowage::service {

int Ledger::moves_in_a_day(Time now) const {
  int count = 0;
  for (const auto& [time, made] : moves) count += now - time < std::chrono::days(1) ? made : 0;
  return count;
}

void Ledger::begin(const RoundRecord& round, std::string plan_id, Time now) {
  applying = std::move(plan_id);
  moves[round.time] = round.most_moves.value_or(round.moves);
  forget_the_past(now);
}

void Ledger::end(const RoundRecord& round, const std::optional<Effects>& effects, const LoopPolicy& policy,
                 Time now) {
  if (!std::exchange(applying, "").empty()) ended = now;
  if (!effects) return;
  moves[round.time] = effects->moves;
  for (const std::string& workload : effects->workloads) {
    // A Deployment rests through a rollout, which gives it another ReplicaSet.
    const std::string above = deployment_above(workload, workload.substr(workload.rfind('-') + 1));
    workloads[workload] = now + policy.cooldown;
    if (!above.empty()) workloads[above] = now + policy.cooldown;
  }
  rest(effects->nodes, now + policy.node_cooldown);
  rest(effects->unremovable, now + std::chrono::days(1));
  for (const std::string& type : effects->scarce) types[type] = now + std::chrono::hours(1);
  released.insert(effects->released.begin(), effects->released.end());
}

void Ledger::rest(const std::vector<std::string>& names, Time until) {
  for (const std::string& name : names) nodes[name] = std::max(nodes[name], until);
}

void Ledger::resume(Time now) {
  paused = stops_duties = false;
  stopped.clear();
  resumed_at = now;
}

void Ledger::forget_the_past(Time now) {
  const auto has_passed = [&](const auto& each) { return each.second <= now; };
  std::erase_if(workloads, has_passed);
  std::erase_if(nodes, has_passed);
  std::erase_if(types, has_passed);
  std::erase_if(moves, [&](const auto& each) { return now - each.first >= std::chrono::days(1); });
}

}  // namespace stowage::service
