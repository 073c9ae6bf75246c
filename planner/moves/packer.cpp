#include "planner/moves/packer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/rules/capacity.hpp"
#include "planner/moves/bulk.hpp"

namespace stowage {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Any overload at all has a price of its own, so that finishing a node is worth a move.
double pain(double overload) { return overload > 0 ? overload + 0.05 : 0; }

}  // namespace

Packer::Packer(State& state, Random& random, double scale)
    : state_(state), random_(random), scale_(scale), nodes_(state.problem().node_count()) {}

bool Packer::has_headroom(NodeId node) const {
  const Sizes& sizes = state_.problem().sizes();
  for (int curve = 0; curve < sizes.curve_count(); ++curve) {
    if (peak_of(state_.placement().trial(node, curve, sizes.nothing(), sizes.nothing())) > 1 << 29)
      return false;
  }
  return true;
}

bool Packer::open_to(PodId pod, NodeId node) const {
  return !nodes_[node].barred && state_.placement().kept(node) && state_.within_reach(pod, node);
}

template <typename Visit>
void Packer::for_candidates(PodId pod, int candidates, Visit visit) {
  const PodFacts& facts = state_.problem().pod(pod);
  if (facts.home != no_node && open_to(pod, facts.home)) visit(facts.home);
  for (const NodeId node : invited_) {
    if (open_to(pod, node)) visit(node);
  }
  const std::span<const NodeId> eligible = state_.problem().candidate_nodes(facts.kind);
  const std::span<const NodeId> kept = state_.placement().kept_nodes();
  const std::span<const NodeId> nodes = eligible.size() < kept.size() ? eligible : kept;
  if (nodes.empty()) return;
  // Neighbours in the list tend to be alike. A prime stride visits each node once, in a scattered order.
  const std::size_t stride = 1'000'003 % nodes.size();
  std::size_t at = random_.below(nodes.size());
  for (std::size_t seen = 0; seen < nodes.size() && candidates > 0; ++seen) {
    at = at + stride >= nodes.size() ? at + stride - nodes.size() : at + stride;
    if (!open_to(pod, nodes[at])) continue;
    ++state_.work();
    candidates -= visit(nodes[at]);
  }
}

void Packer::expect(std::span<const PodId> pods) {
  const Problem& problem = state_.problem();
  const Sizes& sizes = problem.sizes();
  std::vector<int> by_class(problem.class_count());
  for (const PodId pod : pods) ++by_class[problem.pod(pod).kind];
  fits_nowhere_.assign(by_class.size(), false);
  for (int column = 0; column < sizes.width(); ++column) {
    if (sizes.columns()[column].kind == ResourceKind::other && sizes.columns()[column].name != "pods")
      continue;
    double asked = 0;
    double askers = 0;
    for (ClassId kind = 0; kind < problem.class_count(); ++kind) {
      asked += by_class[kind] * static_cast<double>(sizes.request(kind)[column]);
      askers += sizes.request(kind)[column] > 0 ? by_class[kind] : 0;
    }
    // What few pods ask for says nothing of the mean pod's room.
    if (2 * askers > static_cast<double>(pods.size()))
      per_mean_pod_.emplace_back(column, static_cast<double>(pods.size()) / asked);
  }
}

/// By how many mean pods the node's room shrinks. A pod that mostly takes what the node has to spare spoils
/// little.
double Packer::room_spoilt(ClassId kind, NodeId node) const {
  if (per_mean_pod_.empty()) return 0;
  const Sizes& sizes = state_.problem().sizes();
  double before = infinity;
  double after = infinity;
  for (const auto& [column, per_pod] : per_mean_pod_) {
    const Amount room = sizes.limit(node)[column] - state_.placement().requested(node)[column];
    before = std::min(before, per_pod * static_cast<double>(room));
    after = std::min(after, per_pod * static_cast<double>(room - sizes.request(kind)[column]));
  }
  return before - after;
}

NodeId Packer::any_fit(PodId pod) {
  const ClassId kind = state_.problem().pod(pod).kind;
  if (fits_nowhere_.empty() || fits_nowhere_[kind]) return no_node;
  const int all = state_.problem().node_count();
  NodeId found = no_node;
  for_candidates(pod, all, [&](NodeId node) {
    if (found == no_node && state_.may_rest(pod, node)) found = node;
    return found == no_node ? 0 : all;
  });
  fits_nowhere_[kind] = found == no_node;
  return found;
}

NodeId Packer::best_fit(PodId pod, int candidates) {
  NodeId best = no_node;
  double least = infinity;
  // A node where the pod does not fit is quickly seen to be no candidate, so it counts for less.
  constexpr int weight_of_a_fit = 8;
  for_candidates(pod, candidates * weight_of_a_fit, [&](NodeId node) {
    const Exchange exchange{pod, no_node, node};
    if (!state_.plausible(exchange)) return 1;
    const double cost =
        state_.estimate(exchange) + 0.5 * scale_ * room_spoilt(state_.problem().pod(pod).kind, node);
    if (cost >= least) return weight_of_a_fit;
    if (!state_.may_rest(pod, node)) return 1;
    best = node;
    least = cost;
    return weight_of_a_fit;
  });
  return best;
}

NodeId Packer::best_released(PodId pod) {
  NodeId best = no_node;
  double least = infinity;
  const auto consider = [&](NodeId node) {
    const Exchange exchange{pod, no_node, node};
    if (state_.placement().kept(node) || !state_.plausible(exchange)) return;
    const double cost = state_.estimate(exchange);
    if (cost >= least || !state_.may_rest(pod, node)) return;
    best = node;
    least = cost;
  };
  const PodFacts& facts = state_.problem().pod(pod);
  if (facts.home != no_node) consider(facts.home);
  for (const NodeId node : state_.problem().candidate_nodes(facts.kind)) consider(node);
  return best;
}

bool Packer::place(PodId pod, int candidates) {
  NodeId fit = best_fit(pod, candidates);
  if (fit == no_node) fit = any_fit(pod);
  if (fit != no_node) {
    state_.put(pod, fit);
    return true;
  }
  const Placement& placement = state_.placement();
  const Sizes& sizes = state_.problem().sizes();
  const ClassId kind = state_.problem().pod(pod).kind;
  NodeId best = no_node;
  double least = infinity;
  for_candidates(pod, candidates * 8, [&](NodeId node) {
    // The second term steers a pod away from nodes that are in trouble already.
    const double added = overload(placement, node, kind, sizes.nothing()) - 0.5 * nodes_[node].overload;
    if (added < least && fits_alone(sizes, node, kind) && has_headroom(node) && state_.may_crowd(pod, node)) {
      best = node;
      least = added;
    }
    return best == no_node ? 0 : 1;
  });
  if (best != no_node) crowd(pod, best);
  return best != no_node;
}

bool Packer::place_all(std::vector<PodId> pods, int candidates) {
  sort_by_bulk(state_.problem(), pods);
  while (!pods.empty()) {
    if (std::erase_if(pods, [&](PodId pod) { return place(pod, candidates); }) == 0) return false;
  }
  return true;
}

void Packer::crowd(PodId pod, NodeId node) {
  state_.put(pod, node);
  review(node);
}

void Packer::review(NodeId node) {
  Slot& slot = nodes_[node];
  // What the snapshot overfills may stay so, as long as nothing arrives.
  const double now = state_.placement().arrivals(node) == 0 ? 0 : overload(state_.placement(), node);
  strain_ += now - slot.overload;
  slot.overload = now;
  if (now > 0 && !std::exchange(slot.listed, true)) strained_.push_back(node);
}

void Packer::review_all() {
  std::erase_if(strained_, [&](NodeId node) {
    review(node);
    return !(nodes_[node].listed = nodes_[node].overload > 0);
  });
}

void Packer::reset() {
  for (const NodeId node : strained_) nodes_[node] = {.barred = nodes_[node].barred};
  for (const NodeId node : stalled_) nodes_[node].stalls = 0;
  strained_.clear();
  stalled_.clear();
  invited_.clear();
  per_mean_pod_.clear();
  fits_nowhere_.clear();
  strain_ = 0;
}

NodeId Packer::draw_partner(PodId pod) {
  const PodFacts& facts = state_.problem().pod(pod);
  const int draw = random_.below(32);
  if (draw == 0 && facts.home != no_node) return facts.home;
  if (draw < 4 && !invited_.empty()) return random_.pick(invited_);
  const std::span<const NodeId> eligible = state_.problem().candidate_nodes(facts.kind);
  const std::span<const NodeId> kept = state_.placement().kept_nodes();
  return !eligible.empty() && eligible.size() < kept.size() ? random_.pick(eligible) : random_.pick(kept);
}

/// The one of a few partners that has most of what the pod's node lacks.
NodeId Packer::draw_roomy_partner(PodId pod, int column) {
  const auto room = [&](NodeId node) {
    return state_.problem().sizes().limit(node)[column] - state_.placement().requested(node)[column];
  };
  NodeId best = draw_partner(pod);
  for (int draws = column < 0 || random_.one_in(4) ? 0 : 6; draws > 0; --draws) {
    if (const NodeId other = draw_partner(pod); room(other) > room(best)) best = other;
  }
  return best;
}

/// Of the resources of the expected pods, that in which the node is furthest over. -1 if there is none.
int Packer::shortest_column(NodeId node) const {
  int shortest = -1;
  double most = 0;
  for (const auto& [column, per_pod] : per_mean_pod_) {
    const Amount over =
        state_.placement().requested(node)[column] - state_.problem().sizes().limit(node)[column];
    if (per_pod * static_cast<double>(over) <= most) continue;
    most = per_pod * static_cast<double>(over);
    shortest = column;
  }
  return shortest;
}

void Packer::price_trades(PodId pod, NodeId from, NodeId to, Trade& best) {
  const Problem& problem = state_.problem();
  const Placement& placement = state_.placement();
  const ClassId kind = problem.pod(pod).kind;
  // The longer a node stays overfull, the less a move's cost counts, and the readier it is to pass its
  // trouble on.
  const auto weight = [&](NodeId node) { return 1 + 0.01 * nodes_[node].stalls; };
  const double per_cost = 0.5 / (scale_ * (1 + 0.05 * nodes_[from].stalls));
  const auto consider = [&](PodId other) {
    const ClassId goes = problem.size_of(other);
    ++state_.work();
    const double eased =
        weight(from) * (pain(overload(placement, from, goes, kind)) - pain(nodes_[from].overload));
    if (eased >= 0) return;
    const double score =
        eased + weight(to) * (pain(overload(placement, to, kind, goes)) - pain(nodes_[to].overload));
    if (score >= 0 || (other != no_pod && !state_.within_reach(other, from))) return;
    const Exchange exchange{pod, from, to, other};
    // A saving elsewhere is no reason to overfill, so it counts only a little.
    const double total = score + std::max(per_cost * state_.estimate(exchange), -0.1);
    if (total < best.score) best = {exchange, total};
  };
  consider(no_pod);
  const std::span<const PodId> others = placement.pods_on(to);
  const std::size_t first = others.empty() ? 0 : random_.below(others.size());
  for (std::size_t i = 0; i < std::min<std::size_t>(others.size(), 12); ++i) {
    const PodId other = others[(first + i) % others.size()];
    if (problem.pod(other).movable && problem.pod(other).kind != kind) consider(other);
  }
}

void Packer::ease(NodeId node) {
  Trade best;
  const int column = shortest_column(node);
  // While much is overfull, any trade that helps is good enough.
  const bool hurried = column >= 0 && std::ssize(strained_) > 50;
  for (int trial = 0; trial < 8 && (!hurried || best.exchange.pod == no_pod); ++trial) {
    const PodId pod = random_.pick(state_.placement().pods_on(node));
    ++state_.work();
    if (!state_.problem().pod(pod).movable) continue;
    const NodeId to = draw_roomy_partner(pod, column);
    if (to != node && open_to(pod, to)) price_trades(pod, node, to, best);
  }
  if (best.exchange.pod != no_pod && state_.force(best.exchange)) {
    review(node);
    review(best.exchange.to);
  } else if (nodes_[node].stalls++ == 0) {
    stalled_.push_back(node);
  }
}

bool Packer::relieve(Meter& meter, Work patience) {
  review_all();
  double to_beat = strain_ * 0.98;
  Work give_up_at = state_.work() + patience;
  while (!strained_.empty() && state_.work() < give_up_at && !meter.spent()) {
    const int at = random_.below(strained_.size());
    const NodeId node = strained_[at];
    if (nodes_[node].overload == 0) {
      nodes_[node].listed = false;
      strained_[at] = strained_.back();
      strained_.pop_back();
      continue;
    }
    ease(node);
    if (strain_ < to_beat) {
      to_beat = strain_ * 0.98;
      give_up_at = state_.work() + patience;
    }
  }
  review_all();
  return strained_.empty();
}

bool Packer::spill() {
  const Problem& problem = state_.problem();
  NodeId node = random_.pick(strained_);
  for (int draw = 0; draw < 3; ++draw) {
    const NodeId other = random_.pick(strained_);
    if (nodes_[other].overload > nodes_[node].overload) node = other;
  }
  // The pod whose going helps most comes first, and of those that end the trouble, the smallest.
  std::vector<std::tuple<double, double, PodId>> choices;
  for (const PodId pod : movable_on(state_.placement(), node)) {
    const double left = overload(state_.placement(), node, problem.sizes().nothing(), problem.pod(pod).kind);
    if (left < nodes_[node].overload || problem.pod(pod).home != node)
      choices.emplace_back(left, bulk_of(problem, pod), pod);
  }
  std::ranges::sort(choices);
  for (const auto& [left, bulk, pod] : choices) {
    const State::Mark start = state_.mark();
    state_.lift(pod);
    NodeId to = best_fit(pod, 16);
    const bool opens = to == no_node;
    if (opens) to = best_released(pod);
    if (to != no_node) state_.put(pod, to);
    // A node that is over in a resource which the pod does not ask for would take it straight back.
    if (to == no_node || to == node || !state_.settled()) {
      state_.revert(start);
      continue;
    }
    if (opens) {
      bar(to, false);
      if (invited_.size() >= 8) invited_.erase(invited_.begin());
      invite(to);
    }
    review(node);
    if (nodes_[node].overload == 0) {
      nodes_[node].listed = false;
      std::erase(strained_, node);
    }
    return true;
  }
  return false;
}

}  // namespace stowage
