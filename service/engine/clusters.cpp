#include "service/engine/clusters.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/plan/plan_file.hpp"
#include "service/engine/accounts.hpp"
#include "service/refusal.hpp"

namespace stowage::service {

Clusters::Clusters(Store& store, const ServicePolicy& policy, Time now)
    : store_(store), policy_(policy), started_(now), fleet_(policy.dispatch) {
  reload();
  Time latest{};
  for (const auto& [name, known] : known_) latest = std::max(latest, known.reported.value_or(latest));
  for (const auto& [name, known] : known_) {
    if (known.reported && latest - *known.reported < policy.stale_after) awaited_.push_back(name);
  }
}

void Clusters::reload() {
  std::map<std::string, Known> stored;
  for (const ClusterRecord& record : store_.clusters()) {
    Known& known = stored[record.name] = {.reported = record.reported, .outdated = true};
    if (!record.guide.empty()) known.guide = parse_plan(record.guide, "the chosen plan of " + record.name);
    for (const WorkRecord& work : store_.unfinished_work(record.name)) {
      if (work.proposal == 0 && !work.cancelled) known.held[work.id] = parse_plan(work.plan, "stored work");
    }
  }
  for (const auto& [name, before] : known_) {
    if (const auto found = stored.find(name); found != stored.end() && found->second.reported) {
      found->second.input = before.input;
      found->second.warnings = before.warnings;
      found->second.causes = before.causes;
      found->second.ended = before.ended;
      found->second.has_provider = before.has_provider;
    } else {
      fleet_.remove(name);
    }
  }
  known_ = std::move(stored);
}

void Clusters::install(Known& known, PreparedCluster prepared) {
  for (const auto& [work, plan] : known.held) prepared.book(plan);
  fleet_.put(std::move(prepared));
  known.outdated = false;
}

void Clusters::prepare_again(Known& known, const std::optional<Plan>& guide) {
  auto input = std::make_shared<const ClusterInput>(with_guide(*known.input, guide, policy_));
  install(known, PreparedCluster(*input));
  known.causes = causes_of_grade(input->snapshot, input->settings);
  known.input = std::move(input);
}

void Clusters::report(ClusterReport report, Time now) {
  store_.set_reported(report.input->name, now);
  std::erase(awaited_, report.input->name);
  Known& known = known_[report.input->name];
  known.input = std::move(report.input);
  known.reported = now;
  known.warnings = std::move(report.warnings);
  known.causes = std::move(report.causes);
  known.ended.clear();
  known.has_provider = report.has_provider;
  install(known, std::move(report.prepared));
  known.outdated = known.guide != known.input->guide;
}

void Clusters::set_guide(const std::string& cluster, const std::optional<Plan>& guide) {
  check_cluster_name(cluster);
  if (!guide && !guide_of(cluster))
    throw Refusal(Refusal::not_found, fmt::format("{} has no chosen plan", cluster));
  if (guide && guide->settings && !guide->settings->what_if.empty())
    throw InputError("the plan is a what-if; once its sizes are live, plan again without them");
  Known& known = known_[cluster];
  if (known.input) prepare_again(known, guide);
  known.guide = guide;
  store_.set_guide(cluster, guide ? plan_json(*guide) : "");
}

std::optional<Plan> Clusters::guide_of(const std::string& cluster) const {
  const auto found = known_.find(cluster);
  return found == known_.end() ? std::nullopt : found->second.guide;
}

std::shared_ptr<const ClusterInput> Clusters::input_of(const std::string& cluster) const {
  const auto found = known_.find(cluster);
  if (found == known_.end() || !found->second.input)
    throw Refusal(Refusal::not_found,
                  fmt::format("no cluster named {:.80} has reported", printable(cluster)));
  return found->second.input;
}

std::vector<std::shared_ptr<const ClusterInput>> Clusters::fresh_inputs(Time now) const {
  std::vector<std::shared_ptr<const ClusterInput>> inputs;
  for (const auto& [name, known] : known_) {
    if (!is_stale(name, now)) inputs.push_back(known.input);
  }
  return inputs;
}

bool Clusters::is_stale(const std::string& cluster, Time now) const {
  const auto found = known_.find(cluster);
  return found == known_.end() || !found->second.input ||
         now - *found->second.reported >= policy_.stale_after;
}

bool Clusters::has_reported_since(const std::string& cluster, Time time) const {
  const auto found = known_.find(cluster);
  return found != known_.end() && found->second.reported > time;
}

bool Clusters::awaits_reports(Time now) const {
  return !awaited_.empty() && now - started_ < policy_.stale_after;
}

void Clusters::mark_stale(Time now) {
  for (const auto& [name, known] : known_) {
    if (known.input && is_stale(name, now))
      fleet_.set_unavailable(
          name, fmt::format("its last report is stale, at {:.0f} s old", (now - *known.reported).count()));
  }
}

Fleet& Clusters::fleet(Time now) {
  for (auto& [name, known] : known_) {
    if (!known.input || !known.outdated) continue;
    try {
      prepare_again(known, known.guide);
    } catch (const InputError& error) {
      fleet_.set_unavailable(name, error.what());
      known.outdated = false;
    }
  }
  mark_stale(now);
  return fleet_;
}

std::vector<ClusterView> Clusters::views(Time now) {
  mark_stale(now);
  std::vector<ClusterStanding> standings = fleet_.standings();
  for (const auto& [name, known] : known_) {
    if (!known.input && (known.reported || known.guide))
      standings.push_back({.name = name, .unavailable = "it has not reported since the service started"});
  }
  std::vector<ClusterView> views;
  for (ClusterStanding& standing : standings) {
    const Known& known = known_.at(standing.name);
    const bool stale = is_stale(standing.name, now);
    standing.warnings.insert(standing.warnings.end(), known.warnings.begin(), known.warnings.end());
    views.push_back({std::move(standing), known.input != nullptr, stale, known.guide.has_value(),
                     known.reported, known.held.size(), known.causes});
  }
  return views;
}

void Clusters::hold(const std::string& cluster, Id work, Plan plan) {
  plan.settings.reset();
  known_.at(cluster).held[work] = std::move(plan);
}

void Clusters::release(const std::string& cluster, Id work, bool has_run) {
  Known& known = known_.at(cluster);
  if (auto held = known.held.extract(work); held && has_run) known.ended.push_back(std::move(held.mapped()));
  // Left booked, its replicas would count as existing when the job is tried again.
  known.outdated |= !has_run;
}

Fleet::Bookings Clusters::bookings() const {
  Fleet::Bookings all;
  for (const auto& [name, known] : known_) {
    for (const auto& [work, plan] : known.held) all[name].push_back(&plan);
    for (const Plan& plan : known.ended) all[name].push_back(&plan);
  }
  return all;
}

}  // namespace stowage::service
