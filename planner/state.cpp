#include "planner/state.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "models/rules/capacity.hpp"
#include "models/rules/eligibility.hpp"

namespace stowage {
namespace {

/// Adding or removing a pod, with all the counters that follow it, against one trial move.
constexpr Work work_of_a_change = 2;

}  // namespace

State::State(const Model& model, std::vector<Cost> costs)
    : placement_(model.start()),
      survival_(model.survival()),
      ceilings_(model.ceilings()),
      costs_(std::move(costs)) {
  if (model.rules().size() + costs_.size() > 63)
    throw std::length_error("at most 63 rules and costs are supported");
  for (const auto& rule : model.rules()) {
    if (rule->scope() == Rule::Scope::cluster) cluster_rules_ |= std::uint64_t{1} << rules_.size();
    trackers_.push_back(rules_.emplace_back(rule->clone()).get());
  }
  for (const Cost& cost : costs_) trackers_.push_back(cost.term.get());
  trackers_of_.resize(problem().class_count());
  for (std::size_t tracker = 0; tracker < trackers_.size(); ++tracker) {
    for (ClassId kind = 0; kind < problem().class_count(); ++kind) {
      if (trackers_[tracker]->concerns(kind)) trackers_of_[kind] |= std::uint64_t{1} << tracker;
    }
  }
}

void State::tell(PodId pod, NodeId node, int change) {
  for (std::uint64_t rest = trackers_of_[problem().pod(pod).kind]; rest != 0; rest &= rest - 1) {
    trackers_[std::countr_zero(rest)]->count(placement_, pod, node, change);
  }
}

void State::perform(const Change& change) {
  const auto [kind, pod, node] = change;
  const bool was_kept = placement_.kept(node);
  work_ += work_of_a_change;
  switch (kind) {
    case Change::Kind::added:
      placement_.add(pod, node);
      break;
    case Change::Kind::removed:
      placement_.remove(pod);
      tell(pod, node, -1);
      break;
    case Change::Kind::made_spare:
    case Change::Kind::made_plain:
      placement_.set_spare(node, kind == Change::Kind::made_spare);
      break;
    case Change::Kind::room_taken:
      placement_.take_room(problem().pod(pod).kind, node);
      break;
    case Change::Kind::room_freed:
      placement_.free_room(problem().pod(pod).kind, node);
      break;
  }
  const bool changed = placement_.kept(node) != was_kept;
  if (changed && !was_kept && problem().is_new(node)) {
    for (Tracker* tracker : trackers_) tracker->count_present(placement_, node, 1);
  }
  if (kind == Change::Kind::added) tell(pod, node, 1);
  if (changed) tell_kept(node, was_kept ? -1 : 1);
}

/// The daemons' coming and going follows from the node's, so it needs no place in the journal.
void State::tell_kept(NodeId node, int change) {
  for (Tracker* tracker : trackers_) tracker->count_kept(placement_, node, change);
  if (!problem().is_new(node)) return;
  for (const PodId pod : problem().new_node(node).daemons) {
    const ClassId kind = problem().pod(pod).kind;
    change > 0 ? placement_.add(pod, node) : placement_.remove(pod);
    change > 0 ? placement_.free_room(kind, node) : placement_.take_room(kind, node);
    tell(pod, node, change);
    work_ += work_of_a_change;
  }
  if (change > 0) return;
  for (Tracker* tracker : trackers_) tracker->count_present(placement_, node, -1);
}

void State::record(const Change& change) {
  perform(change);
  journal_.push_back(change);
}

void State::revert(Mark mark) {
  while (journal_.size() > mark) {
    Change change = journal_.back();
    journal_.pop_back();
    // The kinds are listed in pairs of opposites.
    change.kind = static_cast<Change::Kind>(static_cast<int>(change.kind) ^ 1);
    perform(change);
  }
}

void State::lift(PodId pod) {
  const PodFacts& facts = problem().pod(pod);
  const NodeId node = placement_.node_of(pod);
  record({Change::Kind::removed, pod, node});
  if (facts.ghost != no_pod && node == facts.home) record({Change::Kind::added, facts.ghost, node});
}

void State::put(PodId pod, NodeId node) {
  const PodFacts& facts = problem().pod(pod);
  if (facts.ghost != no_pod && node == facts.home) record({Change::Kind::removed, facts.ghost, node});
  record({Change::Kind::added, pod, node});
}

void State::evict(PodId pod) {
  const NodeId node = placement_.node_of(pod);
  lift(pod);
  if (problem().pod(pod).ghost == no_pod) record({Change::Kind::room_taken, pod, node});
}

void State::vacate(PodId pod, NodeId node) {
  if (problem().pod(pod).ghost == no_pod) record({Change::Kind::room_freed, pod, node});
}

void State::detach(PodId pod) {
  const NodeId node = placement_.node_of(pod);
  record({Change::Kind::removed, pod, node});
  record({Change::Kind::added, problem().mobility(pod).old_copy, node});
}

void State::retire(PodId pod, NodeId node) {
  record({Change::Kind::removed, problem().mobility(pod).old_copy, node});
  const PodFacts& facts = problem().pod(pod);
  if (facts.ghost != no_pod && node == facts.home) record({Change::Kind::added, facts.ghost, node});
}

void State::set_spare(NodeId node, bool spare) {
  if (placement_.spare(node) != spare)
    record({spare ? Change::Kind::made_spare : Change::Kind::made_plain, no_pod, node});
}

void State::set_all_spare(bool spare) {
  const int count = spare ? problem().existing_count() : problem().node_count();
  for (NodeId node = 0; node < count; ++node) set_spare(node, spare);
}

Layout State::layout() const {
  Layout layout;
  layout.node_of.reserve(problem().pod_count());
  for (PodId pod = 0; pod < problem().pod_count(); ++pod) layout.node_of.push_back(placement_.node_of(pod));
  for (NodeId node = 0; node < problem().node_count(); ++node) {
    if (placement_.spare(node)) layout.spare.push_back(node);
  }
  return layout;
}

void State::adopt(const Layout& layout) {
  for (PodId pod = 0; pod < problem().pod_count(); ++pod) {
    if (placement_.node_of(pod) != layout.node_of[pod] && placement_.node_of(pod) != no_node) lift(pod);
  }
  for (PodId pod = 0; pod < problem().pod_count(); ++pod) {
    if (placement_.node_of(pod) != layout.node_of[pod]) put(pod, layout.node_of[pod]);
  }
  set_all_spare(false);
  for (const NodeId node : layout.spare) set_spare(node, true);
}

bool State::peers_admit(PodId pod, NodeId node, bool node_rules) const {
  const std::uint64_t asked = node_rules ? (std::uint64_t{1} << rules_.size()) - 1 : cluster_rules_;
  for (std::uint64_t rest = trackers_of_[problem().pod(pod).kind] & asked; rest != 0; rest &= rest - 1) {
    ++work_;
    if (!rules_[std::countr_zero(rest)]->admits(placement_, pod, node)) return false;
  }
  return true;
}

bool State::admits(PodId pod, NodeId node) const {
  const ClassId kind = problem().pod(pod).kind;
  return problem().eligible(kind).contains(node) &&
         fits(placement_, node, kind, problem().sizes().nothing()) && peers_admit(pod, node, true);
}

std::optional<Refusal> State::refusal(PodId pod, NodeId node) const {
  const ClassId kind = problem().pod(pod).kind;
  if (auto fixed = fixed_refusal(problem(), kind, node)) return fixed;
  if (!fits(placement_, node, kind, problem().sizes().nothing())) {
    return Refusal{"capacity", explain_lack_of_room(placement_, node, kind)};
  }
  for (const auto& rule : rules_) {
    if (rule->concerns(kind) && !rule->admits(placement_, pod, node)) {
      return Refusal{std::string(rule->name()), rule->explain(placement_, pod, node)};
    }
  }
  return std::nullopt;
}

bool State::undisturbed_home(PodId pod, NodeId node) const {
  return problem().pod(pod).home == node && placement_.arrivals(node) == 0;
}

bool State::may_crowd(PodId pod, NodeId node) const {
  return within_reach(pod, node) && peers_admit(pod, node, !undisturbed_home(pod, node));
}

bool State::may_rest(PodId pod, NodeId node) const {
  return (undisturbed_home(pod, node) ||
          fits(placement_, node, problem().pod(pod).kind, problem().sizes().nothing())) &&
         may_crowd(pod, node);
}

bool State::settled() const {
  return std::ranges::all_of(rules_, [&](const auto& rule) { return rule->settled(placement_); });
}

const SupplyCeiling* State::passed_ceiling() const {
  const auto passed =
      std::ranges::find_if(ceilings_, [&](const auto& each) { return each.excess(placement_) > 0; });
  return passed == ceilings_.end() ? nullptr : &*passed;
}

double State::cost() const {
  double total = 0;
  for (const Cost& cost : costs_) total += cost.weight * cost.term->value(placement_);
  return total;
}

double State::estimate(const Exchange& exchange) const {
  double total = 0;
  for (const Cost& cost : costs_) total += cost.weight * cost.term->estimate(placement_, exchange);
  work_ += 1;
  return total;
}

bool State::plausible(const Exchange& exchange) const {
  const auto [pod, from, to, other] = exchange;
  const ClassId comes = problem().pod(pod).kind;
  ++work_;
  if (other == no_pod) {
    return (requests_fit(placement_, to, comes, problem().sizes().nothing()) || undisturbed_home(pod, to)) &&
           within_reach(pod, to);
  }
  const ClassId goes = problem().pod(other).kind;
  return requests_fit(placement_, to, comes, goes) && requests_fit(placement_, from, goes, comes) &&
         within_reach(pod, to) && within_reach(other, from);
}

bool State::exchange_if(const Exchange& exchange, bool (State::*allows)(PodId, NodeId) const) {
  const auto [pod, from, to, other] = exchange;
  if (from != no_node) lift(pod);
  if (other != no_pod) lift(other);
  if (!(this->*allows)(pod, to)) return false;
  put(pod, to);
  if (other == no_pod) return true;
  if (!(this->*allows)(other, from)) return false;
  put(other, from);
  return true;
}

bool State::attempt(const Exchange& exchange, double threshold) {
  if (estimate(exchange) >= threshold) return false;
  const ClassId comes = problem().size_of(exchange.pod);
  const ClassId goes = problem().size_of(exchange.other);
  if (!undisturbed_home(exchange.pod, exchange.to) && !load_fits(placement_, exchange.to, comes, goes))
    return false;
  if (exchange.other != no_pod && !load_fits(placement_, exchange.from, goes, comes)) return false;
  const double before = cost();
  const Mark start = mark();
  if (exchange_if(exchange, &State::may_rest) && settled() && cost() - before < threshold) return true;
  revert(start);
  return false;
}

bool State::force(const Exchange& exchange) {
  const bool was_settled = settled();
  const Mark start = mark();
  if (exchange_if(exchange, &State::may_crowd) && (!was_settled || settled())) return true;
  revert(start);
  return false;
}

}  // namespace stowage
