#include "scheduler/fleet/member.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "cluster/traits.hpp"
#include "models/rules/rule_type.hpp"
#include "planner/survey.hpp"
#include "planner/verify.hpp"
#include "scheduler/turn.hpp"

namespace stowage {
namespace {

constexpr std::int64_t unbounded = std::int64_t{1} << 40;

/// Adds the labels that all nodes share, and names the region and the cluster in one way.
ClusterInput with_labels(ClusterInput input) {
  Labels common = input.snapshot.nodes.empty() ? Labels{} : input.snapshot.nodes.front().labels;
  for (const Node& node : input.snapshot.nodes) {
    std::erase_if(common, [&](const auto& label) {
      const auto own = node.labels.find(label.first);
      return own == node.labels.end() || own->second != label.second;
    });
  }
  input.labels.merge(common);
  if (const auto region = input.labels.find("topology.kubernetes.io/region"); region != input.labels.end())
    input.labels.try_emplace("region", region->second);
  input.labels["cluster"] = input.name;
  input.settings = within_limits_of(input.guide ? &*input.guide : nullptr, std::move(input.settings));
  return input;
}

std::int64_t times_into(double room, Amount each) {
  return static_cast<std::int64_t>(
      std::clamp(room / static_cast<double>(each) + 1e-9, 0.0, static_cast<double>(unbounded)));
}

}  // namespace

Member::Member(ClusterInput input)
    : input_(with_labels(std::move(input))),
      model_(input_.snapshot, input_.settings),
      gate_(input_.snapshot, input_.settings),
      ledger_(model_.start()) {
  const Problem& problem = model_.problem();
  warnings_ = warnings_about(problem);
  Guidance guidance;
  try {
    guidance = guidance_of(problem, input_.snapshot, input_.guide ? &*input_.guide : nullptr, warnings_);
  } catch (const InputError& stale) {
    warnings_.emplace_back(stale.what());
    input_.guide.reset();
    guidance = guidance_of(problem, input_.snapshot, nullptr, warnings_);
  }
  room_.emplace(Simulator(model_, guidance, false));
  for (const PodClass& kind : problem.classes()) note_selectors(kind.constraints);
  for (const Pod& pod : input_.snapshot.pods) {
    const auto group = pod.labels.find(group_label);
    if (group != pod.labels.end() && !pod.terminating()) ++groups_[group->second];
  }
  weigh_load();
  make_room_for_pending_pods();
}

/// They were there first, and the cluster's own scheduler is about to place those that fit.
void Member::make_room_for_pending_pods() {
  const Problem& problem = model_.problem();
  std::map<ClassId, int> waiting;
  for (const PodId pod : problem.movable()) {
    if (problem.pod(pod).home == no_node) ++waiting[problem.pod(pod).kind];
  }
  for (const auto& [id, pods] : waiting) {
    const PodClass& kind = problem.kind(id);
    if (kind.tenant.open.empty()) continue;
    for (const NodeId node : room_->assign(*kind.example, kind.tenant.open.front(), pods, false))
      take_room(*kind.example, kind.tenant, node);
  }
}

void Member::take_room(const Pod& pod, const Tenant& tenant, NodeId node) {
  room_->book(pod, node);
  ledger_.count(tenant, pod.requests, model_.problem().tenancy().partitions().of(node));
  for (auto& [resource, load] : loads_) load.peak += static_cast<double>(amount_of(pod.requests, resource));
}

bool Member::knows(const Pod& pod) const {
  const auto names_it = [&](const Colocation& limit) {
    return limit.workload == pod.workload || limit.other == pod.workload;
  };
  return gate_.replicas_of(pod) > 0 || booked_of_.contains(pod.workload) ||
         input_.snapshot.forecast.workloads.contains(pod.workload) ||
         std::ranges::any_of(input_.snapshot.colocations, names_it);
}

bool Member::knows(const Job& job) const {
  std::vector<std::string> unheard;
  return knows(gate_.consider(job, unheard).creation.pod);
}

void Member::note_selectors(const Constraints& constraints) {
  for (const RuleType& type : rule_types()) {
    if (type.watches != nullptr) type.watches(constraints, watchful_);
  }
}

void Member::weigh_load() {
  const Problem& problem = model_.problem();
  const auto& columns = problem.sizes().columns();
  for (const char* resource : {"cpu", "memory"}) {
    const auto column =
        static_cast<int>(std::ranges::find(columns, resource, &Sizes::Column::name) - columns.begin());
    std::vector<double> curve(problem.sizes().periods());
    Load load;
    for (NodeId node = 0; node < problem.node_count(); ++node) {
      if (problem.node(node).grade == Grade::fatal) continue;
      load.supply += static_cast<double>(amount_of(input_.snapshot.nodes[node].allocatable, resource));
      for (int period = 0; column < std::ssize(columns) && period < std::ssize(curve); ++period)
        curve[period] += model_.start().load_at(node, column, period);
    }
    load.peak = std::ranges::max(curve);
    if (load.supply > 0) loads_[resource] = load;
  }
}

ClusterStanding Member::standing() const {
  const Problem& problem = model_.problem();
  const auto region = labels().find("region");
  ClusterStanding standing{.name = name(),
                           .grade = grade(),
                           .unavailable = unavailable,
                           .region = region == labels().end() ? "" : region->second,
                           .nodes = problem.node_count(),
                           .health = 0,
                           .load = load_with({}, 0),
                           .room = loads_.empty() ? 0.0 : 1.0,
                           .warnings = warnings_};
  for (NodeId node = 0; node < problem.node_count(); ++node)
    standing.health += problem.node(node).health / problem.node_count();
  for (const std::string& resource : ledger_.resources()) {
    standing.free[resource] =
        static_cast<Amount>(std::min(room_->free(resource), static_cast<double>(Sizes::unlimited)));
    if (loads_.contains(resource))
      standing.room = std::min(standing.room, room_->free(resource) / std::max(room_->supply(resource), 1.0));
  }
  return standing;
}

Member::Offer Member::offer_on(Room& room, const QueueLedger& ledger, const Job& job) const {
  std::vector<std::string> unheard;
  Offer offer{gate_.consider(job, unheard)};
  const Pod& pod = offer.admission.creation.pod;
  const auto booked = booked_of_.find(pod.workload);
  offer.existing = gate_.replicas_of(pod) + (booked == booked_of_.end() ? 0 : booked->second);
  if (!offer.admission.result.refusal.empty()) return offer;
  offer.tenant = model_.problem().tenancy().tenant_of(pod);
  for (const int partition : offer.tenant.open) {
    const Room::Count count = room.count(pod, partition);
    const std::int64_t fits = job.one_per_node ? count.nodes_with_room : count.replicas;
    const std::int64_t most = std::min(fits, ledger.headroom(offer.tenant, pod.requests, partition));
    if (count.nodes == 0 || (offer.room.nodes > 0 && most <= offer.most)) continue;
    offer.room = count;
    offer.most = most;
    offer.held_by_queue = most < fits;
  }
  return offer;
}

std::vector<Member::Offer> Member::offers_after(std::span<const Plan* const> ending,
                                                std::span<const Job* const> jobs) const {
  const Tenancy& tenancy = model_.problem().tenancy();
  Room room = room_.value();
  QueueLedger ledger = ledger_;
  for (const Plan* plan : ending) {
    // An allotment's plan creates one job, in one wave.
    const Pod& pod = plan->creates.at(0).pod;
    const Tenant tenant = tenancy.tenant_of(pod);
    Resources refund = pod.requests;
    for (auto& [resource, amount] : refund) amount = -amount;
    for (const Move& move : plan->waves.at(0)) {
      const auto node = input_.snapshot.find_node(move.to);
      if (!node) continue;
      room.give_back(pod, *node);
      ledger.count(tenant, refund, tenancy.partitions().of(*node));
    }
  }
  std::vector<Offer> offers;
  offers.reserve(jobs.size());
  for (const Job* job : jobs) offers.push_back(offer_on(room, ledger, *job));
  return offers;
}

/// Whether more than the fixed rules, capacity and a queue's maximum could bear on the job.
bool Member::needs_all_rules(const Job& job, const Offer& offer) const {
  const Pod& pod = offer.admission.creation.pod;
  const NewPod arrival{model_.problem(), pod, offer.tenant, input_.guide.has_value()};
  // The table of room knows neither a workload's other replicas and forecast, nor volumes.
  return knows(pod) || !pod.claims.empty() || !job.claim_templates.empty() ||
         std::ranges::any_of(rule_types(), [&](const RuleType& type) { return type.bears_on(arrival); }) ||
         std::ranges::any_of(watchful_,
                             [&](const Selector& selector) { return selector.matches(pod.labels); });
}

Member::Fit Member::fit_under_all_rules(const Job& job, const Offer& offer, int replicas) const {
  Job part = job;
  part.replicas = replicas + (job.kind == Job::Kind::listed ? 0 : offer.existing);
  const std::optional<Snapshot> grown =
      booked_.creates.empty() ? std::nullopt : std::optional(after(input_.snapshot, booked_));
  Placed placed = place(grown ? *grown : input_.snapshot, input_.settings, {&part, 1},
                        {input_.guide ? &*input_.guide : nullptr});
  const JobResult& result = placed.jobs.front();
  Fit fit{.obstacle = result.obstacles.empty() ? result.refusal : describe(result.obstacles)};
  if (result.placed == 0) return fit;
  fit.creation = std::move(placed.plan.creates.front());
  fit.moves = std::move(placed.plan.waves.front());
  return fit;
}

Member::Fit Member::fit(const Job& job, const Offer& offer, int replicas) {
  if (needs_all_rules(job, offer)) return fit_under_all_rules(job, offer, replicas);
  Job part = job;
  part.replicas = replicas;
  Admission admission = offer.admission;
  gate_.name_replicas(part, admission);
  Fit fit{std::move(admission.creation), {}, admission.result.refusal};
  const std::vector<NodeId> nodes =
      room_->assign(fit.creation.pod, offer.tenant.open.front(), static_cast<int>(fit.creation.names.size()),
                    job.one_per_node);
  fit.creation.names.resize(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    fit.moves.push_back(
        {fit.creation.names[i], "", input_.snapshot.nodes[nodes[i]].name, "", fit.creation.pod.workload});
  return fit;
}

void Member::book(const Creation& creation, const Wave& moves) {
  const Pod& pod = creation.pod;
  const Tenant tenant = model_.problem().tenancy().tenant_of(pod);
  Creation booked{.job = creation.job, .pod = pod, .claim_templates = creation.claim_templates};
  for (const Move& move : moves) {
    const auto node = input_.snapshot.find_node(move.to);
    if (!node || !gate_.take_name(move.pod)) continue;
    booked.names.push_back(move.pod);
    booked_.waves.front().push_back(move);
    take_room(pod, tenant, *node);
  }
  const auto count = static_cast<int>(booked.names.size());

  if (const auto group = pod.labels.find(group_label); group != pod.labels.end())
    groups_[group->second] += count;
  if (!pod.workload.empty()) booked_of_[pod.workload] += count;
  note_selectors(pod.constraints);
  booked_.creates.push_back(std::move(booked));
}

void Member::book_again(const Plan& plan) {
  for (const Creation& creation : plan.creates) {
    const std::set<std::string_view> names(creation.names.begin(), creation.names.end());
    std::multiset<std::string> landed = gate_.nodes_of(creation.pod);
    Wave moves;
    for (const Wave& wave : plan.waves)
      std::ranges::copy_if(wave, std::back_inserter(moves),
                           [&](const Move& move) { return names.contains(move.pod); });
    std::erase_if(moves, [&](const Move& move) { return !landed.extract(move.to).empty(); });
    // The others may have landed elsewhere, unless they are older replicas of a workload that is being scaled
    // up.
    if (creation.pod.controller == Controller::job)
      moves.resize(moves.size() - std::min(moves.size(), landed.size()));
    book(creation, moves);
  }
}

double Member::load_with(const Pod& pod, std::int64_t replicas) const {
  double busiest = 0;
  for (const auto& [resource, load] : loads_) {
    const double more =
        static_cast<double>(replicas) * static_cast<double>(amount_of(pod.requests, resource));
    busiest = std::max(busiest, (load.peak + more) / load.supply);
  }
  return busiest;
}

std::int64_t Member::within_buffer(const Pod& pod, double buffer) const {
  std::int64_t most = unbounded;
  for (const auto& [resource, amount] : pod.requests) {
    if (buffer > 0)
      most = std::min(most, times_into(room_->free(resource) - buffer * room_->supply(resource), amount));
  }
  return most;
}

std::int64_t Member::within_load(const Pod& pod, double max_load) const {
  std::int64_t most = unbounded;
  for (const auto& [resource, load] : loads_) {
    const double left = max_load * load.supply - load.peak;
    const Amount asked = amount_of(pod.requests, resource);
    if (left < -1e-9 * load.supply) return 0;
    if (asked > 0) most = std::min(most, times_into(left, asked));
  }
  return most;
}

std::string Member::remark_on_size(const Pod& pod) const {
  for (const auto& [resource, amount] : pod.requests) {
    const double share = request_share(input_.snapshot, input_.settings.limits, kind_of(resource));
    const auto asked = static_cast<double>(amount);
    double most = 0;
    for (auto node = input_.snapshot.nodes.begin(); node != input_.snapshot.nodes.end() && most < asked;
         ++node)
      most = std::max(most, share * static_cast<double>(amount_of(node->allocatable, resource)));
    if (most < asked) {
      return fmt::format(", as no node has {} of {}: the most is {}", describe_amount(resource, asked),
                         resource, describe_amount(resource, most));
    }
  }
  return "";
}

int Member::replicas_of_group(const std::string& group) const {
  const auto found = groups_.find(group);
  return found == groups_.end() ? 0 : found->second;
}

}  // namespace stowage
