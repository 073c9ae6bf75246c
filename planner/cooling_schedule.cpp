#include "planner/cooling_schedule.hpp"

#include <algorithm>
#include <cmath>

namespace stowage {
namespace {

/// The temperature at which about `share` of these rises in cost would be accepted.
double temperature_for(double share, const std::vector<double>& rises) {
  double low = std::ranges::min(rises) / 100;
  double high = std::ranges::max(rises) * 100;
  while (high > 1.1 * low) {
    const double middle = std::sqrt(low * high);
    double accepted = 0;
    for (const double rise : rises) accepted += rise < 20 * middle ? std::exp(-rise / middle) : 0;
    (accepted > share * static_cast<double>(rises.size()) ? high : low) = middle;
  }
  return low;
}

}  // namespace

CoolingSchedule::CoolingSchedule(const State& state, Exchanges& exchanges, double scale, bool start_hot,
                                 double work) {
  std::vector<double> rises;
  double drawn = 0;
  double refused = 0;
  for (int draws = 100 + static_cast<int>(std::min(work / 100, 1e5)); draws > 0 && rises.size() < 4000;
       --draws) {
    const Exchange exchange = exchanges.draw();
    if (exchange.pod == no_pod) continue;
    ++drawn;
    if (!state.plausible(exchange)) {
      ++refused;
      continue;
    }
    const double rise = state.estimate(exchange);
    if (rise > 1e-6 * scale && exchange.change_in_price(state.placement()) == 0) rises.push_back(rise);
  }
  if (rises.empty()) rises.push_back(scale);
  tightness_ = refused / std::max(drawn, 1.0);

  // The share of the exchanges that make things worse to accept at the start.
  double share = 0.005;
  if (start_hot) {
    const double work_a_pod = std::max(work, 1.0) / static_cast<double>(exchanges.pod_count());
    share = std::clamp(0.2 + 0.25 * std::log10(work_a_pod / 1500), 0.02, 0.9);
    cooling_ = std::min(cooling_, 0.04 * std::exp(-4 * share));
  }
  hottest_ = temperature_for(share, rises);
}

double CoolingSchedule::temperature(double progress) const {
  return progress > 0.98 ? 0 : hottest_ * std::pow(cooling_, progress);
}

}  // namespace stowage
