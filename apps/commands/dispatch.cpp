#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "apps/options/fleet_options.hpp"
#include "apps/reports/dispatch_report.hpp"
#include "apps/text/console.hpp"
#include "apps/workflows/dispatch_batch.hpp"
#include "base/phrases.hpp"
#include "cluster/fingerprint.hpp"
#include "formats/jobs/job_reader.hpp"
#include "formats/output/write_file.hpp"
#include "formats/plan/plan_file.hpp"
#include "planner/verify.hpp"

namespace stowage {
namespace {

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
  const std::vector<Submission> submissions = dispatch_batch(fleet, jobs, arguments.count("--slots"));
  if (arguments.has("--output")) write_plans(arguments, submissions, snapshots);
  print_result(arguments.has("--json") ? dispatch_json(jobs, submissions)
                                       : dispatch_text(jobs, submissions, policy.strategy));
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
