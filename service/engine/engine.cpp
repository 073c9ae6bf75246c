#include "service/engine/engine.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "service/refusal.hpp"

namespace stowage::service {

Engine::Engine(const std::optional<std::filesystem::path>& file, ServicePolicy given, Time now)
    : policy(std::move(given)),
      store(file),
      clusters(store, policy, now),
      jobs(store, clusters, policy),
      proposals(store, policy, [this](const PlanRecord& plan, Time time) { loops.follow(plan, time); }),
      loops(store, proposals, policy),
      last_upkeep_(now) {}

void Engine::reload() {
  clusters.reload();
  jobs.reload();
  loops.reload();
}

void Engine::prune(Time now) {
  if (now < next_pruning_) return;
  const Seconds keep = policy.keep.value_or(std::chrono::days(30));
  bool has_more = store.prune_rounds(now - keep);
  if (policy.keep) has_more |= store.prune_jobs_and_plans(now, keep);
  next_pruning_ = has_more ? now : now + std::min<Seconds>(keep / 4, std::chrono::minutes(1));
}

void Engine::tick(Time now) {
  proposals.expire(now);
  jobs.dispatch(now);
  prune(now);
}

std::vector<std::shared_ptr<const ClusterInput>> Engine::upkeep_due(Time now) {
  if (now - last_upkeep_ < policy.upkeep_interval) return {};
  last_upkeep_ = now;
  return clusters.fresh_inputs(now);
}

void Engine::offer(std::span<const PlanRecord> plans, Time now) {
  for (const PlanRecord& plan : plans) {
    const Ledger ledger = loops.ledger_of(plan.cluster);
    if (ledger.is_paused() || ledger.stops_duties) {
      proposals.add(plan, now);
    } else {
      proposals.propose(plan, now);
    }
  }
}

WorkRecord Engine::report_work(const std::string& cluster, Id id, const Outcome& outcome, Time now) {
  std::optional<WorkRecord> work = store.work(id);
  if (!work || work->cluster != cluster)
    throw Refusal(Refusal::not_found, fmt::format("{:.80} has no work {}", printable(cluster), id));
  if (is_finished(work->state)) {
    if (outcome.state == work->state ||
        (outcome.state == WorkState::started && work->state != WorkState::refused))
      return *work;
    throw Refusal(Refusal::conflict, fmt::format("work {} has already ended as {}", id,
                                                 work_states.at(static_cast<int>(work->state))));
  }
  const std::vector<PartRecord> parts = store.parts_of_work(id);
  for (const PartRecord& part : outcome.parts) {
    if (std::ranges::count(parts, part.job, &PartRecord::job) == 0)
      throw InputError(fmt::format("parts: job {} is no part of work {}", part.job, id));
  }
  const auto has_ended = [](const PartRecord& part) { return is_finished(part.state); };
  if (outcome.state == WorkState::refused &&
      (!outcome.parts.empty() || std::ranges::any_of(parts, has_ended)))
    throw Refusal(Refusal::conflict, fmt::format("work {} cannot be refused, as a part of it has run", id));
  // The agent may have fetched the plan before it was taken back, and asks this before its first step.
  const bool is_withdrawn = work->is_withdrawn();
  if (is_withdrawn && outcome.state == WorkState::started)
    throw Refusal(Refusal::conflict, fmt::format("work {} has been withdrawn, so it may not start", id));

  work->state = outcome.state;
  work->reason = outcome.reason;
  if (!outcome.nodes.empty()) work->nodes = outcome.nodes;
  store.update(*work);
  if (work->proposal == 0) {
    jobs.settle(*work, outcome.parts, now);
  } else if (!is_withdrawn || outcome.state == WorkState::succeeded) {
    proposals.settle(*work, now);
    loops.settle(*work, outcome, now);
  }
  return *work;
}

}  // namespace stowage::service
