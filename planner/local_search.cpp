#include "planner/local_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "planner/cooling_schedule.hpp"
#include "planner/moves/rebuild.hpp"
#include "planner/moves/shove.hpp"

namespace stowage {
namespace {

/// -log(u) for evenly spaced u, so that Metropolis' test costs no logarithm.
const std::array<float, 4096> exponential_draws = [] {
  std::array<float, 4096> draws{};
  for (std::size_t i = 0; i < draws.size(); ++i)
    draws[i] = static_cast<float>(-std::log((static_cast<double>(i) + 0.5) / 4096));
  return draws;
}();

/// One of the costlier moves, with the share of the work that it has earned.
struct Account {
  double share = 0;
  double least = 0;
  double most = 0;
  double credit = 0;

  /// Calls `attempt` while there is credit. A move that keeps failing gets less and less.
  template <typename Attempt>
  void spend(State& state, Work earned, Attempt attempt) {
    for (credit += share * static_cast<double>(earned); credit > 0;) {
      const Work start = state.work();
      const double before = state.cost();
      const bool gained = attempt() && state.cost() < before - 1e-9;
      state.commit();
      credit -= static_cast<double>(state.work() - start + 1);
      share = std::clamp(share * (gained ? 1.5 : 0.99), least, most);
    }
  }
};

/// The cheapest state of those that a search has passed through.
class BestSeen {
 public:
  explicit BestSeen(State& state)
      : state_(state), layout_(state.layout()), cost_(state.cost()), noted_at_(state.work()) {}

  /// Noting a state costs a pass over the pods, so it is done no more often than that is cheap.
  void note() {
    if (state_.work() - noted_at_ < Work{4} * state_.problem().pod_count() || state_.cost() >= cost_) return;
    layout_ = state_.layout();
    cost_ = state_.cost();
    noted_at_ = state_.work();
  }

  void restore() {
    if (state_.cost() > cost_) state_.adopt(layout_);
  }

 private:
  State& state_;
  Layout layout_;
  double cost_;
  Work noted_at_;
};

}  // namespace

LocalSearch::LocalSearch(State& state, std::uint64_t seed, double scale)
    : state_(state),
      random_(seed),
      scale_(scale),
      packer_(state, random_, scale),
      reshaper_(state, packer_, random_),
      exchanges_(state, random_),
      fortifier_(state, packer_, random_) {}

double LocalSearch::threshold(double temperature) {
  // The sliver above zero lets the search drift among equally good states.
  return temperature * random_.pick(exponential_draws) + 1e-7 * scale_;
}

void LocalSearch::exchange_for(Work work, double temperature) {
  try_exchanges(work, temperature);
  state_.commit();
}

void LocalSearch::try_exchanges(Work work, double temperature) {
  const Placement& placement = state_.placement();
  for (const Work end = state_.work() + work; state_.work() < end;) {
    ++state_.work();
    for (const Exchange& exchange : exchanges_.draw_several()) {
      const bool stale = placement.node_of(exchange.pod) != exchange.from ||
                         (exchange.other != no_pod && placement.node_of(exchange.other) != exchange.to);
      if (!stale) state_.attempt(exchange, threshold(temperature));
    }
  }
}

void LocalSearch::anneal(Meter& meter, bool start_hot) {
  if (exchanges_.pod_count() == 0) return;
  const Work round = std::clamp<Work>(static_cast<Work>(exchanges_.pod_count()) * 4, 32, 4096);
  BestSeen best(state_);
  // A hot search would empty nodes by chance, and could never afford to take them back.
  std::vector<NodeId> held_open;
  for (NodeId node = 0; start_hot && node < state_.problem().node_count(); ++node) {
    if (state_.placement().kept(node) && !state_.placement().spare(node)) held_open.push_back(node);
  }
  for (const NodeId node : held_open) state_.set_spare(node, true);

  // The easy gains come first. Until they are gone, emptying a node can look better than it is, and the
  // temperature cannot be judged.
  constexpr double descent_share = 0.04;
  Meter descent = meter.share(descent_share);
  // A hot search leaves most pods restless.
  Work next_survey = start_hot ? std::numeric_limits<Work>::max() : 0;
  const auto survey = [&] {
    if (state_.work() < next_survey) return;
    exchanges_.find_restless();
    constexpr Work trials_a_pod = 25;
    next_survey = state_.work() + trials_a_pod * static_cast<Work>(exchanges_.pod_count());
  };
  for (survey(); !descent.spent(); survey()) exchange_for(round, 0);
  const CoolingSchedule cooling_schedule(state_, exchanges_, scale_, start_hot,
                                         static_cast<double>(descent.used()) / descent_share);

  // Where exchanges mostly find no room, it takes shoves to stir the state.
  const double most_shoves = 0.3 + 3 * std::pow(cooling_schedule.tightness(), 2);
  Account shoves{0.1, start_hot ? most_shoves : 0.02, start_hot ? most_shoves : 0.5};
  Account rebuilds{0.05, 0.02, start_hot ? 0.05 : 0.5};
  Account reshapes{0.1, 0.05, 4};
  for (bool hot = start_hot; !meter.spent();) {
    const double progress = meter.progress();
    const double temperature = cooling_schedule.temperature(progress);
    survey();
    exchange_for(round, temperature);
    rebuilds.spend(state_, round,
                   [&] { return attempt_rebuild(state_, packer_, random_, threshold(temperature)); });
    shoves.spend(state_, round, [&] {
      return attempt_shove(state_, packer_, random_, exchanges_.draw_pod(), threshold(temperature), meter);
    });
    if (!start_hot || progress > 0.6) {
      if (std::exchange(hot, false)) reshaper_.let_go(held_open);
      reshapes.spend(state_, round, [&] { return reshaper_.attempt_any(threshold(temperature), meter); });
    }
    best.note();
  }
  best.restore();
  // The best state may date from when nodes were held open.
  reshaper_.let_go(held_open);
  state_.commit();
}

/// Exchanges come in batches of many sizes: a large one saves rehearsals, and a small one is likelier to
/// pass.
void LocalSearch::try_for_gain(int turn, const Meter& meter) {
  const std::span<const NodeId> kept = state_.placement().kept_nodes();
  if (turn % 4 == 0 && exchanges_.pod_count() > 0) return try_exchanges(Work{32} << random_.below(8), 0);
  if (turn % 4 == 1 && !kept.empty()) {
    const NodeId node = random_.pick(kept);
    if (state_.placement().spare(node) && !state_.problem().node(node).standby)
      return reshaper_.let_go({&node, 1});
  }
  reshaper_.attempt_any(-1e-7 * scale_, meter);
}

bool LocalSearch::secure(Meter& meter) {
  if (state_.survival() == nullptr) return true;
  Meter errand = meter.errand(std::numeric_limits<Work>::max());
  if (!fortifier_.fortify(errand)) return false;
  state_.commit();
  for (int turn = 0; !meter.spent(); ++turn) {
    ++state_.work();
    const double to_beat = state_.cost() - 1e-7 * scale_;
    const std::size_t nodes = state_.placement().kept_nodes().size();
    try_for_gain(turn, meter);
    bool good = state_.cost() < to_beat;
    if (good) {
      // Only a change of nodes is worth mending.
      const bool mend = turn % 4 != 0 || state_.placement().kept_nodes().size() != nodes;
      good =
          (mend ? fortifier_.rearrange(meter) : shortfall_of(state_, 1).pods == 0) && state_.cost() < to_beat;
    }
    good ? state_.commit() : state_.revert(0);
  }
  return true;
}

bool LocalSearch::step(const Meter& meter) {
  if (exchanges_.pod_count() == 0) return false;
  const double gain = -1e-7 * scale_;
  std::vector<std::pair<double, Exchange>> promising;
  for (std::size_t draw = 0; draw < std::min<std::size_t>(exchanges_.pod_count() * 24, 2000); ++draw) {
    const Exchange exchange = exchanges_.draw();
    ++state_.work();
    if (exchange.pod == no_pod || !state_.plausible(exchange)) continue;
    if (const double change = state_.estimate(exchange); change < gain)
      promising.emplace_back(change, exchange);
  }
  std::ranges::stable_sort(promising, {}, &std::pair<double, Exchange>::first);
  bool stepped =
      std::ranges::any_of(promising, [&](const auto& each) { return state_.attempt(each.second, gain); });
  for (int tries = 0; !stepped && tries < 4; ++tries) stepped = reshaper_.attempt_any(gain, meter);
  state_.commit();
  return stepped;
}

}  // namespace stowage
