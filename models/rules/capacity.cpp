#include "models/rules/capacity.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cluster/traits.hpp"

namespace stowage {
namespace {

bool curve_fits(const Placement& placement, NodeId node, int curve, ClassId in, ClassId out) {
  const Sizes& sizes = placement.problem().sizes();
  return peak_of(placement.trial(node, curve, in, out)) <= sizes.ceiling(node, curve) ||
         (!sizes.checks_unrequested() && sizes.mean_load(in, sizes.curves()[curve].column) == 0);
}

std::string explain(const Placement& placement, NodeId node, ClassId in, bool unrequested_too) {
  const Sizes& sizes = placement.problem().sizes();
  for (int column = 0; column < sizes.width(); ++column) {
    const std::string& name = sizes.columns()[column].name;
    const auto shortage = [&](const char* what, double amount, const char* bound, double most) {
      return fmt::format("not enough {}: {} {} against a {} of {}", name, what, describe_amount(name, amount),
                         bound, describe_amount(name, most));
    };
    const Amount asked = sizes.request(in)[column];
    const Amount total = placement.requested(node)[column] + asked;
    if (total > sizes.limit(node)[column] && (asked > 0 || unrequested_too)) {
      return shortage("requests of", static_cast<double>(total), "limit",
                      static_cast<double>(sizes.limit(node)[column]));
    }
    const int curve = sizes.columns()[column].curve;
    if (curve < 0 || (sizes.mean_load(in, column) == 0 && !unrequested_too)) continue;
    const std::int32_t peak = peak_of(placement.trial(node, curve, in, sizes.nothing()));
    const auto unit = static_cast<double>(sizes.curves()[curve].unit);
    if (peak > sizes.ceiling(node, curve)) {
      return shortage("a peak load of", unit * peak, "ceiling", unit * sizes.ceiling(node, curve));
    }
  }
  return "";
}

}  // namespace

bool load_fits(const Placement& placement, NodeId node, ClassId in, ClassId out) {
  for (int curve = placement.problem().sizes().curve_count() - 1; curve >= 0; --curve) {
    if (!curve_fits(placement, node, curve, in, out)) return false;
  }
  return true;
}

double overload(const Placement& placement, NodeId node, ClassId in, ClassId out) {
  const Sizes& sizes = placement.problem().sizes();
  const Amount* used = placement.requested(node);
  const Amount* limit = sizes.limit(node);
  const Amount* comes = sizes.request(in);
  const Amount* goes = sizes.request(out);
  double total = 0;
  for (int column = 0; column < sizes.width(); ++column) {
    const Amount over = used[column] + comes[column] - goes[column] - limit[column];
    if (over > 0) total += static_cast<double>(over) / sizes.columns()[column].typical;
  }
  for (int curve = 0; curve < sizes.curve_count(); ++curve) {
    const double over = excess_of(placement.trial(node, curve, in, out), sizes.ceiling(node, curve));
    total += over / (sizes.periods() * sizes.curves()[curve].typical);
  }
  return total;
}

bool fits_alone(const Sizes& sizes, NodeId node, ClassId kind) {
  for (int column = 0; column < sizes.width(); ++column) {
    if (sizes.request(kind)[column] > sizes.limit(node)[column]) return false;
  }
  const Block* none = sizes.load(sizes.nothing());
  for (int curve = 0; curve < sizes.curve_count(); ++curve) {
    if (peak_of({none, sizes.load(kind, curve), none, sizes.blocks()}) > sizes.ceiling(node, curve))
      return false;
  }
  return true;
}

/// A new pod's load is its request, so it needs room under both the limit on requests and the ceiling on
/// load.
std::vector<double> room_for_new_pods(const Placement& placement, const std::string& resource) {
  const Problem& problem = placement.problem();
  const Sizes& sizes = problem.sizes();
  const Limits& limits = problem.settings().limits;
  const auto column = static_cast<int>(std::ranges::find(sizes.columns(), resource, &Sizes::Column::name) -
                                       sizes.columns().begin());
  const double ceiling = limits.ceiling.of(kind_of(resource), 1);
  constexpr double slack = 1 + 1e-15;
  std::vector<double> room(problem.node_count());
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    if (column == std::ssize(sizes.columns())) {
      // No pod uses it yet.
      const double share =
          std::min(request_share(problem.snapshot(), limits, kind_of(resource)), ceiling) * slack;
      room[node] =
          static_cast<double>(amount_of(problem.snapshot().nodes[node].allocatable, resource)) * share;
      continue;
    }
    room[node] = static_cast<double>(sizes.limit(node)[column] - placement.requested(node)[column]);
    if (sizes.columns()[column].curve < 0) continue;
    // The curves' own ceiling is rounded to a unit that only the present loads are multiples of.
    const double most = std::floor(static_cast<double>(sizes.allocatable(node)[column]) * ceiling * slack);
    room[node] = std::min(room[node], most - placement.peak_load(node, column));
  }
  return room;
}

std::string explain_overload(const Placement& placement, NodeId node) {
  return explain(placement, node, placement.problem().sizes().nothing(), true);
}

std::string explain_lack_of_room(const Placement& placement, NodeId node, ClassId in) {
  return explain(placement, node, in, placement.problem().sizes().checks_unrequested());
}

}  // namespace stowage
