// How fast `place` deals replicas onto a snapshot, beside a scheduler that filters and scores nodes for each
// pod.

#include <chrono>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "benchmarks/flags.hpp"
#include "formats/snapshot_reader.hpp"
#include "planner/outcome.hpp"
#include "scheduler/admission.hpp"
#include "scheduler/place.hpp"

namespace stowage {
namespace {

/// Every other job spreads over zones, and every third keeps its replicas on distinct hosts.
std::vector<Job> jobs_of(int replicas, int size) {
  std::vector<Job> jobs;
  for (int index = 0; index < replicas / size; ++index) {
    Job& job = jobs.emplace_back(fmt::format("job{}", index), Job::Kind::listed, size);
    job.pod.labels = {{"job", job.name}};
    job.pod.requests = {{"cpu", 50 + 10 * (index % 8)}, {"memory", (Amount{64} << 20) * (1 + index % 4)}};
    const Selector own = Selector::equal_to(job.pod.labels);
    if (size > 1 && index % 2 == 1) job.pod.constraints.spread = {{own, "topology.kubernetes.io/zone"}};
    if (size > 1 && index % 3 == 2) job.pod.constraints.anti_affinity = {{own, "kubernetes.io/hostname"}};
  }
  return jobs;
}

/// As kube-scheduler does on a large cluster: from where the last search ended, finds a tenth of the nodes
/// that pass the rules, and takes the least loaded.
int filter_and_score(const Snapshot& snapshot, const std::vector<Job>& jobs) {
  std::vector<std::string> warnings;
  const std::vector<Creation> creations = admit(snapshot, {}, jobs, warnings).creations;
  const Snapshot grown = with_created_pods(snapshot, creations);
  const Model model(grown, {});
  State state(model);
  const int nodes = model.problem().node_count();
  int placed = 0;
  NodeId next = 0;
  for (const Creation& creation : creations) {
    for (const std::string& name : creation.names) {
      const PodId pod = grown.find_pod(name).value();
      std::pair<double, NodeId> best(HUGE_VAL, no_node);
      for (int seen = 0, feasible = 0; seen < nodes && feasible <= nodes / 10;
           ++seen, next = (next + 1) % nodes) {
        if (!state.admits(pod, next)) continue;
        ++feasible;
        best = std::min(best, {busiest_share(state.placement(), next), next});
      }
      if (best.second != no_node) state.put(pod, best.second);
      placed += best.second != no_node ? 1 : 0;
    }
  }
  return placed;
}

/// The placed replicas, the seconds, and their ratio, as table cells.
std::string timed(const std::function<int()>& method) {
  const auto start = std::chrono::steady_clock::now();
  const int placed = method();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return fmt::format("{} | {:.2f} s | {:.0f}", placed, seconds, placed / seconds);
}

void measure(std::span<char*> words) {
  const Flags flags(words, {{"--replicas", "100000"}}, "placement SNAPSHOT [--replicas N]");
  const std::filesystem::path path = flags.operands(1, 1).front();
  const Snapshot snapshot = read_snapshot({&path, 1}).snapshot;
  const int replicas = flags.whole("--replicas", 1000, max_replicas);
  fmt::print(
      "| Replicas a job | Placed | Time | A second | Baseline: placed | Time | A second "
      "|\n|---|---|---|---|---|---|---|\n");
  for (const int size : {1000, 100, 10, 1}) {
    const std::vector<Job> jobs = jobs_of(replicas, size);
    const std::string ours = timed([&] {
      int placed = 0;
      for (const JobResult& job : place(snapshot, {}, jobs).jobs) placed += job.placed;
      return placed;
    });
    fmt::print("| {} | {} | {} |\n", size, ours, timed([&] { return filter_and_score(snapshot, jobs); }));
  }
}

}  // namespace
}  // namespace stowage

int main(int argc, char** argv) { return stowage::run_program(argc, argv, stowage::measure); }
