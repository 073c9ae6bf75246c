// How the executor adds the plan's new nodes, and removes those that it has emptied.

#include <algorithm>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "live/apply/cordons.hpp"
#include "live/apply/executor.hpp"
#include "live/apply/node_removal.hpp"
#include "live/apply/pod_actions.hpp"
#include "planner/verify.hpp"

namespace stowage {
namespace {

/// For the last pods to stop on a node that is to be removed.
constexpr Seconds longest_wait_for_stopping_pods{120};

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

}  // namespace

/// Returns whether they all came. Without a repair, it throws if one does not.
bool Executor::await_nodes() {
  bool all_came = true;
  for (const Moment start = now();;) {
    api_.heed_stop();
    keep_lease();
    const NodeSupply::News news = supply_->follow(steering_ != nullptr);
    for (const auto& [planned, name] : news.ready) say(fmt::format("{} is Ready, as {}", planned, name));
    progress_.name_nodes(news.ready);
    if (repair_ != nullptr) repair_->name_nodes(news.ready);
    for (const auto& [planned, why] : news.failures) {
      const std::string reason = fmt::format("{} cannot be had: {}", planned, why);
      if (repair_ == nullptr) throw Halt(reason);
      say(reason);
      progress_.forgo_node(planned);
      all_came = false;
    }
    if (news.awaited.empty()) return all_came;
    wait_for(news.awaited, start);
    if (now() - start > Seconds(10)) pause(Seconds(1.5));
  }
}

/// Those that are due by this wave, from 0. The rest of the plan is verified before any money is spent, and
/// again on the nodes that came. False when a repair must do without some.
bool Executor::add_nodes(int wave) {
  std::vector<Provision> due = progress_.plan().provision;
  std::erase_if(due, [&](const Provision& provision) { return provision.wave > wave + 1; });
  if (due.empty()) return true;
  const bool verifies = repair_ == nullptr && moves_of(wave, MoveState::Stage::begun).empty();
  rest_before_wave();
  if (verifies &&
      std::ranges::none_of(due, [&](const Provision& each) { return supply_->has_asked_for(each.node); })) {
    await_clearance(wave);
  } else {
    look();
  }
  heed_deadline();
  api_.heed_stop();
  keep_lease();
  stop_gating();
  say("Asking for " + counted(std::ssize(due), "node"));
  supply_->order(due, state_.snapshot, repair_ == nullptr);
  const bool all_came = await_nodes();
  look();
  if (!all_came) supply_->withdraw_failed(state_.snapshot);
  if (verifies) await_clearance(wave);
  return all_came;
}

/// For a wait in which nobody would let new pods through.
void Executor::stop_gating() {
  if (!std::exchange(is_gating_, false)) return;
  api_.persist([&] { steering_->gate({}); });
  pause(Seconds(0.1));
}

void Executor::remove(const std::vector<std::string>& nodes) {
  if (nodes.empty()) return;
  say(fmt::format("Removing {}", some_of(nodes)));
  std::erase_if(report_.not_removed, [&](const Blocker& blocker) { return is_listed(nodes, blocker.node); });
  const auto before_each = [&] {
    api_.heed_stop();
    keep_lease();
  };
  remove_nodes(api_, supply_->provider(), nodes, machines_, state_.snapshot, before_each, report_.removed,
               report_.not_removed);
}

/// An emptied node is what a stop falls back on. So it goes ahead of the end only while all is well: every
/// new node is there and in use, and the rest of the plan holds both with it and without.
void Executor::remove_finished_nodes() {
  if (supply_ == nullptr || supply_->provider().is_slow() || !progress_.plan().provision.empty() ||
      canaries_due_ > 0 || !canaries_.empty() || progress_.open_targets().empty())
    return;
  const std::set<std::string> needed = progress_.needed_nodes();
  Plan finished;
  std::ranges::copy_if(
      progress_.nodes_to_release(), std::back_inserter(finished.release), [&](const std::string& node) {
        return cordoned_.contains(node) && !needed.contains(node) && !is_listed(report_.removed, node) &&
               std::ranges::count(report_.not_removed, node, &Blocker::node) == 0;
      });
  if (finished.release.empty() || steering_ == nullptr) return;
  look();
  const Snapshot& snapshot = state_.snapshot;
  const auto is_idle = [&](const std::string& node) { return occupant_of(api_, node, snapshot).empty(); };
  std::erase_if(finished.release,
                [&](const std::string& node) { return !snapshot.find_node(node) || !is_idle(node); });
  if (finished.release.empty() || keeps_a_pod_waiting() || !failed_replacement().empty() ||
      std::ranges::any_of(supply_->orders(),
                          [&](const NodeOrder& order) { return order.node.empty() || is_idle(order.node); }))
    return;
  Plan rest = progress_.remainder(snapshot);
  if (fault_in(snapshot, settings_, finished) || fault_in(snapshot, settings_, rest)) return;
  std::erase_if(rest.release, [&](const std::string& node) { return is_listed(finished.release, node); });
  if (fault_in(after(snapshot, finished), settings_, rest)) return;
  stop_gating();
  remove(finished.release);
}

/// Another plan's node may be one that this plan counts on.
std::string Executor::claim_on(const NodeOrder& order) const {
  const bool counts_on_it = order.plan != progress_.id() && (is_listed(progress_.plan().kept, order.node) ||
                                                             progress_.needed_nodes().contains(order.node));
  return counts_on_it ? "this plan keeps it" : "";
}

/// At an orderly end. The new nodes are settled first, so that no later abort takes a spare one away once the
/// old nodes have gone.
void Executor::finish_nodes(bool is_complete) {
  if (supply_ == nullptr) return;
  keep_lease();
  if (steering_ != nullptr && std::exchange(is_gating_, false)) api_.persist([&] { steering_->gate({}); });
  ungate_all(api_);
  Plan without{.release = report_.released};
  const auto claim = [&](const NodeOrder& order) -> std::string {
    if (is_listed(without.release, order.node)) return "";
    if (is_complete && order.plan == progress_.id() && progress_.is_spare(order.planned))
      return "the plan adds it as a spare";
    if (std::string why = claim_on(order); !why.empty() || !state_.snapshot.find_node(order.node)) return why;
    // With every old node still there, the cluster can do without it as it did before.
    if (!is_complete && report_.released.empty() && report_.removed.empty()) return "";
    without.release.push_back(order.node);
    const auto fault = fault_in(state_.snapshot, settings_, without);
    if (fault) without.release.pop_back();
    return fault ? "without it, " + *fault : "";
  };
  supply_->settle(state_.snapshot, claim, true);
  has_settled_nodes_ = true;

  std::vector<std::string> nodes = report_.released;
  // A resume can only buy a node while the one that it is to be like is there.
  const std::vector<Provision>& unbought = progress_.plan().provision;
  std::erase_if(nodes, [&](const std::string& node) {
    return is_listed(report_.removed, node) ||
           (!is_complete && std::ranges::count(unbought, node, &Provision::like) > 0);
  });
  const auto holds_a_pod = [&](const std::string& node) {
    return !occupant_of(api_, node, state_.snapshot).empty();
  };
  for (const Moment start = now();
       is_complete && std::ranges::any_of(nodes, holds_a_pod) &&
       now() - start < std::min(options_.pod_timeout, longest_wait_for_stopping_pods);
       std::this_thread::sleep_for(std::chrono::seconds(1)))
    api_.heed_stop();
  remove(nodes);
}

/// After a stop. The old nodes are opened first, as the new ones were to take their place.
void Executor::give_back_nodes(const PatientApi& api) {
  if (supply_ == nullptr || has_settled_nodes_ ||
      (supply_->orders().empty() && progress_.plan().provision.empty()))
    return;
  const Snapshot snapshot = read_live_state(api, cache_).snapshot;
  const auto claim = [&](const NodeOrder& order) {
    const bool is_awaited = std::ranges::any_of(progress_.moves(), [&](const MoveState& move) {
      return move.stage == MoveState::Stage::begun && move.report.landed.empty() &&
             move.planned().to == order.node;
    });
    return is_awaited ? "a pod is on its way there" : claim_on(order);
  };
  const auto is_in_use = [&](const NodeOrder& order) {
    return !order.node.empty() && !occupant_of(api, order.node, snapshot).empty();
  };
  if ((!progress_.plan().provision.empty() || !std::ranges::all_of(supply_->orders(), is_in_use)) &&
      !uncordon_ours(api, progress_.id()).empty())
    say("Not all of the new nodes stay, so our cordons are lifted");
  if (!supply_->orders().empty()) say("Giving back the new nodes that are unused");
  supply_->settle(snapshot, claim, false);
}

}  // namespace stowage
