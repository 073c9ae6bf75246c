#include "service/engine/inputs.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "cluster/input_error.hpp"
#include "formats/input/byte_stream.hpp"
#include "formats/jobs/job_reader.hpp"
#include "formats/kubernetes/assemble.hpp"
#include "formats/kubernetes/dump_reader.hpp"
#include "formats/plan/plan_file.hpp"
#include "scheduler/fleet/cluster_name.hpp"
#include "scheduler/guidance.hpp"
#include "scheduler/rebalance.hpp"
#include "scheduler/recover.hpp"
#include "service/engine/accounts.hpp"
#include "service/refusal.hpp"
#include "statistics/forecast/forecast.hpp"

namespace stowage::service {
namespace {

constexpr const char* snapshot_name = "the snapshot";

/// A pass of its own, so that nothing is parsed of what will be refused.
void check_unpacked_size(std::string_view bytes, std::size_t max_bytes) {
  Source source(open_memory(bytes), snapshot_name);
  std::size_t total = 0;
  for (std::size_t size = 0; (size = source.next().size()) > 0;) {
    total += size;
    if (total > max_bytes)
      throw Refusal(Refusal::too_large,
                    fmt::format("the snapshot unpacks to more than the limit of {} bytes", max_bytes));
  }
}

void add_plan(std::vector<PlanRecord>& plans, const std::string& cluster, const char* kind, Plan plan,
              PlanAccount account) {
  std::vector<std::string> steps = plan.cleanup;
  for (const Wave& wave : plan.waves) {
    for (const Move& move : wave) steps.push_back(fmt::format("{} {} {}", move.pod, move.from, move.to));
  }
  if (steps.empty()) return;
  std::ranges::sort(steps);
  const auto moves = static_cast<int>(steps.size() - plan.cleanup.size());
  plans.push_back({.cluster = cluster,
                   .kind = kind,
                   .moves = moves,
                   .steps = fmt::to_string(fmt::join(steps, "\n")),
                   .plan = plan_json(std::move(plan)),
                   .account = std::move(account)});
}

}  // namespace

Job read_submitted(std::string_view body) {
  const Location where{"the job"};
  std::vector<std::string> warnings;
  std::vector<Job> jobs = parse_jobs(body, where.file, warnings);
  if (jobs.size() > 1)
    throw InputError(where, fmt::format("holds {} jobs; submit one at a time", jobs.size()));
  Job& job = jobs.front();
  if (job.manifest.empty()) throw InputError(where, R"(has no "image", so there is nothing to run)");
  if (job.replicas == 0) throw InputError(where, "has no replicas, so there is nothing to run");
  if (job.kind != Job::Kind::listed && job.reach.divisible)
    throw InputError(where, "is a manifest, and the service divides only listed jobs");
  return std::move(job);
}

void check_cluster_name(std::string_view name) {
  if (!is_cluster_name(name))
    throw InputError({.field = "cluster"}, name,
                     "is not a name of up to 63 letters, digits, hyphens, periods and underscores");
}

ClusterInput with_guide(ClusterInput input, std::optional<Plan> guide, const ServicePolicy& policy) {
  // What an operator allowed for one plan is no licence for the next.
  Settings inherited = guide ? guide->settings.value_or(Settings{}) : Settings{};
  inherited.allow = {};
  inherited.lift.clear();
  auto config = policy.configs.find(input.name);
  if (config == policy.configs.end()) config = policy.configs.find("");
  Settings& settings = input.settings = config == policy.configs.end() ? inherited : config->second;
  if (settings.queues.empty()) settings.queues = inherited.queues;
  if (settings.partitions == PartitionSettings{}) settings.partitions = inherited.partitions;
  if (settings.own_queue_label.empty()) settings.own_queue_label = inherited.own_queue_label;
  settings.forecast.from_usage |= !input.snapshot.forecast.empty();
  input.guide = std::move(guide);
  return input;
}

ClusterReport read_report(const std::string& cluster, std::string_view bytes, std::size_t max_bytes,
                          Labels labels, const std::optional<Plan>& guide, const ServicePolicy& policy) {
  check_cluster_name(cluster);
  check_unpacked_size(bytes, max_bytes);
  Source source(open_memory(bytes), snapshot_name);
  Inventory inventory;
  if (!read_dump(source, inventory) || inventory.nodes.empty())
    throw InputError({snapshot_name}, "holds no nodes");
  std::vector<std::string> warnings;
  const Usage usage = std::exchange(inventory.usage, {}).finish(warnings);
  ClusterInput input = with_guide({.name = cluster,
                                   .snapshot = assemble_snapshot(std::move(inventory), warnings),
                                   .labels = std::move(labels)},
                                  guide, policy);
  if (!usage.empty()) {
    input.settings.forecast.from_usage = true;
    const ForecastReport forecast = forecast_usage(input.snapshot, usage, input.settings);
    warnings.insert(warnings.end(), forecast.warnings.begin(), forecast.warnings.end());
  }
  auto kept = std::make_shared<const ClusterInput>(input);
  std::vector<std::string> causes = causes_of_grade(input.snapshot, input.settings);
  return {std::move(kept), PreparedCluster(std::move(input)), std::move(warnings), std::move(causes)};
}

std::vector<PlanRecord> upkeep_plans(const ClusterInput& input) {
  // The cluster's standing already warns of a chosen plan that shares no node with it.
  const bool guided = input.guide && !shares_no_node(input.snapshot, *input.guide);
  const SchedulerControl control{guided ? &*input.guide : nullptr};
  std::vector<PlanRecord> plans;
  const Recovered recovered = recover(input.snapshot, input.settings, {}, control);
  add_plan(plans, input.name, "recovery", recovered.plan,
           account_of(recovered, input.snapshot, input.settings));
  const Rebalanced rebalanced = rebalance(input.snapshot, input.settings, {}, control);
  add_plan(plans, input.name, "rebalancing", rebalanced.plan, account_of(rebalanced));
  return plans;
}

}  // namespace stowage::service
