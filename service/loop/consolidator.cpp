#include "service/loop/consolidator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/family.hpp"
#include "cluster/price.hpp"
#include "live/apply.hpp"
#include "live/apply/surprises.hpp"
#include "optimizer/optimize.hpp"
#include "optimizer/searches.hpp"
#include "planner/survey.hpp"
#include "service/loop/duties.hpp"
#include "service/loop/neighbours.hpp"
#include "service/loop/worth.hpp"

namespace stowage::service {
namespace {

constexpr double usual_min_saving = 0.02;

/// Longer than a node takes to register, in the clouds that are slow at it.
constexpr Seconds grace_beside_an_autoscaler = std::chrono::minutes(10);

/// A grade that falls so soon after an apply may be the apply's doing.
constexpr Seconds aftermath = std::chrono::minutes(10);

constexpr Seconds blip{30};

/// Under the ceiling of `max_growth`, so many may be bought whatever they cost. A small cluster needs that.
constexpr std::size_t nodes_past_the_ceiling = 3;

bool has_time_left(const std::map<std::string, Time>& rests, const std::string& name, Time now) {
  const auto until = rests.find(name);
  return until != rests.end() && until->second > now;
}

}  // namespace

double price_of_nodes(const Snapshot& snapshot, const Settings& settings) {
  double price = 0;
  for (const Node& node : snapshot.nodes)
    price += node.is_virtual ? 0 : node.price.value_or(price_by_size(node, settings));
  return price;
}

/// One decision. Each step returns whether it has settled the round.
class Consolidator::Round {
 public:
  Round(Consolidator& loop, Snapshot snapshot, const Settings& settings, const Situation& situation)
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

  RoundDecision decide() && {
    take_stock();
    if (!reopens_nodes() && !is_told_to_wait() && !waits_for_a_node()) act_or_hold();
    return std::move(result_);
  }

 private:
  void act_or_hold() {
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
  bool waits_for_a_node() {
    const Sightings& seen = loop_.sightings_;
    for (const std::string& node :
         condition_.grade > seen.usual_grade ? condition_.sick_nodes : condition_.fatal_nodes) {
      if (situation_.looks_again && now_ - seen.sick.at(node) < std::min(blip, 2 * policy_.interval))
        return end_as(RoundState::idle, fmt::format("it waits to see whether {} recovers", node));
    }
    return false;
  }

  bool end_as(RoundState state, std::string reason) {
    result_.round.state = state;
    result_.round.reason = std::move(reason);
    return true;
  }

  void take_stock() {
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

  bool is_told_to_wait() {
    if (!ledger_.annotation.empty())
      return end_as(RoundState::paused, "by the annotation stowage/paused: " + ledger_.annotation);
    if (ledger_.paused) return end_as(RoundState::paused, "by an operator");
    return ledger_.stops_duties && end_as(RoundState::stopped, ledger_.stopped);
  }

  /// Why there is to be no consolidation. Empty when there may be.
  std::string trouble_with_the_grade() {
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

  void apply_cooldowns() {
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

  int moves_left() const { return std::max(0, policy_.moves_a_day.of(pods_) - ledger_.moves_in_a_day(now_)); }

  bool reopens_nodes() {
    if (!situation_.can_reopen) return false;
    std::string pod;
    for (const Blocker& needed :
         nodes_needed_by_pending_pods(snapshot_, settings_, result_.released, {}, {})) {
      result_.reopen.push_back(needed.node);

      pod = needed.pod;
    }
    if (pod.empty()) return false;
    return end_as(RoundState::applied,
                  fmt::format("it opens {} again, for {}", some_of(result_.reopen), pod));
  }

  /// Why the plan buys too much, as for a mistyped count of replicas. Empty when it does not.
  std::string excess_of(const Plan& plan) const {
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

  bool does_duties() {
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

  bool must_wait() {
    if (!awaiting_room_.empty())
      return end_as(RoundState::idle, "an autoscaler may be adding nodes for " + some_of(awaiting_room_));
    if (!situation_.doubt.empty()) return end_as(RoundState::stopped, situation_.doubt);
    opening_ = policy_.windows.at_or_after(now_);
    return opening_.from > now_ && end_as(RoundState::idle, "the next window opens on " +
                                                                policy_.windows.on_the_clock(opening_.from));
  }

  /// The future replicas of `growth` are what the search keeps room for.
  Settings settings_with_room_for(const Peak& peak) {
    Settings settings = settings_;
    if (peak.replicas.empty()) return settings;
    if (!std::exchange(settings.growth.autoscalers, true)) snapshot_.max_replicas.clear();
    for (const auto& [family, replicas] : peak.replicas) {
      int& most = snapshot_.max_replicas[family];
      most = std::max(most, replicas);
    }
    return settings;
  }

  std::string circumstances(const RunSummary& run, const Peak& peak) const {
    std::string text;
    if (peak.more > 0) {
      text += fmt::format(". Room is kept for {} by {}", counted(peak.more, "further replica"),
                          policy_.windows.on_the_clock(peak.time));
    }
    if (resting_nodes_ > 0) text += ". The node cooldown keeps " + counted(resting_nodes_, "node");
    if (!resting_workloads_.empty())
      text += ". The cooldown holds " + counted(std::ssize(resting_workloads_), "workload");
    std::map<std::string, int> holds;
    for (const Blocker& blocker : run.blockers) {
      const auto pod = snapshot_.find_pod(blocker.pod);
      if (pod && !resting_workloads_.contains(family_of(snapshot_.pods[*pod]))) ++holds[blocker.reason];
    }
    std::vector<std::string> parts;
    parts.reserve(holds.size());
    for (const auto& [hold, nodes] : holds) parts.push_back(fmt::format("{} by {}", nodes, hold));
    return parts.empty() ? text : fmt::format("{}. Nodes are held: {}", text, fmt::join(parts, ", "));
  }

  void warn_of_risks() {
    if (!loop_.sightings_.replicas.knows_a_day() && policy_.look_ahead > Seconds(0) &&
        !settings_.growth.autoscalers) {
      result_.warnings.emplace_back(
          "not every hour of the day has been seen yet, so plans may release what the daily peak needs. "
          "growth.autoscalers in the config keeps room for what autoscalers may add, and `operate "
          "--prometheus` learns the peak at once");
    }
    if (settings_.survive == Survive::none && !policy_.only_advises)
      result_.warnings.emplace_back(
          "plans keep no room for the loss of a node, as the production profile would");
  }

  void consolidate() {
    const Peak peak = loop_.sightings_.replicas.peak(snapshot_, now_, policy_.look_ahead);
    warn_of_risks();
    const double min_saving =
        policy_.min_saving.value_or(settings_.choose.steady.margin.value_or(usual_min_saving));
    const Settings settings = settings_with_room_for(peak);
    Prospects prospects{open_price_, size_ + peak.size, held_price_, moves_left()};
    std::optional<Lull>& lull = loop_.lull_;
    if (lull && ledger_.resumed_at > lull->since()) lull.reset();
    if (prospects.moves_left == 0) {
      end_as(RoundState::idle,
             fmt::format("the day's budget of {} is spent", counted(policy_.moves_a_day.of(pods_), "move")));
      return release_empty_nodes(settings);
    }
    if (lull && !lull->is_over(now_, prospects, policy_.interval, min_saving)) {
      const double price = result_.round.price;
      result_.round = lull->verdict();
      result_.round.time = result_.round.until = now_;
      result_.round.price = price;
      return release_empty_nodes(settings);
    }
    search(settings, peak, min_saving);
    if (!result_.plan || policy_.only_advises) {
      lull.emplace(now_, prospects, lull ? lull->searches() + 1 : 1, result_.round);
      return;
    }
    // Should the plan come to nothing, the price will be above this, and the lull is over.
    prospects.price -= result_.round.promised;
    lull.emplace(now_, prospects, 0,
                 RoundRecord{.reason = "little has changed since the last plan",
                             .relative_prices = result_.round.relative_prices});
  }

  /// That takes no search.
  void release_empty_nodes(const Settings& settings) {
    const auto could_go = [&](const Node& node) {
      return !used_nodes_.contains(node.name) && !node.scale_down_disabled && !node.do_not_disrupt &&
             !node.control_plane && node.price > 0;
    };
    if (result_.round.state != RoundState::idle || std::ranges::none_of(snapshot_.nodes, could_go)) return;
    snapshot_.catalog.clear();
    Plan plan = plan_for_duties(snapshot_, settings, control_);
    if (count_moves(plan) == 0 && !plan.release.empty() && plan.objectives[Objective::resource] < open_price_)
      propose_release(std::move(plan), "");
  }

  void search(const Settings& settings, const Peak& peak, double min_saving) {
    ++loop_.searches_;
    if (loop_.whole_run_) control_.start_from = &*loop_.whole_run_;
    Run run = optimize(snapshot_, settings, control_);
    if (run.summary.stop == RunSummary::Stop::interrupted) {
      end_as(RoundState::idle, "the search was interrupted");
      return;
    }
    Bar bar{min_saving, moves_left()};
    if (opening_.until) bar.hours_left = (*opening_.until - now_) / std::chrono::hours(1);
    const Pick pick = pick_worthwhile(charged_for_filling(run, free_soon_), bar);
    if (pick.id == 0) {
      end_as(RoundState::idle, pick.why_not + circumstances(run.summary, peak));
    } else {
      propose_release(named_plan(run.summary, run.roster, pick.id, run.steps[pick.id]),
                      circumstances(run.summary, peak));
    }
    if (run.summary.evaluations > 0) loop_.whole_run_ = std::move(run);
  }

  void propose_release(Plan plan, const std::string& remarks) {
    // The peak is ours alone: an apply would take the autoscalers' limits for it.
    plan.settings = settings_;
    std::string reason = fmt::format("it releases {}{}", some_of(plan.release), remarks);
    propose("consolidation", std::move(plan), std::move(reason));
    result_.round.deadline = opening_.until;
    const int planned = result_.round.moves;
    const RepairMargin margin;
    result_.round.most_moves = std::min(
        moves_left(), planned + std::max(margin.moves, static_cast<int>(std::ceil(margin.share * planned))));
  }

  void propose(const char* kind, Plan plan, std::string reason) {
    RoundRecord& round = result_.round;
    round.kind = kind;
    round.promised = open_price_ - plan.objectives[Objective::resource];
    round.moves = count_moves(plan);
    round.releases = static_cast<int>(plan.release.size());
    round.purchases = static_cast<int>(plan.provision.size());
    if (!plan.notes.outages.empty()) reason += ". It takes down " + some_of(plan.notes.outages);
    end_as(RoundState::advised, std::move(reason));
    // Both would show our cooldowns as the cluster's own marks.
    plan.notes.blockers.clear();
    plan.fingerprint.clear();
    result_.plan = std::move(plan);
  }

  Consolidator& loop_;
  const LoopPolicy& policy_;
  const Ledger& ledger_;
  const Situation& situation_;
  const Time now_;
  Snapshot snapshot_;
  const Settings& settings_;
  const Condition condition_;
  const Neighbours neighbours_;
  RunControl control_;
  RoundDecision result_;

  std::ptrdiff_t pods_ = 0;
  double size_ = 0;
  double open_price_ = 0;  ///< Of the nodes that are not on their way out.
  std::ptrdiff_t resting_nodes_ = 0;
  std::set<std::string> resting_workloads_;
  double held_price_ = 0;  ///< Of the nodes that those keep.
  std::set<std::string_view> used_nodes_;
  std::map<std::string, double> free_soon_;  ///< The prices of the empty nodes that only a cooldown keeps.
  std::vector<std::string> awaiting_room_;
  Windows::Opening opening_;
};

RoundDecision Consolidator::decide(Snapshot snapshot, const Settings& settings, const Situation& situation) {
  return Round(*this, std::move(snapshot), settings, situation).decide();
}

}  // namespace stowage::service
