#include "scheduler/fleet/merge.hpp"

#include <algorithm>
#include <tuple>

namespace stowage {
namespace {

/// All that must be equal for jobs to share their pods.
auto needs_of(const Job& job) {
  const Pod& pod = job.pod;
  return std::tuple_cat(std::tuple(job.image.empty()),
                        std::tie(job.replicas, job.queue, job.label, job.gang, job.one_per_node, job.reach,
                                 pod.space, pod.priority, pod.constraints));
}

/// A merged pod would count once towards a spread, and its completions are numbered.
bool may_merge(const Job& job) {
  const Job::Reach& reach = job.reach;
  return job.mergeable && job.kind == Job::Kind::listed && job.parts.empty() && !reach.divisible &&
         reach.group.empty();
}

void add_new(std::vector<std::string>& all, const std::vector<std::string>& more) {
  for (const std::string& each : more) {
    if (std::ranges::count(all, each) == 0) all.push_back(each);
  }
}

}  // namespace

std::vector<std::vector<std::size_t>> submissions_of(std::span<const Job> jobs, int most_merged) {
  std::vector<std::vector<std::size_t>> submissions;
  std::map<decltype(needs_of(jobs[0])), std::size_t> filling;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    std::size_t at = submissions.size();
    if (may_merge(jobs[i])) {
      std::size_t& open = filling.try_emplace(needs_of(jobs[i]), at).first->second;
      if (open < at && std::ssize(submissions[open]) >= most_merged) open = at;
      at = open;
    }
    if (at == submissions.size()) submissions.emplace_back();
    submissions[at].push_back(i);
  }
  return submissions;
}

Job merged(std::string name, std::span<const Job> jobs) {
  Job whole = jobs.front();
  whole.name = std::move(name);
  whole.manifest.clear();
  whole.image.clear();
  whole.command.clear();
  whole.pod.requests.clear();
  for (const Job& job : jobs) {
    whole.parts.push_back({job.name, job.image, job.command, job.pod.requests});
    for (const auto& [resource, amount] : job.pod.requests)
      whole.pod.requests[resource] = std::min(whole.pod.requests[resource] + amount, max_amount);
    add_new(whole.artifacts, job.artifacts);
    add_new(whole.outputs, job.outputs);
  }
  return whole;
}

}  // namespace stowage
