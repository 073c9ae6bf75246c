#include "apps/workflows/dispatch_batch.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "formats/jobs/job_manifest.hpp"
#include "scheduler/fleet/batcher.hpp"
#include "scheduler/fleet/merge.hpp"

namespace stowage {
namespace {

/// The positions of the jobs that one batch takes, in the order in which they are served.
std::vector<std::size_t> batch_of(const std::vector<Job>& jobs, std::optional<int> slots) {
  std::vector<std::size_t> taken(jobs.size());
  std::iota(taken.begin(), taken.end(), 0);
  if (slots) {
    Batcher batcher({.threshold = 0});
    for (const std::size_t i : taken) batcher.add(static_cast<Batcher::Id>(i), jobs[i].replicas, {});
    const std::vector<Batcher::Id> ids = batcher.take({}, *slots, *slots);
    taken.assign(ids.begin(), ids.end());
  }
  std::ranges::sort(taken, {},
                    [&](std::size_t i) { return std::pair(-std::int64_t{jobs[i].pod.priority}, i); });
  return taken;
}

}  // namespace

std::vector<Submission> dispatch_batch(Fleet& fleet, const std::vector<Job>& jobs, std::optional<int> slots) {
  const std::vector<std::size_t> taken = batch_of(jobs, slots);
  std::vector<Job> batch;
  std::vector<bool> blocked(jobs.size(), true);
  for (const std::size_t i : taken) {
    batch.push_back(jobs[i]);
    batch.back().mergeable = jobs[i].mergeable && !fleet.knows(jobs[i]);
    blocked[i] = false;
  }
  std::set<std::string> names;
  for (const Job& job : jobs) names.insert(job.name);
  std::vector<Submission> submissions;
  for (const std::vector<std::size_t>& group : submissions_of(batch, BatchPolicy{}.most_merged)) {
    std::vector<Job> parts;
    Submission whole;
    for (const std::size_t at : group) {
      parts.push_back(batch[at]);
      whole.members.push_back(taken[at]);
    }
    if (parts.size() > 1) {
      whole.job = merged(fmt::format("{:.44}-and-{}", parts.front().name, parts.size() - 1), parts);
      const std::string stem = whole.job.name;
      for (int n = 2; !names.insert(whole.job.name).second || fleet.knows(whole.job); ++n)
        whole.job.name = fmt::format("{}-{}", stem, n);
      if (!parts.front().image.empty()) whole.job.manifest = job_manifest(whole.job);
      whole.decision = fleet.dispatch(whole.job);
    }
    // Jobs that do not fit together may fit apart.
    if (parts.size() > 1 && whole.decision.waiting == 0) {
      submissions.push_back(std::move(whole));
      continue;
    }
    for (const std::size_t i : whole.members) submissions.push_back({jobs[i], {i}, fleet.dispatch(jobs[i])});
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (blocked[i]) submissions.push_back({jobs[i], {i}, {.waiting = jobs[i].replicas}, true});
  }
  return submissions;
}

}  // namespace stowage
