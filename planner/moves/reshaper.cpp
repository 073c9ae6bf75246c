#include "planner/moves/reshaper.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "models/rules/capacity.hpp"
#include "planner/moves/bulk.hpp"
#include "planner/moves/replacement.hpp"

namespace stowage {
namespace {

constexpr int candidates_a_pod = 12;

}  // namespace

Reshaper::Reshaper(State& state, Packer& packer, Random& random)
    : state_(state), packer_(packer), random_(random), natives_(state.problem().node_count()) {
  for (const PodId pod : state.problem().movable()) {
    if (state.problem().pod(pod).home != no_node) natives_[state.problem().pod(pod).home].push_back(pod);
  }
}

bool Reshaper::evacuate(NodeId node) {
  const std::vector<PodId> pods = movable_on(state_.placement(), node);
  state_.set_spare(node, false);
  for (const PodId pod : pods) state_.lift(pod);
  return packer_.place_all(pods, candidates_a_pod);
}

void Reshaper::take_back(NodeId node) {
  state_.set_spare(node, true);
  for (const PodId pod : natives_[node]) {
    const NodeId from = state_.placement().node_of(pod);
    if (from != node) state_.attempt({pod, from, node}, 0);
  }
}

void Reshaper::let_go(std::span<const NodeId> nodes) {
  for (const NodeId node : nodes) {
    const State::Mark start = state_.mark();
    // New nodes in a new zone can unsettle a spread, which only the going of them all mends.
    const bool may_stay_unsettled = state_.problem().is_new(node) && !state_.settled();
    state_.set_spare(node, false);
    if (!may_stay_unsettled && !state_.settled()) state_.revert(start);
  }
}

/// All of the pods go or none does, since one may need another's room or company.
void Reshaper::send_to(std::span<const NodeId> places) {
  const State::Mark start = state_.mark();
  std::vector<PodId> pods;
  for (const PodId pod : state_.problem().movable()) {
    const NodeId from = state_.placement().node_of(pod);
    if (places[pod] == no_node || from == no_node || from == places[pod]) continue;
    state_.lift(pod);
    pods.push_back(pod);
  }
  const auto arrives = [&](PodId pod) {
    const bool may = fits_alone(state_.problem().sizes(), places[pod], state_.problem().pod(pod).kind) &&
                     packer_.has_headroom(places[pod]) && state_.may_crowd(pod, places[pod]);
    if (may) packer_.crowd(pod, places[pod]);
    return may;
  };
  while (std::erase_if(pods, arrives) > 0) continue;
  if (packer_.place_all(pods, candidates_a_pod) && state_.settled()) return;
  state_.revert(start);
  packer_.reset();
}

/// Trades pods until no node is overfull, and takes nodes back where that stalls. False if even that fails.
bool Reshaper::make_room(Meter& meter, Work patience_a_pod) {
  const Problem& problem = state_.problem();
  const double pods_a_node = static_cast<double>(problem.movable().size()) /
                             static_cast<double>(state_.placement().kept_nodes().size() + 1);
  const auto patience = patience_a_pod * std::ssize(problem.movable()) + 2000;
  bool sound = true;
  auto spills_left = 4 * std::ssize(problem.movable());
  while (sound && !packer_.relieve(meter, patience)) {
    int spills = meter.spent() ? 64 : 1 + static_cast<int>(packer_.strain() / (pods_a_node + 1));
    for (int failures = 0; sound && spills > 0 && packer_.strained();) {
      const bool spilled = packer_.spill();
      spills -= spilled ? 1 : 0;
      sound = --spills_left > 0 && (spilled || ++failures < 8);
    }
  }
  return sound;
}

void Reshaper::steer_to(const std::vector<bool>& keep, Meter& meter, std::span<const NodeId> places,
                        Work patience_a_pod) {
  const Problem& problem = state_.problem();
  const State::Mark start = state_.mark();
  std::vector<NodeId> opened;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (keep[node] && !state_.placement().spare(node) && (!state_.placement().kept(node) || !places.empty()))
      opened.push_back(node);
  }
  if (!places.empty()) {
    for (const NodeId node : opened) state_.set_spare(node, true);
    send_to(places);
  }
  std::vector<std::pair<double, NodeId>> closing;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (keep[node] || !state_.placement().kept(node) || !can_be_emptied(state_.placement(), node)) continue;
    double bulkiest = 0;
    for (const PodId pod : movable_on(state_.placement(), node))
      bulkiest = std::max(bulkiest, bulk_of(problem, pod));
    closing.emplace_back(-bulkiest, node);
    packer_.bar(node, true);
  }
  for (const NodeId node : opened) {
    if (places.empty()) take_back(node);
  }
  std::ranges::sort(closing);
  std::vector<PodId> leaving;
  for (const auto& [bulk, node] : closing)
    std::ranges::copy(movable_on(state_.placement(), node), std::back_inserter(leaving));
  packer_.expect(leaving);
  // Only the clock cuts this short: half of it would be work thrown away.
  Meter clock = meter.errand(std::numeric_limits<Work>::max());
  for (const auto& [bulk, node] : closing) {
    const State::Mark before = state_.mark();
    if (!clock.spent() && evacuate(node) && state_.settled()) continue;
    state_.revert(before);
    packer_.bar(node, false);
  }

  const bool sound = make_room(meter, patience_a_pod);
  packer_.reset();
  for (const auto& [bulk, node] : closing) packer_.bar(node, false);
  if (sound) {
    let_go(opened);
  } else {
    state_.revert(start);
  }
}

bool Reshaper::attempt(std::span<const NodeId> close, std::span<const NodeId> open, double threshold,
                       const Meter& meter) {
  const double before = state_.cost();
  const State::Mark start = state_.mark();
  int displaced = 0;
  for (const NodeId node : close) {
    packer_.bar(node, true);
    displaced += state_.placement().tenants(node);
  }
  for (const NodeId node : open) {
    take_back(node);
    packer_.invite(node);
  }
  bool good = std::ranges::all_of(close, [&](NodeId node) { return evacuate(node); }) && state_.settled();
  if (good && packer_.strained()) {
    // Making room only adds to the cost, so a trade that is too dear already is not worth it.
    const Work patience = Work{600} * (displaced + 2);
    Meter errand = meter.errand(20 * patience);
    good = state_.cost() - before < threshold && packer_.relieve(errand, patience);
  }
  packer_.reset();
  for (const NodeId node : close) packer_.bar(node, false);
  if (good) let_go(open);
  if (good && state_.cost() - before < threshold) return true;
  state_.revert(start);
  return false;
}

void Reshaper::count_free_room() {
  const Problem& problem = state_.problem();
  const Placement& placement = state_.placement();
  free_.assign(problem.sizes().width(), 0);
  released_.clear();
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (!placement.kept(node)) {
      if (problem.node(node).grade != Grade::fatal) released_.push_back(node);
      continue;
    }
    for (int column = 0; column < std::ssize(free_); ++column)
      free_[column] += room_on(placement, node, column);
  }
  state_.work() += problem.node_count() / 4;
}

bool Reshaper::room_remains(std::span<const NodeId> close, std::span<const NodeId> open) const {
  const Problem& problem = state_.problem();
  const Placement& placement = state_.placement();
  for (int column = 0; column < std::ssize(free_); ++column) {
    double left = free_[column];
    for (const NodeId node : open) left += static_cast<double>(problem.sizes().limit(node)[column]);
    for (const NodeId node : close) {
      left -= room_on(placement, node, column);
      for (const PodId pod : placement.pods_on(node)) {
        if (problem.pod(pod).movable)
          left -= static_cast<double>(problem.sizes().request(problem.pod(pod).kind)[column]);
      }
    }
    if (left < 0) return false;
  }
  return true;
}

/// The better of a few: a node that is dear for the pods that would have to leave it.
NodeId Reshaper::draw_to_close(bool by_worth) {
  const Placement& placement = state_.placement();
  NodeId best = no_node;
  double most = -std::numeric_limits<double>::infinity();
  for (int draws = 1 << random_.below(6); draws > 0; --draws) {
    const NodeId node = random_.pick(placement.kept_nodes());
    const double at_home = placement.tenants(node) - 0.8 * placement.arrivals(node);
    const double appeal =
        by_worth ? -worth_[node] : state_.problem().node(node).price / (1 + std::max(at_home, 0.0));
    if (appeal > most && can_be_emptied(state_.placement(), node)) {
      best = node;
      most = appeal;
    }
  }
  return best;
}

/// The better of a few: a node that is cheap for the pods that could come back to it.
NodeId Reshaper::draw_to_open(bool by_worth) {
  NodeId best = no_node;
  double least = std::numeric_limits<double>::infinity();
  for (int draws = 1 << random_.below(by_worth ? 6 : 4); draws > 0; --draws) {
    const NodeId node = random_.pick(released_);
    const double dearness =
        by_worth ? -worth_[node]
                 : state_.problem().node(node).price / static_cast<double>(1 + natives_[node].size());
    if (dearness < least) {
      best = node;
      least = dearness;
    }
  }
  return best;
}

bool Reshaper::attempt_any(double threshold, const Meter& meter) {
  if (state_.placement().kept_nodes().empty()) return false;
  count_free_room();
  // Among many types, hardly any trade that is drawn blindly would both fit and save.
  for (int draws = state_.problem().has_new_nodes() && !random_.one_in(3) ? 20 : 0; draws > 0; --draws) {
    if (const auto trade = draw_replacement(state_, random_, released_, free_))
      return attempt(trade->close, trade->open, threshold, meter);
  }
  std::vector<NodeId> close;
  std::vector<NodeId> open;
  const auto add_new = [](std::vector<NodeId>& nodes, NodeId node) {
    if (node != no_node && std::ranges::find(nodes, node) == nodes.end()) nodes.push_back(node);
  };
  for (int draw = 0; draw < 40; ++draw) {
    close.clear();
    open.clear();
    state_.work() += 8;
    const bool by_worth = !worth_.empty() && random_.one_in(2);
    for (int i = random_.pick(std::array{0, 1, 1, 1, 1, 2, 2, 3}); i > 0; --i)
      add_new(close, draw_to_close(by_worth));
    for (int i = random_.pick(std::array{0, 0, 1, 1, 1, 1, 2, 3}); i > 0 && !released_.empty(); --i) {
      add_new(open, draw_to_open(by_worth));
    }
    if ((close.empty() && open.empty()) || !room_remains(close, open)) continue;
    double price = 0;
    for (const NodeId node : open) price += state_.problem().node(node).price;
    for (const NodeId node : close) price -= state_.problem().node(node).price;
    if (price > 0 && !close.empty() && !random_.one_in(8)) continue;
    return attempt(close, open, threshold, meter);
  }
  return false;
}

}  // namespace stowage
