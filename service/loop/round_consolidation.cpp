// How a round searches for nodes to release.

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/family.hpp"
#include "live/apply.hpp"
#include "optimizer/searches.hpp"
#include "service/loop/duties.hpp"
#include "service/loop/round.hpp"
#include "service/loop/worth.hpp"

namespace stowage::service {
namespace {

constexpr double usual_min_saving = 0.02;

/// With more, each plan that the next search must mend and verify takes a good part of a second.
constexpr std::ptrdiff_t most_pods_for_a_whole_front = 20'000;

}  // namespace

/// The future replicas of `growth` are what the search keeps room for.
Settings Consolidator::Round::settings_with_room_for(const Peak& peak) {
  Settings settings = settings_;
  if (peak.replicas.empty()) return settings;
  if (!std::exchange(settings.growth.autoscalers, true)) snapshot_.max_replicas.clear();
  for (const auto& [family, replicas] : peak.replicas) {
    int& most = snapshot_.max_replicas[family];
    most = std::max(most, replicas);
  }
  return settings;
}

std::string Consolidator::Round::circumstances(const RunSummary& run, const Peak& peak) const {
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

void Consolidator::Round::warn_of_risks() {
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

void Consolidator::Round::consolidate() {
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
void Consolidator::Round::release_empty_nodes(const Settings& settings) {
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

void Consolidator::Round::search(const Settings& settings, const Peak& peak, double min_saving) {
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
  if (run.summary.evaluations == 0) return;
  loop_.whole_run_ =
      pods_ > most_pods_for_a_whole_front ? thinned_for_rounds(std::move(run), pick.id) : std::move(run);
}

void Consolidator::Round::propose_release(Plan plan, const std::string& remarks) {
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

}  // namespace stowage::service
