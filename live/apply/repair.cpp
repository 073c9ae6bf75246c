#include "live/apply/repair.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cluster/family.hpp"
#include "cluster/input_error.hpp"
#include "live/apply/live_check.hpp"
#include "live/apply/passing_blockers.hpp"
#include "live/apply/surprises.hpp"
#include "live/random_token.hpp"
#include "models/scopes.hpp"
#include "planner/emptying.hpp"

namespace stowage {
namespace {

using nlohmann::json;

/// The lease holds the wave under way, and has room for 256 KiB of annotations.
constexpr int most_moves_a_repaired_wave = 200;

constexpr int every_wave = std::numeric_limits<int>::max();

int departures_in(const Plan& plan, int before_wave) {
  int count = 0;
  for (int wave = 0; wave < std::min<int>(before_wave, std::ssize(plan.waves)); ++wave)
    count += std::ranges::count_if(plan.waves[wave], [](const Move& move) { return !move.from.empty(); });
  return count;
}

int moves_allowed(const Plan& plan, const RepairMargin& margin) {
  const int planned = departures_in(plan, every_wave);
  // 10% of 30 is a little over 3 in binary.
  return planned + std::max(margin.moves, static_cast<int>(std::ceil(margin.share * planned - 1e-9)));
}

/// The nodes, and the bounds of the approval.
Emptying request_for(const Plan& approved) {
  std::set<std::string> sources;
  std::set<std::string> targets(approved.kept.begin(), approved.kept.end());
  for (const Wave& wave : approved.waves) {
    for (const Move& move : wave) {
      if (!move.from.empty()) sources.insert(move.from);
      targets.insert(move.to);
    }
  }
  for (const std::string& node : approved.release) {
    sources.erase(node);
    targets.erase(node);
  }
  return {.nodes = approved.release,
          .sources = std::vector(sources.begin(), sources.end()),
          .targets = std::vector(targets.begin(), targets.end())};
}

/// One for each pod, from where it starts to where it ends. A later plan's takes the place of an earlier
/// one's.
std::vector<Move> whole_moves(std::initializer_list<const Plan*> plans) {
  std::map<std::string, Move> latest;
  for (const Plan* plan : plans) {
    std::map<std::string, Move> own;
    for (const Wave& wave : plan->waves) {
      for (const Move& move : wave) own.try_emplace(move.pod, move).first->second.to = move.to;
    }
    own.merge(latest);
    latest = std::move(own);
  }
  std::vector<Move> moves;
  for (auto& [pod, move] : latest) {
    if (!move.from.empty()) moves.push_back(std::move(move));
  }
  return moves;
}

/// No pod is moved for a node that has to stay all the same.
Emptied plan_releases(const Snapshot& snapshot, const Settings& settings, Emptying request) {
  Emptied result = plan_emptying(snapshot, settings, request);
  if (result.emptied.size() == result.plan.release.size()) return result;
  request.nodes = result.plan.release;
  Emptied fewer = plan_emptying(snapshot, settings, request);
  fewer.left.insert(fewer.left.end(), result.left.begin(), result.left.end());
  return fewer;
}

/// A workload that the new plan would take down without approval stays where it is.
Emptied plan_within_approval(const Plan& approved, const Snapshot& snapshot, const Settings& settings,
                             const Emptying& request) {
  Emptied result = plan_releases(snapshot, settings, request);
  std::set<std::string> spared;
  std::optional<Snapshot> held;
  for (auto down = unapproved(approved, result.plan.notes.outages); !down.empty();
       down = unapproved(approved, result.plan.notes.outages)) {
    spared.insert(down.begin(), down.end());
    if (!held) held = snapshot;
    for (Pod& pod : held->pods) pod.opted_out |= spared.contains(family_of(pod));
    result = plan_releases(*held, settings, request);
  }
  for (Blocker& blocker : result.left) {
    const auto pod = snapshot.find_pod(blocker.pod);
    if (pod && spared.contains(family_of(snapshot.pods[*pod])))
      blocker = {blocker.node, blocker.pod, "outage",
                 "moving it would take its workload down, which was not approved"};
  }
  return result;
}

std::ptrdiff_t arrivals_on(const std::string& node, const Plan& plan) {
  std::ptrdiff_t count = 0;
  for (const Wave& wave : plan.waves) count += std::ranges::count(wave, node, &Move::to);
  return count;
}

/// Plans as if the nodes that are yet to come were there. Then it forgoes the least used one, for as long as
/// it releases as many nodes without. A spare is forgone only when no node is released.
Emptied plan_with_fewest_purchases(const Plan& approved, const Snapshot& snapshot, const Settings& settings,
                                   const Emptying& request, PlanProgress& progress) {
  const auto plan_with = [&](const std::vector<Provision>& nodes) {
    return plan_within_approval(approved, with_nodes_added(snapshot, nodes), settings, request);
  };
  Emptied best = plan_with(progress.plan().provision);
  for (;;) {
    std::vector<Provision> optional = progress.plan().provision;
    std::erase_if(optional, [&](const Provision& each) {
      return progress.is_spare(each.node) && !best.plan.release.empty();
    });
    if (optional.empty()) return best;
    const Provision least =
        *std::ranges::min_element(optional.rbegin(), optional.rend(), {},
                                  [&](const Provision& each) { return arrivals_on(each.node, best.plan); });
    std::vector<Provision> fewer = progress.plan().provision;
    std::erase(fewer, least);
    Emptied trial = plan_with(fewer);
    if (trial.plan.release.size() < best.plan.release.size()) return best;
    best = std::move(trial);
    progress.forgo_node(least.node);
  }
}

}  // namespace

std::string Repair::obstacle(const Plan& plan) {
  if (!plan.creates.empty()) return "the plan creates work";
  return plan.release.empty() ? "the plan releases no node" : "";
}

Repair::Repair(Plan approved, const ApplyOptions& options)
    : approved_(std::move(approved)),
      options_(options),
      most_moves_(moves_allowed(approved_, options.repair_margin.value_or(RepairMargin{}))) {
  for (const Provision& provision : approved_.provision) approved_.kept.push_back(provision.node);
}

int Repair::moves_made(const PlanProgress& progress, int before_wave) const {
  return moves_before_resuming_ + std::ranges::count_if(progress.moves(), [&](const MoveState& move) {
           return move.report.evicted && move.report.wave > resumed_wave_ && move.report.wave <= before_wave;
         });
}

std::string Repair::note(const PlanProgress& progress, int wave) const {
  json note = {{"most", most_moves_}, {"made", moves_made(progress, wave)}, {"round", progress.round()}};
  note["wave"] = json::array();
  for (const MoveState& move : progress.moves()) {
    if (progress.round().empty() || move.report.wave != wave + 1) continue;
    const Move& planned = move.planned();
    const std::string& uid = move.stage == MoveState::Stage::due ? progress.uid_of(move) : planned.uid;
    note["wave"].push_back(
        json::array({planned.pod, planned.from, planned.to, uid, planned.workload, planned.start_first}));
  }
  return note.dump();
}

void Repair::resume(const Bookmark& bookmark, PlanProgress& progress) {
  resumed_wave_ = bookmark.wave;
  moves_before_resuming_ = departures_in(approved_, bookmark.wave);
  if (bookmark.repair.empty()) return;
  try {
    const json note = json::parse(bookmark.repair);
    if (!options_.repair_margin) most_moves_ = note.at("most");
    moves_before_resuming_ = note.at("made");
    Plan rest{.waves = std::vector<Wave>(1), .release = approved_.release};
    for (const json& move : note.at("wave"))
      rest.waves[0].push_back({move.at(0), move.at(1), move.at(2), move.at(3), move.at(4), move.at(5)});
    if (const std::string round = note.at("round"); !round.empty())
      progress.replace_rest(bookmark.wave, rest, round);
  } catch (const json::exception&) {
    throw InputError({.object = fmt::format("Lease {}", lease_name), .field = repair_key},
                     "is damaged; clear up with --abort, and apply the plan again with --repair");
  }
}

void Repair::give_up_on(const Setback::Reasons& reasons) { given_up_.insert(reasons.begin(), reasons.end()); }

void Repair::give_up_on(const std::vector<Blocker>& nodes) {
  nodes_given_up_.insert(nodes_given_up_.end(), nodes.begin(), nodes.end());
}

void Repair::prepare(Snapshot& snapshot, const std::vector<std::string>& our_cordons) {
  cordoned_ = our_cordons;
  for (const std::string& name : cordoned_) take_cordon_off(snapshot, name);
  if (given_up_.empty()) return;
  for (Pod& pod : snapshot.pods) pod.opted_out |= given_up_.contains(family_of(pod));
}

std::optional<std::string> Repair::fault_in(const Plan& rest, const PlanProgress& progress) const {
  for (const Wave& wave : rest.waves) {
    for (const Move& move : wave) {
      if (std::ranges::count(cordoned_, move.to) > 0) return fmt::format("the node {} is cordoned", move.to);
    }
  }
  if (moves_made(progress, every_wave) + departures_in(rest, every_wave) > most_moves_)
    return fmt::format("it would make more than {} moves in all", most_moves_);
  return std::nullopt;
}

Plan Repair::plan_again(const Snapshot& snapshot, Settings settings, PlanProgress& progress, int wave) {
  Emptying request = request_for(approved_);
  request.preferred = whole_moves({&approved_, &progress.plan()});
  request.most_moves = std::max(0, most_moves_ - moves_made(progress, every_wave));
  settings.allow.cleanup = false;
  if (settings.waves.moves == 0 || settings.waves.moves > most_moves_a_repaired_wave)
    settings.waves.moves = most_moves_a_repaired_wave;
  for (const Blocker& blocker : nodes_given_up_) std::erase(request.nodes, blocker.node);
  Emptied result = progress.plan().provision.empty()
                       ? plan_within_approval(approved_, snapshot, settings, request)
                       : plan_with_fewest_purchases(approved_, snapshot, settings, request, progress);

  left_ = std::move(result.left);
  for (Blocker& blocker : left_) {
    const auto pod = snapshot.find_pod(blocker.pod);
    if (!pod) continue;
    // A Job's one pod has both holds, and that it will end says more.
    if (blocker.reason == name_of(Hold::sole_replica) && snapshot.pods[*pod].controller == Controller::job &&
        !is_allowed(Hold::job, settings, snapshot, snapshot.pods[*pod]))
      blocker = {blocker.node, blocker.pod, std::string(name_of(Hold::job))};
    if (const auto setback = given_up_.find(family_of(snapshot.pods[*pod])); setback != given_up_.end())
      blocker = {blocker.node, blocker.pod, failed_move_reason, setback->second};
  }
  awaited_ = nodes_worth_waiting_for(snapshot, left_);
  left_.insert(left_.end(), nodes_given_up_.begin(), nodes_given_up_.end());
  progress.replace_rest(wave, result.plan, random_token(8));
  return std::move(result.plan);
}

}  // namespace stowage
