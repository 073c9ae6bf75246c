// How long a dispatch decision takes over a large fleet, and how many submissions merging saves.

#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include "benchmarks/flags.hpp"
#include "planner/random.hpp"
#include "scheduler/fleet/batcher.hpp"
#include "scheduler/fleet/fleet.hpp"
#include "scheduler/fleet/merge.hpp"
#include "scheduler/place.hpp"

namespace stowage {
namespace {

constexpr const char* host_key = "kubernetes.io/hostname";

/// Three sizes of node in three zones, each with four pods that request up to 80% of it.
Snapshot invent_cluster(int nodes, Random& random) {
  Snapshot snapshot;
  for (int index = 0; index < nodes; ++index) {
    const Amount cores = Amount{8} << random.below(3);
    const std::string name = fmt::format("node-{:05}", index);
    snapshot.nodes.push_back(
        {.name = name,
         .zone = fmt::format("zone-{}", index % 3),
         .labels = {{host_key, name}, {"disk", random.one_in(2) ? "ssd" : "hdd"}},
         .allocatable = {{"cpu", cores * 1000}, {"memory", cores * 4 * gibibyte}, {"pods", 110'000}}});
    for (int slot = 0; slot < 4; ++slot) {
      const int size = 1 + random.below(4);
      snapshot.pods.push_back(
          {.name = fmt::format("old/{}-{}", name, slot),
           .space = "old",
           .node = name,
           .workload = fmt::format("old/ReplicaSet/{}-{}-{}", cores, size, random.below(20)),
           .controller = Controller::replica_set,
           .requests = {
               {"cpu", cores * 50 * size}, {"memory", cores * size * gibibyte / 5}, {"pods", 1000}}});
    }
  }
  return snapshot;
}

/// Of 1 to 16 replicas. One in four has a node selector, and one in four takes one node a replica.
Job invent_job(int number, Random& random) {
  Job job{.name = fmt::format("job-{}", number), .replicas = 1 << random.below(5)};
  job.pod.labels = {{"job", job.name}};
  job.pod.requests = {{"cpu", 250 * (1 + random.below(8))}, {"memory", gibibyte * (1 + random.below(4))}};
  if (random.one_in(4)) job.pod.constraints.node_selector = Selector::equal_to({{"disk", "ssd"}});
  job.one_per_node = random.one_in(4);
  return job;
}

void print_row(std::string_view title, int decisions, const std::function<bool(int)>& decide) {
  std::vector<double> times;
  int placed = 0;
  for (int number = 0; number < decisions; ++number) {
    const auto start = std::chrono::steady_clock::now();
    placed += decide(number) ? 1 : 0;
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  fmt::print("| {} | {} | {} | {:.2f} ms | {:.2f} ms |\n", title, decisions, placed, times[times.size() / 2],
             times[times.size() * 99 / 100]);
}

void time_decisions(int clusters, int nodes, int decisions) {
  Random random(1);
  Fleet fleet;
  std::vector<Snapshot> snapshots;
  for (int index = 0; index < clusters; ++index) {
    snapshots.push_back(invent_cluster(nodes, random));
    fleet.put(PreparedCluster({fmt::format("cluster-{}", index), snapshots.back()}));
  }
  int made = 0;
  const auto with = [&](auto change) {
    return [&, change](int) {
      Job job = invent_job(made++, random);
      change(job);
      return fleet.dispatch(job).waiting == 0;
    };
  };
  fmt::print("| Jobs | Decisions | Placed | Median | 99th percentile |\n|---|---|---|---|---|\n");
  print_row("Whole", decisions, with([](Job&) {}));
  print_row("Divided between clusters", decisions, with([](Job& job) { job.reach.divisible = true; }));
  print_row("With pod anti-affinity", std::max(decisions / 10, 1), with([](Job& job) {
              job.pod.constraints.anti_affinity = {{Selector::equal_to(job.pod.labels), host_key}};
            }));
  print_row("Baseline: `place` on every cluster", 5, [&](int) {
    const Job job = invent_job(made++, random);
    return std::ranges::count_if(snapshots, [&](const Snapshot& each) {
             return place(each, {}, {&job, 1}).jobs[0].waiting() == 0;
           }) > 0;
  });
}

/// Small jobs of 3 parallelisms and 2 queues arrive at random, and four in five opt in. Slots never run out.
void count_submissions(int count) {
  const BatchPolicy policy;
  fmt::print("\n| Jobs a second | Jobs | Submissions | Saved | Mean wait |\n|---|---|---|---|---|\n");
  for (const double rate : {0.5, 5.0, 50.0, 500.0}) {
    Random random(1);
    Batcher batcher(policy);
    std::vector<Job> jobs;
    std::vector<double> arrivals;
    std::size_t submissions = 0;
    double waited = 0;
    double next = 0;
    for (int tick = 0; std::ssize(jobs) < count || batcher.size() > 0; ++tick) {
      const double time = 0.1 * tick;
      while (next <= time && std::ssize(jobs) < count) {
        jobs.push_back({.name = "small",
                        .replicas = 1 << random.below(3),
                        .queue = random.one_in(2) ? "a" : "b",
                        .mergeable = !random.one_in(5)});
        arrivals.push_back(next);
        batcher.add(std::ssize(jobs) - 1, jobs.back().replicas, Batcher::Time(next));
        next -= std::log1p(-random.uniform()) / rate;
      }
      std::vector<Job> batch;
      for (const Batcher::Id id : batcher.take(Batcher::Time(time), max_replicas, max_replicas)) {
        batch.push_back(jobs[id]);
        waited += time - arrivals[id];
      }
      submissions += submissions_of(batch, policy.most_merged).size();
    }
    fmt::print("| {} | {} | {} | {:.0f}% | {:.2f} s |\n", rate, count, submissions,
               100 - 100.0 * static_cast<double>(submissions) / count, waited / count);
  }
}

void measure(std::span<char*> words) {
  const Flags flags(words, {{"--clusters", "100"}, {"--nodes", "1000"}, {"--jobs", "2000"}},
                    "dispatch [--clusters N] [--nodes N] [--jobs N]");
  flags.operands(0, 0);
  const int jobs = flags.whole("--jobs", 1, 100'000);
  time_decisions(flags.whole("--clusters", 1, 1000), flags.whole("--nodes", 1, 10'000), jobs);
  count_submissions(jobs);
}

}  // namespace
}  // namespace stowage

int main(int argc, char** argv) { return stowage::run_program(argc, argv, stowage::measure); }
