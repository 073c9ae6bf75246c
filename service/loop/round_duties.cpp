// What a round does for Pending pods and fatal nodes.

#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "live/apply/surprises.hpp"
#include "service/loop/duties.hpp"
#include "service/loop/round.hpp"

namespace stowage::service {
namespace {

/// Longer than a node takes to register, in the clouds that are slow at it.
constexpr Seconds grace_beside_an_autoscaler = std::chrono::minutes(10);

/// Under the ceiling of `max_growth`, so many may be bought whatever they cost. A small cluster needs that.
constexpr std::size_t nodes_past_the_ceiling = 3;

}  // namespace

bool Consolidator::Round::reopens_nodes() {
  if (!situation_.can_reopen) return false;
  std::string pod;
  for (const Blocker& needed : nodes_needed_by_pending_pods(snapshot_, settings_, result_.released, {}, {})) {
    result_.reopen.push_back(needed.node);

    pod = needed.pod;
  }
  if (pod.empty()) return false;
  return end_as(RoundState::applied, fmt::format("it opens {} again, for {}", some_of(result_.reopen), pod));
}

/// Why the plan buys too much, as for a mistyped count of replicas. Empty when it does not.
std::string Consolidator::Round::excess_of(const Plan& plan) const {
  const double usual = loop_.sightings_.usual_price(now_);
  const double price =
      plan.provision.size() > nodes_past_the_ceiling ? plan.objectives[Objective::resource] : open_price_;
  if (plan.provision.empty() || usual == 0 || price <= usual * (1 + policy_.max_growth)) return "";
  return fmt::format(
      "Pending pods need {}, which would take the price {:.0f}% over its usual highest, and --max-growth "
      "is {:g}%",
      counted(std::ssize(plan.provision), "node"), 100 * (plan.objectives[Objective::resource] / usual - 1),
      100 * policy_.max_growth);
}

bool Consolidator::Round::does_duties() {
  const Seconds grace =
      policy_.pending_grace.value_or(neighbours_.adds_nodes ? grace_beside_an_autoscaler : Seconds(0));
  const DutyTerms terms{condition_, loop_.sightings_, now_ - grace, moves_left()};
  Duties duties = find_duties(snapshot_, settings_, terms, control_);
  const std::string excess = duties.plan ? excess_of(*duties.plan) : "";
  if (!excess.empty()) {
    snapshot_.catalog.clear();
    duties = find_duties(snapshot_, settings_, terms, control_);
  }
  awaiting_room_ = std::move(duties.waiting);
  if (!duties.plan) return !excess.empty() && end_as(RoundState::stopped, excess);
  propose("duties", std::move(*duties.plan), std::move(duties.reason));
  return true;
}

}  // namespace stowage::service
