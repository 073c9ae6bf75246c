#include "planner/local_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner/moves/rebuild.hpp"
#include "planner/moves/shove.hpp"
#include "planner/tune.hpp"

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
      share = std::clamp(share * (gained ? 1.5 : TUNE("decay", 0.99)), least, most);
    }
  }
};

}  // namespace

LocalSearch::LocalSearch(State& state, std::uint64_t seed, double scale)
    : state_(state),
      random_(seed),
      scale_(scale),
      packer_(state, random_, scale),
      reshaper_(state, packer_, random_),
      exchanges_(state, random_) {}

double LocalSearch::threshold(double temperature) {
  // The sliver above zero lets the search drift among equally good states.
  return temperature * random_.pick(exponential_draws) + 1e-7 * scale_;
}

/// The temperature at which about `share` of the exchanges that make things worse would be accepted.
double LocalSearch::temperature_for(double share, Work draws) {
  std::vector<double> rises;
  for (Work draw = 0; draw < draws && rises.size() < 4000; ++draw) {
    const Exchange exchange = exchanges_.draw();
    if (exchange.pod == no_pod || !state_.plausible(exchange)) continue;
    const double rise = state_.estimate(exchange);
    if (rise > 1e-6 * scale_ && exchange.change_in_price(state_.placement()) == 0) rises.push_back(rise);
  }
  if (rises.empty()) return scale_ / -std::log(share);
  double low = std::ranges::min(rises) / 100;
  double high = std::ranges::max(rises);
  while (high > 1.1 * low) {
    const double middle = std::sqrt(low * high);
    double accepted = 0;
    for (const double rise : rises) accepted += rise < 20 * middle ? std::exp(-rise / middle) : 0;
    (accepted > share * static_cast<double>(rises.size()) ? high : low) = middle;
  }
  return low;
}

void LocalSearch::exchange_for(Work work, double temperature) {
  const Placement& placement = state_.placement();
  for (const Work end = state_.work() + work; state_.work() < end;) {
    ++state_.work();
    for (const Exchange& exchange : exchanges_.draw_several()) {
      const bool stale = placement.node_of(exchange.pod) != exchange.from ||
                         (exchange.other != no_pod && placement.node_of(exchange.other) != exchange.to);
      if (!stale) state_.attempt(exchange, threshold(temperature));
    }
  }
  state_.commit();
}

void LocalSearch::anneal(Meter& meter) {
  if (exchanges_.pod_count() == 0) return;
  const Work round = std::clamp<Work>(static_cast<Work>(exchanges_.pod_count()) * 4, 32, 4096);
  // The easy gains come first. Until they are gone, emptying a node can look better than it is, and the
  // temperature cannot be judged.
  Meter descent = meter.share(TUNE("descent", 0.05));
  while (!descent.spent()) exchange_for(round, 0);
  const double hottest = temperature_for(TUNE("accept", 0.005), descent.used() / 4 + 100);

  Account rebuilds{0.1, TUNE("rbmin", 0.02), TUNE("rbmax", 0.5)};
  Account shoves{0.1, TUNE("shmin", 0.02), TUNE("shmax", 0.5)};
  Account reshapes{0.3, TUNE("rsmin", 0.05), TUNE("rsmax", 4)};
  Layout best = state_.layout();
  double least = state_.cost();
  // Noting a state costs a pass over the pods, so it is done no more often than that is cheap.
  const Work noting_interval = state_.problem().pod_count() * Work{4};
  Work noted_at = state_.work();
  while (!meter.spent()) {
    const double progress = meter.progress();
    const double temperature = progress > 0.98 ? 0 : hottest * std::pow(TUNE("cool", 0.05), progress);
    if (TUNE("trace", 0)) {
      static thread_local int last = -1;
      if (int(progress * 10) != last) {
        last = progress * 10;
        printf("p %.2f T %.5f cost %.2f nodes %zu rb %.2f rs %.2f\n", progress, temperature, state_.cost(),
               state_.placement().kept_nodes().size(), rebuilds.share, reshapes.share);
      }
    }
    exchange_for(round, temperature);
    rebuilds.spend(state_, round,
                   [&] { return attempt_rebuild(state_, packer_, random_, threshold(temperature)); });
    shoves.spend(state_, round, [&] { return attempt_shove(state_, packer_, random_, exchanges_.draw_pod(), threshold(temperature), meter); });
    reshapes.spend(state_, round, [&] { return reshaper_.attempt_any(threshold(temperature), meter); });
    if (state_.work() - noted_at >= noting_interval && state_.cost() < least) {
      best = state_.layout();
      least = state_.cost();
      noted_at = state_.work();
    }
  }
  if (state_.cost() > least) state_.adopt(best);
  state_.commit();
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
