#include "scheduler/fleet/batcher.hpp"

#include <algorithm>
#include <tuple>

namespace stowage {

void Batcher::add(Id job, int parallelism, Time since) {
  finish(job);
  jobs_[job] = {parallelism, since};
}

void Batcher::finish(Id job) {
  jobs_.erase(job);
  const auto taken = batch_of_.extract(job);
  if (taken && --unfinished_[taken.mapped()] == 0) unfinished_.erase(taken.mapped());
}

/// With no batch to wait for, a job that did not fit is looked at again after the usual wait.
bool Batcher::waits(const Entry& entry, Time now) const {
  if (!entry.blocked_at) return true;
  if (entry.behind == 0) return now - *entry.blocked_at >= policy_.max_wait;
  return !unfinished_.contains(entry.behind) || now - *entry.blocked_at >= policy_.max_blocked;
}

bool Batcher::is_blocked(Id job) const {
  const auto found = jobs_.find(job);
  return found != jobs_.end() && found->second.blocked_at &&
         (found->second.behind == 0 || unfinished_.contains(found->second.behind));
}

bool Batcher::due(Time now) const {
  int waiting = 0;
  return std::ranges::any_of(jobs_, [&](const auto& job) {
    return waits(job.second, now) &&
           (++waiting > policy_.threshold || now - job.second.since >= policy_.max_wait);
  });
}

std::vector<Batcher::Id> Batcher::take(Time now, std::int64_t free_slots, std::int64_t all_slots) {
  if (!due(now)) return {};
  // A starving job is weighed even while it is blocked, or new ones would take the slots that it waits for.
  std::vector<std::tuple<bool, double, Id>> order;
  for (const auto& [id, entry] : jobs_) {
    const bool starving = now - entry.since >= policy_.starving && entry.parallelism <= all_slots;
    if (starving || waits(entry, now))
      order.emplace_back(!starving, starving ? entry.since.count() : entry.parallelism, id);
  }
  std::ranges::sort(order);
  std::vector<Id> batch;
  for (const auto& [fed, rank, id] : order) {
    if (jobs_[id].parallelism > free_slots) break;
    free_slots -= jobs_[id].parallelism;
    batch.push_back(id);
  }
  if (!batch.empty()) unfinished_[++batches_] = static_cast<int>(batch.size());
  for (const auto& [fed, rank, id] : order) {
    jobs_[id].blocked_at = now;
    jobs_[id].behind = batch.empty() ? 0 : batches_;
  }
  for (const Id id : batch) {
    jobs_.erase(id);
    batch_of_[id] = batches_;
  }
  return batch;
}

}  // namespace stowage
