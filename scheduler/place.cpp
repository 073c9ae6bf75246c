#include "scheduler/place.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "planner/survey.hpp"
#include "scheduler/admission.hpp"
#include "scheduler/finish.hpp"
#include "scheduler/placer.hpp"

namespace stowage {
namespace {

std::vector<PodId> pods_of(const Snapshot& grown, const Creation& creation) {
  std::vector<PodId> pods;
  pods.reserve(creation.names.size());
  for (const std::string& name : creation.names) pods.push_back(grown.find_pod(name).value());
  return pods;
}

/// Fills in where the replicas went, and returns the creation of those that were placed.
Creation take_stock(const Simulator& simulator, const Placer::Hand& hand, Creation creation,
                    JobResult& result) {
  const Problem& problem = simulator.problem();
  std::set<NodeId> nodes;
  std::set<int> zones;
  creation.names.clear();
  for (const PodId pod : hand.pods) {
    const NodeId node = simulator.placement().node_of(pod);
    if (node == no_node) continue;
    creation.names.push_back(problem.snapshot().pods[pod].name);
    nodes.insert(node);
    if (problem.node(node).zone >= 0) zones.insert(problem.node(node).zone);
  }
  result.placed = hand.placed;
  result.nodes = static_cast<int>(nodes.size());
  result.zones = static_cast<int>(zones.size());
  if (hand.placed > 0) {
    result.partition = problem.tenancy().partitions().label(hand.partition);
    result.borrowed = problem.kind_of(hand.pods.front()).tenant.borrows(hand.partition);
  }
  return creation;
}

/// Jobs that ask the same of a place have the same obstacles, which take a look at every node to find.
class Shortfalls {
 public:
  Shortfalls(const Problem& problem, Placer& placer) : problem_(problem), placer_(placer) {}

  Placer::Shortfall of(Placer::Hand& hand) {
    const PodClass& kind = problem_.kind_of(hand.pods.front());
    const Pod& pod = *kind.example;
    const bool plain = hand.placed == 0 && !hand.gang && kind.pods == std::ssize(hand.pods) &&
                       problem_.snapshot().colocations.empty() &&
                       problem_.snapshot().forecast.curve(pod, "cpu") == nullptr && pod.claims.empty() &&
                       kind.needs == HostNeeds{} &&
                       (kind.workload < 0 || problem_.workloads()[kind.workload].running == 0);
    if (!plain) return placer_.shortfall_of(hand);
    const auto [entry, fresh] = known_.try_emplace({pod.space, pod.requests, pod.labels, pod.constraints});
    if (fresh) entry->second = placer_.shortfall_of(hand);
    return entry->second;
  }

 private:
  const Problem& problem_;
  Placer& placer_;
  std::map<std::tuple<std::string, Resources, Labels, Constraints>, Placer::Shortfall> known_;
};

struct Batch : Admissions {
  std::vector<Placer::Hand> hands;
  std::vector<std::size_t> job_of_hand;
};

Batch batch_of(const Problem& problem, std::span<const Job> jobs, Admissions admissions) {
  Batch batch{std::move(admissions)};
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    JobResult& result = batch.results[i];
    std::vector<PodId> pods = pods_of(problem.snapshot(), batch.creations[i]);
    const auto held = std::ranges::find(pods, false, [&](PodId pod) { return problem.pod(pod).movable; });
    if (held != pods.end()) {
      result.refusal =
          fmt::format("it uses what Stowage does not model: {}",
                      fmt::join(problem.holds().unsupported(problem.snapshot().pods[*held]), "; "));
    } else if (!pods.empty()) {
      batch.hands.push_back({std::move(pods), jobs[i].gang, jobs[i].one_per_node});
      batch.job_of_hand.push_back(i);
    }
  }
  return batch;
}

}  // namespace

Placed place(const Snapshot& snapshot, const Settings& settings, std::span<const Job> jobs,
             const SchedulerControl& control) {
  const Settings limited = within_limits_of(control.guide, settings);
  std::vector<std::string> warnings;
  Admissions admissions = admit(snapshot, limited, jobs, warnings);
  const Snapshot grown = with_created_pods(snapshot, admissions.creations);
  const Model model(grown, limited, control.extensions);
  std::ranges::move(warnings_about(model.problem()), std::back_inserter(warnings));
  const Guidance guidance = guidance_of(model.problem(), snapshot, control.guide, warnings);

  Placed result = boldly_then_carefully([&](bool careful) -> std::optional<Placed> {
    if (std::vector<std::string> repeated; careful) admissions = admit(snapshot, limited, jobs, repeated);
    Batch batch = batch_of(model.problem(), jobs, std::exchange(admissions, {}));
    Simulator simulator(model, guidance, careful);
    Placer placer(simulator, batch.hands, !careful);
    placer.run();
    Shortfalls shortfalls(model.problem(), placer);
    std::vector<Creation> creates;
    creates.reserve(batch.hands.size());
    for (std::size_t i = 0; i < batch.hands.size(); ++i) {
      Placer::Hand& hand = batch.hands[i];
      JobResult& job = batch.results[batch.job_of_hand[i]];
      Creation creation = take_stock(simulator, hand, std::move(batch.creations[batch.job_of_hand[i]]), job);
      if (hand.placed > 0) creates.push_back(std::move(creation));
      if (job.waiting() == 0) continue;
      Placer::Shortfall shortfall = shortfalls.of(hand);
      job.room_for = hand.gang ? shortfall.room_for : 0;
      job.obstacles = std::move(shortfall.obstacles);
    }
    auto scheduled = finish(snapshot, model, simulator, std::move(creates), control.extensions);
    if (!scheduled) return std::nullopt;
    return Placed{std::move(*scheduled), std::move(batch.results)};
  });
  result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace stowage
