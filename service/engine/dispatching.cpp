#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "formats/jobs/job_manifest.hpp"
#include "formats/plan/plan_file.hpp"
#include "scheduler/fleet/merge.hpp"
#include "service/engine/jobs.hpp"

namespace stowage::service {
namespace {

constexpr std::size_t most_shapes_weighed = 16;

/// It leaves room in a host name for a replica's index, and has no period, which a host name may not.
std::string unique_name(std::string_view stem, const std::string& identity, Id id) {
  std::string name = fmt::format("{:.32}-{}-{}", stem, identity, id);
  std::ranges::replace(name, '.', '-');
  return name;
}

/// Sorts the smallest replica first, and is equal for jobs that have equal room.
auto shape_of(const Job& job) {
  const Pod& pod = job.pod;
  return std::tuple_cat(
      std::tuple(amount_of(pod.requests, "cpu"), amount_of(pod.requests, "memory")),
      std::tie(pod.requests, pod.constraints, job.queue, job.label, job.one_per_node, job.reach));
}

Decision decide(Fleet& fleet, const Job& job) {
  try {
    return fleet.dispatch(job);
  } catch (const InputError& error) {
    return {.waiting = job.replicas, .verdicts = {{"the job", "input", error.what()}}};
  }
}

std::vector<std::string> reasons_of(const Decision& decision) {
  if (decision.verdicts.empty()) return {"no cluster has reported"};
  std::vector<std::string> reasons;
  for (const ClusterVerdict& each : decision.verdicts) {
    if (!each.filter.empty())
      reasons.push_back(fmt::format("{}: {}: {}", each.cluster, each.filter, each.reason));
  }
  return reasons;
}

}  // namespace

void Jobs::dispatch(Time now) {
  if (clusters_.awaits_reports(now)) return;
  while (!retries_.empty() && retries_.begin()->first <= now)
    enqueue(live_.at(retries_.extract(retries_.begin()).value().second));
  std::erase_if(leftovers_, [&](const Leftover& each) {
    return clusters_.has_reported_since(each.cluster, each.ended) || clusters_.is_stale(each.cluster, now);
  });
  if (!batcher_.due(now)) return;
  Fleet& fleet = clusters_.fleet(now);
  const std::int64_t taken = slots_taken(now);
  const std::int64_t all_slots = policy_.slots ? *policy_.slots : room(fleet) + taken;
  dispatch_batch(fleet, batcher_.take(now, std::max<std::int64_t>(all_slots - taken, 0), all_slots), now);
  if (!policy_.slots) pass_the_starving(fleet, all_slots, now);
  if (batcher_.size() == 0) return;
  try_the_hopeless(fleet, now);
  block_the_rest(fleet, all_slots, now);
}

std::int64_t Jobs::slots_taken(Time now) const {
  std::int64_t taken = 0;
  for (const Leftover& each : leftovers_) taken += each.replicas;
  for (const auto& [id, live] : live_) {
    // What a silent cluster holds may still be running, but is no room to wait for.
    if (is_waiting(live.record.state) || (!policy_.slots && clusters_.is_stale(live.cluster, now))) continue;
    taken += live.job.replicas;
  }
  return taken;
}

/// The smallest replica may suit few nodes or none, so the next few are weighed too.
std::int64_t Jobs::room(Fleet& fleet) const {
  std::map<decltype(shape_of({})), const Job*> smallest;
  for (const auto& [id, live] : live_) {
    if (!live.batched) continue;
    smallest.try_emplace(shape_of(live.job), &live.job);
    if (smallest.size() > most_shapes_weighed) smallest.erase(std::prev(smallest.end()));
  }
  std::int64_t most = 0;
  for (const auto& [shape, job] : smallest) most = std::max(most, fleet.room_for(*job));
  return most;
}

void Jobs::dispatch_batch(Fleet& fleet, std::vector<Id> batch, Time now) {
  std::ranges::sort(batch, {},
                    [&](Id id) { return std::pair(-std::int64_t{live_.at(id).job.pod.priority}, id); });
  std::vector<Job> jobs(batch.size());
  std::ranges::transform(batch, jobs.begin(), [&](Id id) { return live_.at(id).job; });
  for (const std::vector<std::size_t>& group : submissions_of(jobs, policy_.batch.most_merged)) {
    std::vector<Id> ids(group.size());
    std::ranges::transform(group, ids.begin(), [&](std::size_t at) { return batch[at]; });
    if (ids.size() > 1 && dispatch_merged(fleet, ids)) continue;
    for (const Id id : ids) dispatch_alone(fleet, live_.at(id), now);
  }
}

bool Jobs::dispatch_merged(Fleet& fleet, const std::vector<Id>& ids) {
  std::vector<Job> parts(ids.size());
  std::ranges::transform(ids, parts.begin(), [&](Id id) { return live_.at(id).job; });
  Job whole = merged(unique_name("merged", store_.identity(), ids.front()), parts);
  whole.manifest = job_manifest(whole);
  Decision decision = decide(fleet, whole);
  if (decision.waiting > 0 || std::ranges::any_of(decision.allotments, &Allotment::existing)) return false;
  for (const Id id : ids) ++live_.at(id).record.attempts;
  assign(whole, std::move(decision), ids);
  return true;
}

Job Jobs::submission_of(const Live& live) const {
  Job job = live.job;
  if (job.kind == Job::Kind::listed) {
    job.name = unique_name(job.name, store_.identity(), live.record.id);
    job.manifest = job_manifest(job);
  }
  return job;
}

void Jobs::dispatch_alone(Fleet& fleet, Live& live, Time now) {
  const Job job = submission_of(live);
  ++live.record.attempts;
  Decision decision = decide(fleet, job);
  if (decision.waiting > 0) return retry_or_fail(live, reasons_of(decision), now);
  const std::string home = decision.allotments.at(0).cluster;
  std::erase_if(decision.allotments, [](const Allotment& each) { return each.plan.creates.empty(); });
  // They may be those of a namesake that has ended since the last report.
  if (decision.allotments.empty())
    return retry_or_fail(
        live, {fmt::format("{}: {} has its replicas already, so nothing was created", home, job.name)}, now);
  assign(job, std::move(decision), {live.record.id});
}

void Jobs::assign(const Job& submission, Decision decision, const std::vector<Id>& ids) {
  const bool listed = submission.kind == Job::Kind::listed;
  for (Allotment& allotment : decision.allotments) {
    if (listed && allotment.replicas != submission.replicas) {
      Job share = submission;
      share.replicas = allotment.replicas;
      allotment.plan.creates.front().manifest = job_manifest(share);
    }
    WorkRecord work{
        .cluster = allotment.cluster, .replicas = allotment.replicas, .plan = plan_json(allotment.plan)};
    for (const Move& move : allotment.plan.waves.front()) work.nodes.push_back(move.to);
    work.id = store_.add_work(work);
    const std::string only = listed ? "main" : "";
    for (std::size_t at = 0; at < ids.size(); ++at)
      store_.put({work.id, ids[at], ids.size() > 1 ? fmt::format("part-{}", at) : only});
    clusters_.hold(work.cluster, work.id, std::move(allotment.plan));
  }
  for (const Id id : ids) {
    Live& live = live_.at(id);
    live.cluster = decision.allotments.front().cluster;
    live.record.submission = submission.name;
    live.record.reasons.clear();
    move_to(live, JobState::assigned);
  }
}

/// Room is saved up for a starving job only in the clusters that it can use. Others may go ahead elsewhere.
void Jobs::pass_the_starving(Fleet& fleet, std::int64_t all_slots, Time now) {
  const auto starves = [&](const Live& live) {
    return now - live.record.submitted >= policy_.batch.starving && live.job.replicas <= all_slots;
  };
  std::set<std::string> reserved;
  std::size_t misses = 0;
  for (auto& [id, live] : live_) {
    if (!live.batched || misses > most_shapes_weighed || (reserved.empty() && !starves(live))) continue;
    std::vector<std::string> open = fleet.within_reach(live.job);
    std::erase_if(open, [&](const std::string& cluster) { return reserved.contains(cluster); });
    if (open.empty()) continue;
    Job job = submission_of(live);
    job.reach.clusters = open;
    Decision decision = decide(fleet, job);
    if (decision.waiting == 0 && std::ranges::none_of(decision.allotments, &Allotment::existing)) {
      batcher_.finish(id);
      ++live.record.attempts;
      assign(job, std::move(decision), {id});
      continue;
    }
    ++misses;
    if (starves(live)) reserved.insert(open.begin(), open.end());
  }
}

/// A job for which waiting is no use is tried instead, so that it becomes pending and learns why. Others may
/// take the room that a job waits for, so each is asked again after a while.
void Jobs::try_the_hopeless(Fleet& fleet, Time now) {
  std::vector<Id> ids;
  std::vector<const Job*> jobs;
  for (auto& [id, live] : live_) {
    if (!live.batched || !batcher_.is_blocked(id)) continue;
    if (live.screened && now - *live.screened < policy_.batch.max_blocked) continue;
    live.screened = now;
    // While the slots are all taken, a silent fleet costs a job no attempt.
    if (policy_.slots && (live.job.replicas > *policy_.slots || fleet.within_reach(live.job).empty()))
      continue;
    ids.push_back(id);
    jobs.push_back(&live.job);
  }
  if (ids.empty()) return;
  const std::vector<bool> may_fit = fleet.may_fit_after(clusters_.bookings(), jobs);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (may_fit[at]) continue;
    batcher_.finish(ids[at]);
    dispatch_alone(fleet, live_.at(ids[at]), now);
  }
}

void Jobs::block_the_rest(Fleet& fleet, std::int64_t all_slots, Time now) {
  for (auto next = live_.begin(); next != live_.end();) {
    Live& live = (next++)->second;
    if (!live.batched || !batcher_.is_blocked(live.record.id)) continue;
    const bool too_wide = live.job.replicas > all_slots;
    if (too_wide && policy_.slots) {
      ++live.record.attempts;
      retry_or_fail(live,
                    {fmt::format("it needs {} slots, and the service has {}", live.job.replicas, all_slots)},
                    now);
    } else if (too_wide) {
      batcher_.finish(live.record.id);
      dispatch_alone(fleet, live, now);
    } else if (live.record.state != JobState::blocked) {
      live.record.reasons = {
          fmt::format("it waits for other jobs to end: it needs {} of the {} slots there are",
                      live.job.replicas, all_slots)};
      move_to(live, JobState::blocked);
    }
  }
}

}  // namespace stowage::service
