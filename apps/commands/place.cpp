#include "scheduler/place.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/text/console.hpp"
#include "apps/workflows/scheduling_run.hpp"
#include "base/phrases.hpp"
#include "formats/jobs/job_reader.hpp"

namespace stowage {
namespace {

Json job_json(const JobResult& job) {
  return Json::object({{"job", job.job},
                       {"queue", Json::null_if_empty(job.queue)},
                       {"replicas", job.replicas},
                       {"existing", job.existing},
                       {"placed", job.placed},
                       {"waiting", job.waiting()},
                       {"nodes", job.nodes},
                       {"zones", job.zones},
                       {"partition", Json::null_if_empty(job.partition)},
                       {"borrowed", job.borrowed},
                       {"refusal", Json::null_if_empty(job.refusal)},
                       {"obstacles", obstacles_json(job.obstacles)}});
}

void add_jobs(Page& page, const std::vector<JobResult>& jobs, bool with_tenancy) {
  Rows rows;
  for (const JobResult& job : jobs) {
    std::string partition = job.partition.empty() ? "(default)" : job.partition;
    if (job.borrowed) partition += ", borrowed";
    rows.push_back({job.job, std::to_string(job.replicas), std::to_string(job.existing),
                    std::to_string(job.placed), std::to_string(job.nodes), std::to_string(job.zones)});
    if (with_tenancy) rows.back().insert(rows.back().end(), {job.queue, job.placed > 0 ? partition : ""});
  }
  std::vector<std::string> header = {"job", "replicas", "existing", "placed", "nodes", "zones"};
  if (with_tenancy) header.insert(header.end(), {"queue", "partition"});
  page.gap();
  page.excerpt(with_tenancy ? "lrrrrrll" : "lrrrrr", std::move(header), std::move(rows), 40);
}

void add_shortfalls(Page& page, const std::vector<JobResult>& jobs) {
  Rows rows;
  for (const JobResult& job : jobs) {
    if (job.waiting() == 0 && job.refusal.empty()) continue;
    std::string why = job.refusal.empty() ? describe(job.obstacles) : "Refused: " + job.refusal;
    if (job.room_for > 0)
      why = fmt::format("A gang with room for only {}. For the next, {}", job.room_for, why);
    rows.push_back({job.job, std::to_string(job.waiting()), std::move(why)});
  }
  if (rows.empty()) return;
  page.section("Not placed:");
  page.excerpt("lrl", {"job", "replicas", "why"}, std::move(rows), 40);
}

Exit run_place(const Arguments& arguments) {
  std::vector<std::string> warnings;
  const std::vector<Job> jobs = read_jobs_if_any(arguments.text("--jobs"), warnings);
  for (const std::string& warning : warnings) print_warning(warning);
  const SchedulingInputs inputs = load_scheduling_inputs(arguments);
  Placed placed = place(inputs.snapshot, inputs.settings, jobs, inputs.control());
  const std::vector<JobResult> results = std::move(placed.jobs);

  int done = 0;
  int waiting = 0;
  for (const JobResult& job : results) {
    done += job.placed;
    waiting += job.waiting();
  }
  Page page;
  page.line(fmt::format("Placed {} of {} for {}.", done, counted(done + waiting, "new replica"),
                        counted(std::ssize(results), "job")));
  add_jobs(page, results, !inputs.settings.queues.empty() || !inputs.settings.partitions.node_label.empty());
  add_shortfalls(page, results);
  deliver(arguments, std::move(placed), std::move(page),
          Json::object({{"placed", done}, {"waiting", waiting}, {"jobs", Json::list(results, job_json)}}));
  const bool refused =
      std::ranges::any_of(results, [](const JobResult& job) { return !job.refusal.empty(); });
  return refused ? Exit::negative_verdict : Exit::done;
}

}  // namespace

Command place_command() {
  return {
      .name = "place",
      .summary = "Place new jobs round-robin, under partitions and queues",
      .options = with_scheduling_options({{.name = "--jobs",
                                           .value = "FILE",
                                           .help = "Kubernetes manifests, or a list of jobs as YAML or CSV",
                                           .required = true}}),
      .run = run_place};
}

}  // namespace stowage
