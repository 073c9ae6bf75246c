#include "scheduler/round_robin.hpp"

namespace stowage {

std::vector<std::vector<PodId>> pods_by_workload(const Problem& problem) {
  std::vector<std::vector<PodId>> pods(problem.workloads().size());
  for (PodId pod = 0; pod < problem.pod_count(); ++pod) {
    const PodClass& kind = problem.kind_of(pod);
    if (kind.workload >= 0 && !kind.terminating) pods[kind.workload].push_back(pod);
  }
  return pods;
}

RoundRobin::RoundRobin(Simulator& simulator, Turn& turn, std::span<const PodId> siblings, Terms terms)
    : simulator_(simulator), turn_(turn), terms_(std::move(terms)) {
  for (const PodId pod : siblings) {
    if (const NodeId node = simulator.placement().node_of(pod); node != no_node) ++replicas_[node];
  }
}

int RoundRobin::replicas_on(NodeId node) const {
  const auto found = replicas_.find(node);
  return found == replicas_.end() ? 0 : found->second;
}

bool RoundRobin::assign(PodId pod) {
  const PodFacts& facts = simulator_.problem().pod(pod);
  // A running pod's answers depend on the node that it leaves.
  if (facts.kind != kind_ || facts.home != no_node) {
    kind_ = facts.home == no_node ? facts.kind : -1;
    exhausted_ = false;
    rounds_.clear();
    for (const bool released : {false, true}) {
      Turn::Ring& ring = turn_.ring(facts.kind, terms_.partition, released);
      const bool carries_on = !assigned_.empty() && assigned_.back().first == &ring;
      rounds_.push_back({&ring, carries_on ? assigned_.back().second + 1 : turn_.start_of(ring)});
    }
  }
  exhausted_ = exhausted_ || !(assign_in(rounds_[0], pod) || assign_in(rounds_[1], pod) ||
                               assign_among(rounds_[1], rounds_[1].untouched, pod));
  return !exhausted_;
}

bool RoundRobin::assign_in(Round& round, PodId pod) {
  if (assign_among(round, 0, pod) || assign_to_unseen(round, pod)) return true;
  for (int replicas = 0;;) {
    const auto next = round.by_replicas.upper_bound(replicas);
    if (next == round.by_replicas.end() || next->first >= terms_.most_per_node) return false;
    replicas = next->first;
    if (assign_among(round, replicas, pod)) return true;
  }
}

bool RoundRobin::assign_among(Round& round, int replicas, PodId pod) {
  const auto level = round.by_replicas.find(replicas);
  if (level == round.by_replicas.end()) return false;
  const bool assigned = assign_among(round, level->second, pod);
  if (level->second.empty()) round.by_replicas.erase(level);
  return assigned;
}

bool RoundRobin::assign_among(Round& round, std::list<std::size_t>& positions, PodId pod) {
  auto answer = Simulator::Answer::never;
  for (auto at = positions.begin(); at != positions.end() && answer != Simulator::Answer::yes;) {
    answer = offer(round, *at, pod);
    at = answer == Simulator::Answer::not_now ? std::next(at) : positions.erase(at);
  }

  return answer == Simulator::Answer::yes;
}

/// The ring is walked only as far as needed, so that a small job costs little on a large cluster.
bool RoundRobin::assign_to_unseen(Round& round, PodId pod) {
  const std::vector<NodeId>& nodes = round.ring->nodes;
  while (round.seen < nodes.size()) {
    const std::size_t position = (round.start + round.seen++) % nodes.size();
    if (terms_.suits && !terms_.suits(nodes[position])) continue;
    const int replicas = replicas_on(nodes[position]);
    if (simulator_.released(nodes[position]) && simulator_.placement().arrivals(nodes[position]) == 0) {
      if (replicas < terms_.most_per_node) round.untouched.push_back(position);
      continue;
    }
    const auto answer = replicas > 0 ? Simulator::Answer::not_now : offer(round, position, pod);
    if (answer == Simulator::Answer::yes) return true;
    if (answer == Simulator::Answer::not_now) round.by_replicas[replicas].push_back(position);
  }
  return false;
}

Simulator::Answer RoundRobin::offer(Round& round, std::size_t position, PodId pod) {
  const NodeId node = round.ring->nodes[position];
  const NodeId from = simulator_.placement().node_of(pod);
  const Simulator::Answer answer = simulator_.try_move(pod, node);
  if (answer != Simulator::Answer::yes) return answer;
  // A node that a replica has just left is no better for the next, so its count stays.
  if (from != no_node) replicas_.try_emplace(from, 1);
  round.by_replicas[++replicas_[node]].push_back(position);
  assigned_.emplace_back(round.ring, position);
  return answer;
}

void RoundRobin::pass_turn() {
  for (const auto& [ring, position] : assigned_) turn_.pass(*ring, position);
  assigned_.clear();
}

}  // namespace stowage
