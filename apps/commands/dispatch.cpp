#include <algorithm>
#include <filesystem>
#include <functional>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "apps/fleet_options.hpp"
#include "apps/text/console.hpp"
#include "apps/text/json.hpp"
#include "apps/text/page.hpp"
#include "apps/text/wording.hpp"
#include "cluster/fingerprint.hpp"
#include "cluster/phrases.hpp"
#include "formats/jobs/job_manifest.hpp"
#include "formats/jobs/job_reader.hpp"
#include "formats/output/write_file.hpp"
#include "formats/plan/plan_file.hpp"
#include "planner/verify.hpp"
#include "scheduler/fleet/merge.hpp"

namespace stowage {
namespace {

/// One job, or several merged, and what was decided.
struct Submission {
  Job job;
  std::vector<std::size_t> members;  ///< Positions in the file.
  Decision decision;
  bool blocked = false;
};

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

std::vector<Submission> decide(Fleet& fleet, const std::vector<Job>& jobs, std::optional<int> slots) {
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

std::string json_of(const std::vector<Job>& jobs, const std::vector<const Submission*>& submissions) {
  std::vector<Json> entries;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Decision& decision = submissions[i]->decision;
    for (const Allotment& allotment : decision.allotments)
      entries.push_back(entry_json(jobs[i], *submissions[i], &allotment));
    if (decision.waiting > 0) entries.push_back(entry_json(jobs[i], *submissions[i], nullptr));
  }
  return Json::list(entries, std::identity()).text();
}

Page page_of(const std::vector<Job>& jobs, const std::vector<const Submission*>& submissions,
             DispatchPolicy::Strategy strategy) {
  Rows places;
  Rows reasons;
  int waiting = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Submission& submission = *submissions[i];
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
  return page;
}

/// One plan for each cluster, even an empty one, so that none is left over from an earlier call.
void write_plans(const Arguments& arguments, const std::vector<Submission>& submissions,
                 const std::map<std::string, Snapshot>& snapshots) {
  std::map<std::string, Plan> plans;
  for (const auto& [cluster, snapshot] : snapshots) plans[cluster];
  for (const Submission& submission : submissions) {
    for (const auto& [cluster, replicas, existing, part] : submission.decision.allotments) {
      if (part.creates.empty()) continue;
      Plan& plan = plans.at(cluster);
      plan.waves.resize(1);
      plan.settings = part.settings;
      plan.creates.push_back(part.creates.front());
      plan.waves.front().insert(plan.waves.front().end(), part.waves.front().begin(),
                                part.waves.front().end());
    }
  }
  const std::filesystem::path folder = arguments.text("--output");
  make_folder(folder);
  for (auto& [cluster, plan] : plans) {
    const Verdict verdict = verify(snapshots.at(cluster), plan.settings.value_or(Settings{}), plan);
    if (verdict.violation)
      throw std::logic_error("the verifier refused a dispatched plan: " + verdict.violation->message);
    plan.objectives = verdict.summary.objectives;
    plan.fingerprint = fingerprint_of(snapshots.at(cluster));
    write_plan(folder / (cluster + ".json"), std::move(plan));
    print_aside(printable(fmt::format("Wrote {}.", (folder / (cluster + ".json")).string())) + "\n");
  }
}

void check_cluster_names(const std::vector<Job>& jobs, const std::vector<std::string>& clusters) {
  const std::vector<std::string_view> known(clusters.begin(), clusters.end());
  std::set<std::string_view> unknown;
  for (const Job& job : jobs) {
    std::vector<std::string_view> named(job.reach.clusters.begin(), job.reach.clusters.end());
    for (const auto& [cluster, weight] : job.reach.weights) named.emplace_back(cluster);
    for (const std::string_view name : named) {
      if (std::ranges::count(known, name) == 0 && unknown.insert(name).second)
        print_warning(fmt::format("{} names the cluster {}, which is not given; {}", job.name, name,
                                  suggest(name, known)));
    }
  }
}

Exit run_dispatch(const Arguments& arguments) {
  const DispatchPolicy policy = dispatch_policy_of(arguments);
  std::vector<std::string> warnings;
  const std::vector<Job> jobs = read_jobs(arguments.text("--jobs"), warnings);
  for (const std::string& warning : warnings) print_warning(warning);
  check_cluster_names(jobs, cluster_names(arguments));
  std::map<std::string, Snapshot> snapshots;
  Fleet fleet = load_fleet(arguments, policy, arguments.has("--output") ? &snapshots : nullptr);
  const std::vector<Submission> submissions = decide(fleet, jobs, arguments.count("--slots"));
  if (arguments.has("--output")) write_plans(arguments, submissions, snapshots);
  const std::vector<const Submission*> of_job = by_job(submissions, jobs.size());
  print_result(arguments.has("--json") ? json_of(jobs, of_job)
                                       : page_of(jobs, of_job, policy.strategy).text());
  return Exit::done;
}

}  // namespace

Command dispatch_command() {
  std::vector<Option> options = {
      {.name = "--jobs",
       .value = "FILE",
       .help = "Kubernetes manifests, or a list of jobs as YAML or CSV",
       .required = true},
      {.name = "--output",
       .value = "FOLDER",
       .help = "Where to write a plan for each cluster",
       .letter = 'o'},
      {"--slots", "N", "Take one batch of at most so much parallelism, from the narrowest job up"},
      json_option};
  std::ranges::move(dispatch_options(), std::back_inserter(options));
  return {.name = "dispatch",
          .summary = "Choose a cluster of a fleet for each job",
          .options = with_fleet_options(std::move(options)),
          .run = run_dispatch};
}

}  // namespace stowage
