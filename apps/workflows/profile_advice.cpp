#include "apps/workflows/profile_advice.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "apps/reports/blockers.hpp"
#include "apps/text/money.hpp"
#include "apps/text/wording.hpp"
#include "base/phrases.hpp"
#include "cluster/profile.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/kubernetes/start_first.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

double share_saved(double today, double price) { return today > 0 ? 1 - price / today : 0; }

bool has_profile(const Snapshot& snapshot, const Settings& settings) {
  const Allowances profile = with_production_profile({}, traits_of(snapshot)).allow;
  return std::ranges::includes(settings.allow.holds, profile.holds) &&
         (settings.allow.start_first || !profile.start_first);
}

}  // namespace

std::optional<std::chrono::steady_clock::duration> time_for_advice(
    const Snapshot& snapshot, const Settings& settings, std::optional<std::chrono::duration<double>> limit) {
  if (has_profile(snapshot, settings)) return std::nullopt;
  const std::chrono::duration<double> needed(2e-4 * static_cast<double>(snapshot.pods.size()));
  if (limit && needed > *limit / 10) return std::nullopt;
  return std::chrono::duration_cast<std::chrono::steady_clock::duration>(needed);
}

ProfileAdvice advise_profile(const Snapshot& snapshot, const Settings& settings,
                             std::span<const Blocker> blockers, ProfileAdvice prices, bool plans) {
  if (blockers.empty()) return prices;
  prices.relative_prices = has_relative_prices(snapshot);
  prices.lacks_deployments = std::ranges::any_of(blockers, [&](const Blocker& blocker) {
    const Pod* pod = pod_held_for_uptime(snapshot, blocker);
    return pod != nullptr && pod->why_not_first == deployment_not_listed;
  });
  if (plans) prices.prospect = profile_prospect(snapshot, settings, prices.cheapest);
  return prices;
}

void add_advice(Page& page, const ProfileAdvice& advice) {
  if (advice.prospect) {
    const auto& [price, moves, outages] = *advice.prospect;
    page.section(fmt::format(
        "Holds block most of the saving: `--profile production` would save at least {}, against {} here. "
        "A quick plan under it has a price of {}, with {} and {} down.",
        percent(share_saved(advice.today, price)), percent(share_saved(advice.today, advice.cheapest)),
        Money(advice.relative_prices).words(price), counted(moves, "move"),
        outages == 0 ? "no workload" : counted(outages, "workload")));
  }
  if (advice.lacks_deployments) {
    page.section(
        "More nodes might go if their pods could start first, as `--profile production` lets them. That "
        "needs "
        "their Deployments, which this snapshot lacks. `stowage snapshot` takes them, and so does:");
    page.command(dump_command);
  }
}

void add_advice(Json& json, const ProfileAdvice& advice) {
  Json prospect;
  if (advice.prospect) {
    const auto& [price, moves, outages] = *advice.prospect;
    prospect = Json::object({{"price", price},
                             {"monthly_price", Money(advice.relative_prices).monthly(price)},
                             {"saved", share_saved(advice.today, price)},
                             {"moves", moves},
                             {"outages", outages}});
  }
  json.add("profile_prospect", std::move(prospect));
  json.add("lacks_deployments", advice.lacks_deployments);
}

}  // namespace stowage
