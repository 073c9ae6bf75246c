#include "scheduler/admission.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "scheduler/gate.hpp"

namespace stowage {

Admissions admit(const Snapshot& snapshot, const Settings& settings, std::span<const Job> jobs,
                 std::vector<std::string>& warnings) {
  std::int64_t total = 0;
  for (const Job& job : jobs) {
    if (job.name.empty() || job.replicas < 0)
      throw InputError("a job needs a name, and replicas that are not negative");
    total += job.replicas;
  }
  if (total > max_replicas)
    throw InputError(fmt::format("the jobs have more than the limit of {} replicas", max_replicas));

  const auto queued = std::ranges::find_if(jobs, [](const Job& job) { return !job.queue.empty(); });
  if (queued != jobs.end() && settings.queues.empty())
    warnings.push_back(fmt::format("{} names the queue {}, but no queues are set, so none limits it",
                                   queued->name, queued->queue));

  Gate gate(snapshot, settings);
  Admissions admissions{std::vector<Creation>(jobs.size()), std::vector<JobResult>(jobs.size())};
  // Names that we make up must give way to real ones.
  for (const bool real : {true, false}) {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (has_real_names(jobs[i]) != real) continue;
      Admission admission = gate.consider(jobs[i], warnings);
      if (admission.result.refusal.empty()) gate.name_replicas(jobs[i], admission);
      for (const std::string& name : admission.creation.names) gate.take_name(name);
      if (!jobs[i].claim_templates.empty() && !admission.creation.names.empty()) {
        warnings.push_back(fmt::format(
            "{}: its new volumes are taken to be made where its pods land, as with WaitForFirstConsumer",
            jobs[i].name));
      }
      admissions.creations[i] = std::move(admission.creation);
      admissions.results[i] = std::move(admission.result);
    }
  }
  return admissions;
}

}  // namespace stowage
