// How a round takes stock, and what keeps it from acting.

#include "service/loop/round.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/family.hpp"
#include "cluster/price.hpp"
#include "planner/survey.hpp"
#include "service/loop/duties.hpp"

namespace stowage::service {
namespace {

/// A grade that falls so soon after an apply may be the apply's doing.
constexpr Seconds aftermath = std::chrono::minutes(10);

constexpr Seconds blip{30};

bool has_time_left(const std::map<std::string, Time>& rests, const std::string& name, Time now) {
  const auto until = rests.find(name);
  return until != rests.end() && until->second > now;
}

std::vector<std::string> zones_emptied_by(const Plan& plan, const Snapshot& snapshot) {
  const std::set<std::string_view> released(plan.release.begin(), plan.release.end());
  std::set<std::string> zones;
  for (const Node& node : snapshot.nodes) {
    if (released.contains(node.name) && !node.zone.empty()) zones.insert(node.zone);
  }
  for (const Node& node : snapshot.nodes) {
    if (!released.contains(node.name)) zones.erase(node.zone);
  }
  for (const Provision& added : plan.provision) {
    const auto like = snapshot.find_node(added.like);
    zones.erase(added.zone.empty() && like ? snapshot.nodes[*like].zone : added.zone);
  }
  return {zones.begin(), zones.end()};
}

}  // namespace

Consolidator::Round::Round(Consolidator& loop, Snapshot snapshot, const Settings& settings,
                           const Situation& situation)
    : loop_(loop),
      policy_(loop.policy_),
      ledger_(situation.ledger),
      situation_(situation),
      now_(situation.now),
      snapshot_(std::move(snapshot)),
      settings_(settings),
      condition_(snapshot_, settings),
      neighbours_(snapshot_),
      control_{.threads = policy_.threads, .stop = situation.stop} {}

RoundDecision Consolidator::Round::decide() && {
  take_stock();
  if (!reopens_nodes() && !is_told_to_wait() && !waits_for_a_node()) act_or_hold();
  return std::move(result_);
}

void Consolidator::Round::act_or_hold() {
  const std::string trouble = trouble_with_the_grade();
  apply_cooldowns();
  if (!condition_.is_mostly_fatal && does_duties()) return;
  if (!trouble.empty()) {
    end_as(RoundState::stopped, trouble);
  } else if (!situation_.only_duties && !must_wait()) {
    consolidate();
  }
}

/// A node that misses a heartbeat is no reason to move its pods, or to stop.
bool Consolidator::Round::waits_for_a_node() {
  const Sightings& seen = loop_.sightings_;
  for (const std::string& node :
       condition_.grade > seen.usual_grade ? condition_.sick_nodes : condition_.fatal_nodes) {
    if (situation_.looks_again && now_ - seen.sick.at(node) < std::min(blip, 2 * policy_.interval))
      return end_as(RoundState::idle, fmt::format("it waits to see whether {} recovers", node));
  }
  return false;
}

bool Consolidator::Round::end_as(RoundState state, std::string reason) {
  result_.round.state = state;
  result_.round.reason = std::move(reason);
  return true;
}

void Consolidator::Round::take_stock() {
  Sightings& seen = loop_.sightings_;
  if (seen.worse_since && *seen.worse_since <= ledger_.resumed_at) seen.accept(condition_.grade);
  const double price = price_of_nodes(snapshot_, settings_);
  if (ledger_.resumed_at > std::exchange(loop_.last_look_, now_) && now_ - ledger_.resumed_at < aftermath)
    seen.accept(price, now_);
  seen.record(snapshot_, condition_, price, now_);
  result_.grade = condition_.grade;
  result_.rivals = neighbours_.rivals;
  result_.round = {
      .time = now_, .until = now_, .price = price, .relative_prices = has_relative_prices(snapshot_)};
  for (const Pod& pod : snapshot_.pods) {
    if (pod.node_bound || pod.terminating()) continue;
    used_nodes_.insert(pod.node);
    size_ += size_of(pod);
    ++pods_;
  }
  for (Node& node : snapshot_.nodes) {
    if (node.is_virtual) continue;
    node.price = node.price.value_or(price_by_size(node, settings_));
    const bool is_released =
        node.cordoned && ledger_.released.contains(node.name) && !used_nodes_.contains(node.name);
    if (is_released) result_.released.insert(node.name);
    // We can gain no more from such a node. And one that someone else has cordoned is theirs.
    const bool is_settled = node.being_removed || (is_released && !situation_.has_provider);
    if (is_settled) node.price = 0;
    node.scale_down_disabled |= is_settled || (node.cordoned && !is_released);
    open_price_ += *node.price;
  }
  if (!situation_.has_provider && !policy_.only_advises) snapshot_.catalog.clear();
  std::erase_if(snapshot_.catalog,
                [&](const InstanceType& type) { return has_time_left(ledger_.types, type.name, now_); });
}

bool Consolidator::Round::is_told_to_wait() {
  if (!ledger_.annotation.empty())
    return end_as(RoundState::paused, "by the annotation stowage/paused: " + ledger_.annotation);
  if (ledger_.paused) return end_as(RoundState::paused, "by an operator");
  return ledger_.stops_duties && end_as(RoundState::stopped, ledger_.stopped);
}

/// Why there is to be no consolidation. Empty when there may be.
std::string Consolidator::Round::trouble_with_the_grade() {
  if (!ledger_.stopped.empty() && !condition_.is_mostly_fatal) return ledger_.stopped;
  const auto fall_from = [&](Grade before) {
    const std::string cause = condition_.sick_nodes.empty() ? "an alert" : some_of(condition_.sick_nodes);
    if (before == condition_.grade)
      return fmt::format("the cluster's grade is {}, for {}", name_of(before), cause);
    return fmt::format("the cluster's grade fell from {} to {}, for {}", name_of(before),
                       name_of(condition_.grade), cause);
  };
  if (ledger_.stopped.empty() && condition_.grade > ledger_.grade_before &&
      now_ - ledger_.ended < aftermath && ledger_.ended > ledger_.resumed_at) {
    return result_.stop = "just after an apply, " + fall_from(ledger_.grade_before);
  }
  const Grade usual = loop_.sightings_.usual_grade;
  return condition_.grade > usual || condition_.grade == Grade::fatal || condition_.is_mostly_fatal
             ? fall_from(usual)
             : "";
}

void Consolidator::Round::apply_cooldowns() {
  std::set<const Node*> held;
  for (Node& node : snapshot_.nodes) {
    if (now_ - loop_.sightings_.nodes.at(node.name) >= policy_.node_cooldown &&
        !has_time_left(ledger_.nodes, node.name, now_))
      continue;
    if (!node.scale_down_disabled && !used_nodes_.contains(node.name))
      free_soon_[node.name] = node.price.value_or(0);
    node.scale_down_disabled = true;
    ++resting_nodes_;
    held.insert(&node);
  }
  for (Pod& pod : snapshot_.pods) {
    const auto node = ledger_.workloads.empty() ? std::nullopt : snapshot_.find_node(pod.node);
    if (!node || condition_.is_fatal[*node]) continue;
    std::string family = family_of(pod);
    if (!has_time_left(ledger_.workloads, family, now_) &&
        !has_time_left(ledger_.workloads, pod.workload, now_))
      continue;
    pod.opted_out = true;
    resting_workloads_.insert(std::move(family));
    held.insert(&snapshot_.nodes[*node]);
  }
  for (const Node* node : held) held_price_ += node->price.value_or(0);
}

int Consolidator::Round::moves_left() const {
  return std::max(0, policy_.moves_a_day.of(pods_) - ledger_.moves_in_a_day(now_));
}

bool Consolidator::Round::must_wait() {
  if (!awaiting_room_.empty())
    return end_as(RoundState::idle, "an autoscaler may be adding nodes for " + some_of(awaiting_room_));
  if (!situation_.doubt.empty()) return end_as(RoundState::stopped, situation_.doubt);
  opening_ = policy_.windows.at_or_after(now_);
  return opening_.from > now_ &&
         end_as(RoundState::idle, "the next window opens on " + policy_.windows.on_the_clock(opening_.from));
}

void Consolidator::Round::propose(const char* kind, Plan plan, std::string reason) {
  RoundRecord& round = result_.round;
  round.kind = kind;
  // The two prices are summed in different orders, and a plan that keeps every node promises exactly nothing.
  const double saved = open_price_ - plan.objectives[Objective::resource];
  round.promised = std::abs(saved) < 1e-9 * open_price_ ? 0 : saved;
  round.moves = count_moves(plan);
  round.releases = static_cast<int>(plan.release.size());
  round.purchases = static_cast<int>(plan.provision.size());
  if (!plan.notes.outages.empty()) reason += ". It takes down " + some_of(plan.notes.outages);
  if (const auto zones = zones_emptied_by(plan, snapshot_); !zones.empty()) {
    result_.warnings.push_back(fmt::format(
        "a plan leaves no node in {}. least_nodes in the config keeps some in each zone, and --survive zone "
        "keeps room to lose one",
        some_of(zones)));
  }
  end_as(RoundState::advised, std::move(reason));
  // Both would show our cooldowns as the cluster's own marks.
  plan.notes.blockers.clear();
  plan.fingerprint.clear();
  result_.plan = std::move(plan);
}

}  // namespace stowage::service
