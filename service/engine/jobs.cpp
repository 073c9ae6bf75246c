#include "service/engine/jobs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "service/refusal.hpp"

namespace stowage::service {

Jobs::Jobs(Store& store, Clusters& clusters, const ServicePolicy& policy)
    : store_(store), clusters_(clusters), policy_(policy) {
  reload();
}

void Jobs::reload() {
  batcher_ = Batcher(policy_.batch);
  live_.clear();
  retries_.clear();
  waiting_ = waiting_bytes_ = 0;
  using enum JobState;
  for (const JobState state : {queued, blocked, pending, assigned, running}) {
    for (JobRecord& record : store_.jobs(state, {})) {
      const std::string body = store_.body_of(record.id);
      admit(std::move(record), read_submitted(body), body.size());
    }
  }
}

void Jobs::admit(JobRecord record, Job job, std::size_t bytes) {
  const Id id = record.id;
  Live& live = live_[id] = {std::move(record), std::move(job), bytes};
  if (!is_waiting(live.record.state)) {
    live.cluster = store_.work(store_.parts_of_job(id).at(0).work).value().cluster;
    return;
  }
  ++waiting_;
  waiting_bytes_ += bytes;
  if (live.record.state == JobState::pending) {
    retries_.emplace(live.record.retry_at, id);
  } else {
    enqueue(live);
  }
}

void Jobs::enqueue(Live& live) {
  batcher_.add(live.record.id, live.record.replicas, live.record.submitted);
  live.batched = true;
  live.screened.reset();
}

Jobs::Accepted Jobs::submit(Job job, std::string_view body, std::string_view key, Time now) {
  if (const auto earlier = key.empty() ? std::nullopt : store_.job_with_key(key)) {
    if (store_.body_of(*earlier) == body) return {*earlier, false};
    throw Refusal(Refusal::conflict,
                  fmt::format("the idempotency key was used for job {}, with another body", *earlier));
  }
  if (waiting_ >= policy_.max_queued)
    throw Refusal(Refusal::queue_full,
                  fmt::format("the queue is at its limit of {} jobs; try later", policy_.max_queued));
  if (waiting_bytes_ + body.size() > policy_.max_queued_bytes)
    throw Refusal(Refusal::queue_full,
                  fmt::format("the queue is at its limit of {} bytes; try later", policy_.max_queued_bytes));
  JobRecord record{.name = job.name, .replicas = job.replicas, .submitted = now};
  const Id id = record.id = store_.add_job(record, key, body);
  admit(std::move(record), std::move(job), body.size());
  return {id};
}

void Jobs::move_to(Live& live, JobState state) {
  if (is_waiting(live.record.state)) {
    --waiting_;
    waiting_bytes_ -= live.bytes;
  }
  if (is_waiting(state)) {
    ++waiting_;
    waiting_bytes_ += live.bytes;
  }
  live.record.state = state;
  live.batched = state == JobState::blocked;
  store_.update(live.record);
}

void Jobs::finish(Live& live, JobState state, std::vector<std::string> reasons) {
  const Id id = live.record.id;
  live.record.reasons = std::move(reasons);
  move_to(live, state);
  batcher_.finish(id);
  retries_.erase({live.record.retry_at, id});
  live_.erase(id);
  cancel_unneeded_work_of(id);
}

void Jobs::cancel_unneeded_work_of(Id job) {
  for (const PartRecord& own : store_.parts_of_job(job)) {
    std::vector<PartRecord> open = store_.parts_of_work(own.work);
    std::erase_if(open, [](const PartRecord& part) { return is_finished(part.state); });
    if (open.empty() ||
        std::ranges::any_of(open, [&](const PartRecord& part) { return live_.contains(part.job); }))
      continue;
    WorkRecord work = store_.work(own.work).value();
    work.cancelled = true;
    store_.update(work);
    clusters_.release(work.cluster, work.id, false);
  }
}

void Jobs::retry_or_fail(Live& live, std::vector<std::string> reasons, Time now) {
  JobRecord& record = live.record;
  record.submission.clear();
  if (record.attempts > policy_.retries) return finish(live, JobState::failed, std::move(reasons));
  record.reasons = std::move(reasons);
  record.retry_at = now + policy_.retry_interval;
  move_to(live, JobState::pending);
  batcher_.finish(record.id);
  retries_.emplace(record.retry_at, record.id);
}

void Jobs::cancel(Id id) {
  if (const auto found = live_.find(id); found != live_.end())
    return finish(found->second, JobState::cancelled, {});
  const JobState state = view(id).job.state;
  if (state != JobState::cancelled)
    throw Refusal(Refusal::conflict,
                  fmt::format("job {} has already {}", id, job_states.at(static_cast<int>(state))));
}

JobView Jobs::view_of(JobRecord record) {
  JobView view{std::move(record)};
  for (const PartRecord& part : store_.parts_of_job(view.job.id))
    view.placements.push_back(store_.work(part.work).value());
  return view;
}

JobView Jobs::view(Id id) {
  std::optional<JobRecord> record = store_.job(id);
  if (!record) throw Refusal(Refusal::not_found, fmt::format("there is no job {}", id));
  return view_of(std::move(*record));
}

std::vector<JobView> Jobs::views(std::optional<JobState> state, Store::Page page) {
  std::vector<JobView> views;
  for (JobRecord& record : store_.jobs(state, page)) views.push_back(view_of(std::move(record)));
  return views;
}

std::vector<JobView> Jobs::views(const Store::Search& search) {
  std::vector<JobView> views;
  for (JobRecord& record : store_.find_jobs(search)) views.push_back(view_of(std::move(record)));
  return views;
}

void Jobs::settle(const WorkRecord& work, const std::vector<PartRecord>& ended, Time now) {
  if (is_finished(work.state))
    clusters_.release(work.cluster, work.id,
                      work.state != WorkState::refused && work.state != WorkState::cancelled);
  std::vector<PartRecord> parts = store_.parts_of_work(work.id);
  for (PartRecord& part : parts) {
    if (is_finished(part.state)) continue;
    const auto own = std::ranges::find(ended, part.job, &PartRecord::job);
    part.state = own == ended.end() ? work.state : own->state;
    if (own != ended.end()) part.exit_code = own->exit_code;
    store_.put(part);
  }
  for (const PartRecord& part : parts) {
    if (const auto found = live_.find(part.job); found != live_.end()) settle(found->second, now);
  }
}

void Jobs::settle(Live& live, Time now) {
  using enum WorkState;
  const std::vector<PartRecord> parts = store_.parts_of_job(live.record.id);
  const auto count = [&](WorkState state) { return std::ranges::count(parts, state, &PartRecord::state); };
  std::vector<std::string> reasons;
  std::optional<int> exit_code;
  for (const PartRecord& part : parts) {
    if (part.exit_code && exit_code.value_or(0) == 0) exit_code = part.exit_code;
    if (!is_finished(part.state) || part.state == succeeded) continue;
    const WorkRecord work = store_.work(part.work).value();
    reasons.push_back(fmt::format("{}: {}{}{}", work.cluster, work_states.at(static_cast<int>(part.state)),
                                  work.reason.empty() ? "" : ": ", work.reason));
  }
  const bool has_begun = count(started) + count(succeeded) > 0;
  if (!policy_.slots && count(failed) + count(succeeded) == std::ssize(parts))
    leftovers_.push_back({live.cluster, now, live.job.replicas});
  if (count(refused) == std::ssize(parts)) {
    store_.drop_parts_of(live.record.id);
    retry_or_fail(live, std::move(reasons), now);
  } else if (count(failed) + count(cancelled) > 0 || (count(refused) > 0 && has_begun)) {
    // Some of a divided job has run, so trying it again would run that twice.
    live.record.exit_code = exit_code == 0 ? std::nullopt : exit_code;
    finish(live, JobState::failed, std::move(reasons));
  } else if (count(succeeded) == std::ssize(parts)) {
    live.record.exit_code = exit_code;
    finish(live, JobState::succeeded, {});
  } else if (has_begun && live.record.state != JobState::running) {
    move_to(live, JobState::running);
  }
}

}  // namespace stowage::service
