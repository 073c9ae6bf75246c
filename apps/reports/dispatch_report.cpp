#include "apps/reports/dispatch_report.hpp"

#include <array>
#include <functional>

#include <fmt/format.h>

#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"

namespace stowage {
namespace {

/// Each job of the file, with its submission.
std::vector<const Submission*> by_job(const std::vector<Submission>& submissions, std::size_t jobs) {
  std::vector<const Submission*> result(jobs);
  for (const Submission& submission : submissions) {
    for (const std::size_t i : submission.members) result[i] = &submission;
  }
  return result;
}

std::string_view why_it_waits(const Submission& submission) {
  return submission.blocked ? "it is blocked until this batch has finished" : "no cluster can take it";
}

Json entry_json(const Job& job, const Submission& submission, const Allotment* allotment) {
  const auto verdict_json = [](const ClusterVerdict& each) {
    return Json::object({{"cluster", each.cluster},
                         {"dropped_by", Json::null_if_empty(each.filter)},
                         {"reason", Json::null_if_empty(each.reason)},
                         {"score", each.filter.empty() ? Json(each.score) : Json()}});
  };
  const bool moves = allotment != nullptr && !allotment->plan.waves.empty();
  return Json::object(
      {{"job", job.name},
       {"cluster", allotment != nullptr ? Json(allotment->cluster) : Json()},
       {"replicas", allotment != nullptr ? allotment->replicas : submission.decision.waiting},
       {"existing", allotment != nullptr ? allotment->existing : 0},
       {"nodes", Json::list(moves ? allotment->plan.waves.front() : Wave{}, std::mem_fn(&Move::to))},
       {"submission", submission.job.name},
       {"artifacts", Json::list(submission.job.artifacts, std::identity())},
       {"outputs", Json::list(submission.job.outputs, std::identity())},
       {"reason", allotment != nullptr ? Json() : Json(why_it_waits(submission))},
       {"clusters", Json::list(submission.decision.verdicts, verdict_json)}});
}

}  // namespace

std::string dispatch_json(const std::vector<Job>& jobs, const std::vector<Submission>& submissions) {
  const auto of_job = by_job(submissions, jobs.size());
  std::vector<Json> entries;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Decision& decision = of_job[i]->decision;
    for (const Allotment& allotment : decision.allotments)
      entries.push_back(entry_json(jobs[i], *of_job[i], &allotment));
    if (decision.waiting > 0) entries.push_back(entry_json(jobs[i], *of_job[i], nullptr));
  }
  return Json::list(entries, std::identity()).text();
}

std::string dispatch_text(const std::vector<Job>& jobs, const std::vector<Submission>& submissions,
                          DispatchPolicy::Strategy strategy) {
  const auto of_job = by_job(submissions, jobs.size());
  Rows places;
  Rows reasons;
  int waiting = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Submission& submission = *of_job[i];
    const std::string note = submission.members.size() > 1 ? "merged into " + submission.job.name : "";
    for (const Allotment& each : submission.decision.allotments)
      places.push_back({jobs[i].name, each.cluster, std::to_string(each.replicas),
                        std::to_string(each.replicas - each.existing), note});
    if (submission.decision.waiting > 0) {
      ++waiting;
      places.push_back({jobs[i].name, "(waits)", std::to_string(submission.decision.waiting), "",
                        std::string(why_it_waits(submission))});
    }
    for (const auto& [cluster, filter, reason, score] : submission.decision.verdicts)
      reasons.push_back(
          {jobs[i].name, cluster,
           filter.empty() ? "scored " + figure(score) : fmt::format("dropped by {}: {}", filter, reason)});
  }
  constexpr std::array meanings = {"the replicas that would still fit, the more the better",
                                   "the load with the job, the less the better",
                                   "the replicas in the cluster's domain, the fewer the better"};
  Page page;
  page.line(
      fmt::format("Dispatched {} of {}.", std::ssize(jobs) - waiting, counted(std::ssize(jobs), "job")));
  page.gap();
  page.excerpt("llrrl", {"job", "cluster", "replicas", "new", ""}, std::move(places), 40);
  page.section(fmt::format("A score is {}.", meanings.at(static_cast<std::size_t>(strategy))));
  page.excerpt("lll", {"job", "cluster", "verdict"}, std::move(reasons), 40);
  return page.text();
}

}  // namespace stowage
