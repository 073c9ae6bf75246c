// Names every member of every public struct of release 0.1, in order. Those of up to 10 members are also
// taken apart by a structured binding, which a further member would break.

#include <stowage/cluster/constraints.hpp>
#include <stowage/cluster/creation.hpp>
#include <stowage/cluster/grade.hpp>
#include <stowage/cluster/hold.hpp>
#include <stowage/cluster/input_error.hpp>
#include <stowage/cluster/job.hpp>
#include <stowage/cluster/node.hpp>
#include <stowage/cluster/objectives.hpp>
#include <stowage/cluster/plan.hpp>
#include <stowage/cluster/pod.hpp>
#include <stowage/cluster/queues.hpp>
#include <stowage/cluster/resources.hpp>
#include <stowage/cluster/run.hpp>
#include <stowage/cluster/selector.hpp>
#include <stowage/cluster/settings.hpp>
#include <stowage/cluster/snapshot.hpp>
#include <stowage/cluster/stuck.hpp>
#include <stowage/cluster/taint.hpp>
#include <stowage/cluster/usage.hpp>
#include <stowage/formats/config/config.hpp>
#include <stowage/formats/health/alerts.hpp>
#include <stowage/formats/health/model_file.hpp>
#include <stowage/formats/health/signals.hpp>
#include <stowage/formats/jobs/job_reader.hpp>
#include <stowage/formats/plan/plan_file.hpp>
#include <stowage/formats/prices/prices.hpp>
#include <stowage/formats/run/run_folder.hpp>
#include <stowage/formats/snapshot_reader.hpp>
#include <stowage/formats/usage/usage_reader.hpp>
#include <stowage/live/apply.hpp>
#include <stowage/live/connection.hpp>
#include <stowage/live/steering_options.hpp>
#include <stowage/live/take_snapshot.hpp>
#include <stowage/models/extensions.hpp>
#include <stowage/models/forecast/calibration.hpp>
#include <stowage/models/forecast/forecast.hpp>
#include <stowage/models/forecast/score.hpp>
#include <stowage/models/ids.hpp>
#include <stowage/models/placement.hpp>
#include <stowage/models/problem.hpp>
#include <stowage/models/rule.hpp>
#include <stowage/models/term.hpp>
#include <stowage/models/tracker.hpp>
#include <stowage/optimizer/choose.hpp>
#include <stowage/optimizer/optimize.hpp>
#include <stowage/planner/inspect.hpp>
#include <stowage/planner/verify.hpp>
#include <stowage/scheduler/explain.hpp>
#include <stowage/scheduler/fleet/batcher.hpp>
#include <stowage/scheduler/fleet/fleet.hpp>
#include <stowage/scheduler/fleet/merge.hpp>
#include <stowage/scheduler/place.hpp>
#include <stowage/scheduler/queue_standings.hpp>
#include <stowage/scheduler/rebalance.hpp>
#include <stowage/scheduler/recover.hpp>
#include <stowage/scheduler/scheduling.hpp>

using namespace stowage;

namespace {

[[maybe_unused]] PodTerm copy_of(const PodTerm& given) {
  const auto& [selector, topology_key, namespaces, namespace_selector] = given;
  return {.selector = selector,
          .topology_key = topology_key,
          .namespaces = namespaces,
          .namespace_selector = namespace_selector};
}

[[maybe_unused]] PreferredPodTerm copy_of(const PreferredPodTerm& given) {
  const auto& [term, weight] = given;
  return {.term = term, .weight = weight};
}

[[maybe_unused]] PreferredNodeTerm copy_of(const PreferredNodeTerm& given) {
  const auto& [term, weight] = given;
  return {.term = term, .weight = weight};
}

[[maybe_unused]] SpreadConstraint copy_of(const SpreadConstraint& given) {
  const auto& [selector, topology_key, max_skew, min_domains, hard, honor_node_affinity, honor_taints] =
      given;
  return {.selector = selector,
          .topology_key = topology_key,
          .max_skew = max_skew,
          .min_domains = min_domains,
          .hard = hard,
          .honor_node_affinity = honor_node_affinity,
          .honor_taints = honor_taints};
}

[[maybe_unused]] HostPort copy_of(const HostPort& given) {
  const auto& [port, protocol, address] = given;
  return {.port = port, .protocol = protocol, .address = address};
}

[[maybe_unused]] Constraints copy_of(const Constraints& given) {
  const auto& [node_selector, node_affinity, tolerations, affinity, anti_affinity, spread, host_ports,
               preferred_nodes, preferred_affinity, preferred_anti_affinity] = given;
  return {.node_selector = node_selector,
          .node_affinity = node_affinity,
          .tolerations = tolerations,
          .affinity = affinity,
          .anti_affinity = anti_affinity,
          .spread = spread,
          .host_ports = host_ports,
          .preferred_nodes = preferred_nodes,
          .preferred_affinity = preferred_affinity,
          .preferred_anti_affinity = preferred_anti_affinity};
}

[[maybe_unused]] Creation copy_of(const Creation& given) {
  const auto& [job, names, pod, claim_templates, manifest] = given;
  return {.job = job, .names = names, .pod = pod, .claim_templates = claim_templates, .manifest = manifest};
}

[[maybe_unused]] NodeHealth copy_of(const NodeHealth& given) {
  const auto& [probability, grade] = given;
  return {.probability = probability, .grade = grade};
}

[[maybe_unused]] Location copy_of(const Location& given) {
  const auto& [file, object, field] = given;
  return {.file = file, .object = object, .field = field};
}

[[maybe_unused]] Job::Reach copy_of(const Job::Reach& given) {
  const auto& [clusters, regions, cluster_selector, divisible, weights, group, spread_by, max_skew] = given;
  return {.clusters = clusters,
          .regions = regions,
          .cluster_selector = cluster_selector,
          .divisible = divisible,
          .weights = weights,
          .group = group,
          .spread_by = spread_by,
          .max_skew = max_skew};
}

[[maybe_unused]] Job::Part copy_of(const Job::Part& given) {
  const auto& [job, image, command, requests] = given;
  return {.job = job, .image = image, .command = command, .requests = requests};
}

[[maybe_unused]] Job copy_of(const Job& given) {
  return {.name = given.name,
          .kind = given.kind,
          .replicas = given.replicas,
          .pod = given.pod,
          .claim_templates = given.claim_templates,
          .queue = given.queue,
          .label = given.label,
          .gang = given.gang,
          .one_per_node = given.one_per_node,
          .reach = given.reach,
          .image = given.image,
          .command = given.command,
          .mergeable = given.mergeable,
          .artifacts = given.artifacts,
          .outputs = given.outputs,
          .parts = given.parts,
          .manifest = given.manifest};
}

[[maybe_unused]] Alert copy_of(const Alert& given) {
  const auto& [name, severity] = given;
  return {.name = name, .severity = severity};
}

[[maybe_unused]] Node copy_of(const Node& given) {
  return {.name = given.name,
          .cluster = given.cluster,
          .zone = given.zone,
          .pool = given.pool,
          .instance_type = given.instance_type,
          .labels = given.labels,
          .taints = given.taints,
          .allocatable = given.allocatable,
          .price = given.price,
          .ready = given.ready,
          .cordoned = given.cordoned,
          .control_plane = given.control_plane,
          .scale_down_disabled = given.scale_down_disabled,
          .do_not_disrupt = given.do_not_disrupt,
          .being_removed = given.being_removed,
          .problems = given.problems,
          .volume_limits = given.volume_limits,
          .signals = given.signals,
          .alerts = given.alerts,
          .addresses = given.addresses};
}

[[maybe_unused]] Objectives copy_of(const Objectives& given) {
  const auto& [values] = given;
  return {.values = values};
}

[[maybe_unused]] Move copy_of(const Move& given) {
  const auto& [pod, from, to, uid, workload] = given;
  return {.pod = pod, .from = from, .to = to, .uid = uid, .workload = workload};
}

[[maybe_unused]] Blocker copy_of(const Blocker& given) {
  const auto& [node, pod, reason, detail] = given;
  return {.node = node, .pod = pod, .reason = reason, .detail = detail};
}

[[maybe_unused]] ReplicaCount copy_of(const ReplicaCount& given) {
  const auto& [workload, node, count] = given;
  return {.workload = workload, .node = node, .count = count};
}

[[maybe_unused]] Plan::Notes copy_of(const Plan::Notes& given) {
  const auto& [left_pending, left_on_fatal_nodes, under_floor, blockers] = given;
  return {.left_pending = left_pending,
          .left_on_fatal_nodes = left_on_fatal_nodes,
          .under_floor = under_floor,
          .blockers = blockers};
}

[[maybe_unused]] Plan copy_of(const Plan& given) {
  const auto& [objectives, cleanup, waves, release, settings, fingerprint, notes, creates, kept, replicas] =
      given;
  return {.objectives = objectives,
          .cleanup = cleanup,
          .waves = waves,
          .release = release,
          .settings = settings,
          .fingerprint = fingerprint,
          .notes = notes,
          .creates = creates,
          .kept = kept,
          .replicas = replicas};
}

[[maybe_unused]] Pod copy_of(const Pod& given) {
  return {.name = given.name,
          .space = given.space,
          .uid = given.uid,
          .node = given.node,
          .workload = given.workload,
          .controller = given.controller,
          .labels = given.labels,
          .requests = given.requests,
          .constraints = given.constraints,
          .claims = given.claims,
          .priority = given.priority,
          .ready = given.ready,
          .restarts = given.restarts,
          .start_up_seconds = given.start_up_seconds,
          .deleted = given.deleted,
          .grace_seconds = given.grace_seconds,
          .finalizers = given.finalizers,
          .node_bound = given.node_bound,
          .opted_out = given.opted_out,
          .opted_out_until = given.opted_out_until,
          .safe_to_evict = given.safe_to_evict,
          .local_storage = given.local_storage,
          .unsupported = given.unsupported};
}

[[maybe_unused]] PartitionSettings copy_of(const PartitionSettings& given) {
  const auto& [node_label, default_value, non_exclusive] = given;
  return {.node_label = node_label, .default_value = default_value, .non_exclusive = non_exclusive};
}

[[maybe_unused]] QueueShare copy_of(const QueueShare& given) {
  const auto& [capacity, maximum, fixed_capacity, fixed_maximum] = given;
  return {.capacity = capacity,
          .maximum = maximum,
          .fixed_capacity = fixed_capacity,
          .fixed_maximum = fixed_maximum};
}

[[maybe_unused]] Queue copy_of(const Queue& given) {
  const auto& [name, labels, default_label, stopped, share, partitions, queues] = given;
  return {.name = name,
          .labels = labels,
          .default_label = default_label,
          .stopped = stopped,
          .share = share,
          .partitions = partitions,
          .queues = queues};
}

[[maybe_unused]] QueueUse copy_of(const QueueUse& given) {
  const auto& [queue, partition, used] = given;
  return {.queue = queue, .partition = partition, .used = used};
}

[[maybe_unused]] PlanSummary copy_of(const PlanSummary& given) {
  const auto& [id, nodes, moves, waves, left_pending, left_on_fatal_nodes, objectives] = given;
  return {.id = id,
          .nodes = nodes,
          .moves = moves,
          .waves = waves,
          .left_pending = left_pending,
          .left_on_fatal_nodes = left_on_fatal_nodes,
          .objectives = objectives};
}

[[maybe_unused]] PlanSteps::Step copy_of(const PlanSteps::Step& given) {
  const auto& [pod, to] = given;
  return {.pod = pod, .to = to};
}

[[maybe_unused]] PlanSteps copy_of(const PlanSteps& given) {
  const auto& [cleanup, waves, release, left_pending, left_on_fatal_nodes, under_floor] = given;
  return {.cleanup = cleanup,
          .waves = waves,
          .release = release,
          .left_pending = left_pending,
          .left_on_fatal_nodes = left_on_fatal_nodes,
          .under_floor = under_floor};
}

[[maybe_unused]] Roster::Entry copy_of(const Roster::Entry& given) {
  const auto& [name, uid, workload, node, terminating] = given;
  return {.name = name, .uid = uid, .workload = workload, .node = node, .terminating = terminating};
}

[[maybe_unused]] Roster copy_of(const Roster& given) {
  const auto& [nodes, pods] = given;
  return {.nodes = nodes, .pods = pods};
}

[[maybe_unused]] SurrogateAccuracy copy_of(const SurrogateAccuracy& given) {
  const auto& [objective, correlation, rmse] = given;
  return {.objective = objective, .correlation = correlation, .rmse = rmse};
}

[[maybe_unused]] Baseline copy_of(const Baseline& given) {
  const auto& [name, result] = given;
  return {.name = name, .result = result};
}

[[maybe_unused]] RunSummary::Progress copy_of(const RunSummary::Progress& given) {
  const auto& [evaluations, hypervolume] = given;
  return {.evaluations = evaluations, .hypervolume = hypervolume};
}

[[maybe_unused]] RunSummary copy_of(const RunSummary& given) {
  return {.settings = given.settings,
          .fingerprint = given.fingerprint,
          .stop = given.stop,
          .evaluations = given.evaluations,
          .relative_prices = given.relative_prices,
          .plans = given.plans,
          .resolution = given.resolution,
          .constant = given.constant,
          .accuracy = given.accuracy,
          .history = given.history,
          .price_bound = given.price_bound,
          .baselines = given.baselines,
          .blockers = given.blockers};
}

[[maybe_unused]] Run copy_of(const Run& given) {
  const auto& [summary, roster, steps] = given;
  return {.summary = summary, .roster = roster, .steps = steps};
}

[[maybe_unused]] Requirement copy_of(const Requirement& given) {
  const auto& [key, op, values] = given;
  return {.key = key, .op = op, .values = values};
}

[[maybe_unused]] Selector copy_of(const Selector& given) {
  const auto& [requirements] = given;
  return {.requirements = requirements};
}

[[maybe_unused]] NodeTerm copy_of(const NodeTerm& given) {
  const auto& [labels, fields] = given;
  return {.labels = labels, .fields = fields};
}

[[maybe_unused]] NodeAffinity copy_of(const NodeAffinity& given) {
  const auto& [terms] = given;
  return {.terms = terms};
}

[[maybe_unused]] PerResource<double> copy_of(const PerResource<double>& given) {
  const auto& [cpu, memory, storage, gpu] = given;
  return {.cpu = cpu, .memory = memory, .storage = storage, .gpu = gpu};
}

[[maybe_unused]] Allowances copy_of(const Allowances& given) {
  const auto& [holds, cleanup] = given;
  return {.holds = holds, .cleanup = cleanup};
}

[[maybe_unused]] Limits copy_of(const Limits& given) {
  const auto& [ceiling, overcommit, floor, reserve, terminating_share, slow_start_seconds,
               stuck_after_seconds] = given;
  return {.ceiling = ceiling,
          .overcommit = overcommit,
          .floor = floor,
          .reserve = reserve,
          .terminating_share = terminating_share,
          .slow_start_seconds = slow_start_seconds,
          .stuck_after_seconds = stuck_after_seconds};
}

[[maybe_unused]] HotSpot copy_of(const HotSpot& given) {
  const auto& [knee, a, b] = given;
  return {.knee = knee, .a = a, .b = b};
}

[[maybe_unused]] LossRates copy_of(const LossRates& given) {
  const auto& [fixed, per_memory_gib, per_storage_gib, per_start_up_second, cross_zone_factor] = given;
  return {.fixed = fixed,
          .per_memory_gib = per_memory_gib,
          .per_storage_gib = per_storage_gib,
          .per_start_up_second = per_start_up_second,
          .cross_zone_factor = cross_zone_factor};
}

[[maybe_unused]] HealthModel::Term copy_of(const HealthModel::Term& given) {
  const auto& [signal, weight, log1p, typical] = given;
  return {.signal = signal, .weight = weight, .log1p = log1p, .typical = typical};
}

[[maybe_unused]] HealthModel copy_of(const HealthModel& given) {
  const auto& [intercept, terms] = given;
  return {.intercept = intercept, .terms = terms};
}

[[maybe_unused]] HealthSettings copy_of(const HealthSettings& given) {
  const auto& [model, warning_below, fatal_below, cluster_fatal_share, severities, ignored_alerts] = given;
  return {.model = model,
          .warning_below = warning_below,
          .fatal_below = fatal_below,
          .cluster_fatal_share = cluster_fatal_share,
          .severities = severities,
          .ignored_alerts = ignored_alerts};
}

[[maybe_unused]] SearchSettings copy_of(const SearchSettings& given) {
  const auto& [seed, evaluations, effort, front_size, focus] = given;
  return {
      .seed = seed, .evaluations = evaluations, .effort = effort, .front_size = front_size, .focus = focus};
}

[[maybe_unused]] ForecastSettings copy_of(const ForecastSettings& given) {
  const auto& [periods, period_seconds, quantile, from_usage] = given;
  return {
      .periods = periods, .period_seconds = period_seconds, .quantile = quantile, .from_usage = from_usage};
}

[[maybe_unused]] Settings copy_of(const Settings& given) {
  return {.allow = given.allow,
          .limits = given.limits,
          .prices = given.prices,
          .occupancy = given.occupancy,
          .utilization = given.utilization,
          .loss = given.loss,
          .health = given.health,
          .resolution = given.resolution,
          .strategies = given.strategies,
          .search = given.search,
          .price_per_node = given.price_per_node,
          .forecast = given.forecast,
          .partitions = given.partitions,
          .queues = given.queues,
          .own_queue_label = given.own_queue_label};
}

[[maybe_unused]] Budget copy_of(const Budget& given) {
  const auto& [name, space, selector, allowed] = given;
  return {.name = name, .space = space, .selector = selector, .allowed = allowed};
}

[[maybe_unused]] Volume copy_of(const Volume& given) {
  const auto& [name, reach, driver, single_node] = given;
  return {.name = name, .reach = reach, .driver = driver, .single_node = single_node};
}

[[maybe_unused]] Colocation copy_of(const Colocation& given) {
  const auto& [workload, other, max_per_node] = given;
  return {.workload = workload, .other = other, .max_per_node = max_per_node};
}

[[maybe_unused]] FailedPod copy_of(const FailedPod& given) {
  const auto& [name, workload, node] = given;
  return {.name = name, .workload = workload, .node = node};
}

[[maybe_unused]] Forecast copy_of(const Forecast& given) {
  const auto& [periods, workloads, pods, nodes] = given;
  return {.periods = periods, .workloads = workloads, .pods = pods, .nodes = nodes};
}

[[maybe_unused]] Snapshot copy_of(const Snapshot& given) {
  return {.source = given.source,
          .time = given.time,
          .nodes = given.nodes,
          .pods = given.pods,
          .budgets = given.budgets,
          .volumes = given.volumes,
          .namespaces = given.namespaces,
          .colocations = given.colocations,
          .forecast = given.forecast,
          .alerts = given.alerts,
          .failed = given.failed,
          .queue_use = given.queue_use};
}

[[maybe_unused]] Stuck copy_of(const Stuck& given) {
  const auto& [cause, danger] = given;
  return {.cause = cause, .danger = danger};
}

[[maybe_unused]] Taint copy_of(const Taint& given) {
  const auto& [key, value, effect] = given;
  return {.key = key, .value = value, .effect = effect};
}

[[maybe_unused]] Toleration copy_of(const Toleration& given) {
  const auto& [key, value, effect] = given;
  return {.key = key, .value = value, .effect = effect};
}

[[maybe_unused]] UsageSample copy_of(const UsageSample& given) {
  const auto& [time, amount] = given;
  return {.time = time, .amount = amount};
}

[[maybe_unused]] Subject copy_of(const Subject& given) {
  const auto& [kind, name, workload] = given;
  return {.kind = kind, .name = name, .workload = workload};
}

[[maybe_unused]] Series copy_of(const Series& given) {
  const auto& [subject, resource, samples, file] = given;
  return {.subject = subject, .resource = resource, .samples = samples, .file = file};
}

[[maybe_unused]] HealthModelFile::Origin copy_of(const HealthModelFile::Origin& given) {
  const auto& [label, rows, failures, l2, held_out_auc, near_chance] = given;
  return {.label = label,
          .rows = rows,
          .failures = failures,
          .l2 = l2,
          .held_out_auc = held_out_auc,
          .near_chance = near_chance};
}

[[maybe_unused]] HealthModelFile copy_of(const HealthModelFile& given) {
  const auto& [model, origin] = given;
  return {.model = model, .origin = origin};
}

[[maybe_unused]] LoadedSnapshot copy_of(const LoadedSnapshot& given) {
  const auto& [snapshot, warnings, partitions, queues, usage] = given;
  return {
      .snapshot = snapshot, .warnings = warnings, .partitions = partitions, .queues = queues, .usage = usage};
}

[[maybe_unused]] UsageFile copy_of(const UsageFile& given) {
  const auto& [path, resource] = given;
  return {.path = path, .resource = resource};
}

[[maybe_unused]] ApplyPreview copy_of(const ApplyPreview& given) {
  const auto& [cluster, steering, plan, resumes] = given;
  return {.cluster = cluster, .steering = steering, .plan = plan, .resumes = resumes};
}

[[maybe_unused]] ApplyOptions copy_of(const ApplyOptions& given) {
  return {.connection = given.connection,
          .steering = given.steering,
          .space = given.space,
          .dry_run = given.dry_run,
          .resume = given.resume,
          .force_cleanup = given.force_cleanup,
          .budget_timeout = given.budget_timeout,
          .pod_timeout = given.pod_timeout,
          .api_timeout = given.api_timeout,
          .stop = given.stop,
          .enrich = given.enrich,
          .approve = given.approve,
          .report_progress = given.report_progress,
          .warn = given.warn};
}

[[maybe_unused]] MoveReport copy_of(const MoveReport& given) {
  const auto& [planned, wave, landed, replacement, evicted] = given;
  return {.planned = planned, .wave = wave, .landed = landed, .replacement = replacement, .evicted = evicted};
}

[[maybe_unused]] ApplyReport copy_of(const ApplyReport& given) {
  const auto& [outcome, reason, differences, moves, cleared, released, cordoned, left_behind] = given;
  return {.outcome = outcome,
          .reason = reason,
          .differences = differences,
          .moves = moves,
          .cleared = cleared,
          .released = released,
          .cordoned = cordoned,
          .left_behind = left_behind};
}

[[maybe_unused]] AbortReport copy_of(const AbortReport& given) {
  const auto& [removed_admission, ungated, uncordoned] = given;
  return {.removed_admission = removed_admission, .ungated = ungated, .uncordoned = uncordoned};
}

[[maybe_unused]] Connection copy_of(const Connection& given) {
  const auto& [kubeconfig, context] = given;
  return {.kubeconfig = kubeconfig, .context = context};
}

[[maybe_unused]] SteeringOptions copy_of(const SteeringOptions& given) {
  const auto& [method, webhook_listen, webhook_url] = given;
  return {.method = method, .webhook_listen = webhook_listen, .webhook_url = webhook_url};
}

[[maybe_unused]] PrometheusSource copy_of(const PrometheusSource& given) {
  const auto& [url, token, token_file, authorities, matchers, history, step] = given;
  return {.url = url,
          .token = token,
          .token_file = token_file,
          .authorities = authorities,
          .matchers = matchers,
          .history = history,
          .step = step};
}

[[maybe_unused]] SnapshotOptions copy_of(const SnapshotOptions& given) {
  const auto& [metrics, prometheus] = given;
  return {.metrics = metrics, .prometheus = prometheus};
}

[[maybe_unused]] SnapshotSummary copy_of(const SnapshotSummary& given) {
  const auto& [context, nodes, pods, pods_with_history, pods_with_sample, warnings] = given;
  return {.context = context,
          .nodes = nodes,
          .pods = pods,
          .pods_with_history = pods_with_history,
          .pods_with_sample = pods_with_sample,
          .warnings = warnings};
}

[[maybe_unused]] Extensions copy_of(const Extensions& given) {
  const auto& [rules, costs] = given;
  return {.rules = rules, .costs = costs};
}

[[maybe_unused]] Calibration copy_of(const Calibration& given) {
  const auto& [coincidence, node_periods, coverage, plain_coverage] = given;
  return {.coincidence = coincidence,
          .node_periods = node_periods,
          .coverage = coverage,
          .plain_coverage = plain_coverage};
}

[[maybe_unused]] SeriesReport copy_of(const SeriesReport& given) {
  const auto& [name, method, pods, score, flat_score] = given;
  return {.name = name, .method = method, .pods = pods, .score = score, .flat_score = flat_score};
}

[[maybe_unused]] ResourceReport copy_of(const ResourceReport& given) {
  return {.resource = given.resource,
          .measured = given.measured,
          .cautious = given.cautious,
          .given = given.given,
          .on_requests = given.on_requests,
          .nodes = given.nodes,
          .series = given.series,
          .score = given.score,
          .flat_score = given.flat_score,
          .calibration = given.calibration,
          .load_share = given.load_share};
}

[[maybe_unused]] ForecastReport copy_of(const ForecastReport& given) {
  const auto& [start, resources, warnings] = given;
  return {.start = start, .resources = resources, .warnings = warnings};
}

[[maybe_unused]] Score copy_of(const Score& given) {
  const auto& [periods, covered, total_loss] = given;
  return {.periods = periods, .covered = covered, .total_loss = total_loss};
}

[[maybe_unused]] PodFacts copy_of(const PodFacts& given) {
  const auto& [kind, home, ghost, movable, needs_node, stuck, clearable, loss] = given;
  return {.kind = kind,
          .home = home,
          .ghost = ghost,
          .movable = movable,
          .needs_node = needs_node,
          .stuck = stuck,
          .clearable = clearable,
          .loss = loss};
}

[[maybe_unused]] NodeFacts copy_of(const NodeFacts& given) {
  const auto& [price, health, grade, zone, pool, takes_pods, pinned, standby] = given;
  return {.price = price,
          .health = health,
          .grade = grade,
          .zone = zone,
          .pool = pool,
          .takes_pods = takes_pods,
          .pinned = pinned,
          .standby = standby};
}

[[maybe_unused]] Exchange copy_of(const Exchange& given) {
  const auto& [pod, from, to, other] = given;
  return {.pod = pod, .from = from, .to = to, .other = other};
}

[[maybe_unused]] RunProgress copy_of(const RunProgress& given) {
  const auto& [stage, share_done, evaluations, plans, cheapest] = given;
  return {.stage = stage,
          .share_done = share_done,
          .evaluations = evaluations,
          .plans = plans,
          .cheapest = cheapest};
}

[[maybe_unused]] RunControl copy_of(const RunControl& given) {
  const auto& [threads, deadline, stop, resume_from, save_checkpoint, report_progress, warn, extensions] =
      given;
  return {.threads = threads,
          .deadline = deadline,
          .stop = stop,
          .resume_from = resume_from,
          .save_checkpoint = save_checkpoint,
          .report_progress = report_progress,
          .warn = warn,
          .extensions = extensions};
}

[[maybe_unused]] Inspection::Total copy_of(const Inspection::Total& given) {
  const auto& [resource, allocatable, requested, peak_load] = given;
  return {.resource = resource, .allocatable = allocatable, .requested = requested, .peak_load = peak_load};
}

[[maybe_unused]] Inspection::Breach copy_of(const Inspection::Breach& given) {
  const auto& [rule, pod, node, reason] = given;
  return {.rule = rule, .pod = pod, .node = node, .reason = reason};
}

[[maybe_unused]] Inspection::SickNode copy_of(const Inspection::SickNode& given) {
  const auto& [name, health] = given;
  return {.name = name, .health = health};
}

[[maybe_unused]] Inspection::StuckPod copy_of(const Inspection::StuckPod& given) {
  const auto& [pod, trouble] = given;
  return {.pod = pod, .trouble = trouble};
}

[[maybe_unused]] Inspection copy_of(const Inspection& given) {
  return {.nodes = given.nodes,
          .pods = given.pods,
          .pending = given.pending,
          .terminating = given.terminating,
          .movable = given.movable,
          .workloads = given.workloads,
          .totals = given.totals,
          .objectives = given.objectives,
          .constant = given.constant,
          .relative_prices = given.relative_prices,
          .grade = given.grade,
          .sick_nodes = given.sick_nodes,
          .stuck = given.stuck,
          .breaches = given.breaches,
          .holds = given.holds,
          .unsupported = given.unsupported,
          .blockers = given.blockers,
          .warnings = given.warnings};
}

[[maybe_unused]] Violation copy_of(const Violation& given) {
  const auto& [wave, rule, message] = given;
  return {.wave = wave, .rule = rule, .message = message};
}

[[maybe_unused]] Verdict copy_of(const Verdict& given) {
  const auto& [violation, summary] = given;
  return {.violation = violation, .summary = summary};
}

[[maybe_unused]] Cause copy_of(const Cause& given) {
  const auto& [reason, pod, detail, remedy] = given;
  return {.reason = reason, .pod = pod, .detail = detail, .remedy = remedy};
}

[[maybe_unused]] Variant copy_of(const Variant& given) {
  const auto& [freed, moves, objectives] = given;
  return {.freed = freed, .moves = moves, .objectives = objectives};
}

[[maybe_unused]] NodeAnswer copy_of(const NodeAnswer& given) {
  const auto& [verdict, price, arrivals, departures, causes, obstacles, variant] = given;
  return {.verdict = verdict,
          .price = price,
          .arrivals = arrivals,
          .departures = departures,
          .causes = causes,
          .obstacles = obstacles,
          .variant = variant};
}

[[maybe_unused]] PodAnswer::Step copy_of(const PodAnswer::Step& given) {
  const auto& [wave, to] = given;
  return {.wave = wave, .to = to};
}

[[maybe_unused]] PodAnswer copy_of(const PodAnswer& given) {
  const auto& [verdict, node, route, why, causes, obstacles] = given;
  return {
      .verdict = verdict, .node = node, .route = route, .why = why, .causes = causes, .obstacles = obstacles};
}

[[maybe_unused]] BlockerGroup copy_of(const BlockerGroup& given) {
  const auto& [reasons, nodes, price, remedy, planned, variant] = given;
  return {.reasons = reasons,
          .nodes = nodes,
          .price = price,
          .remedy = remedy,
          .planned = planned,
          .variant = variant};
}

[[maybe_unused]] BatchPolicy copy_of(const BatchPolicy& given) {
  const auto& [threshold, max_wait, max_blocked, starving, most_merged] = given;
  return {.threshold = threshold,
          .max_wait = max_wait,
          .max_blocked = max_blocked,
          .starving = starving,
          .most_merged = most_merged};
}

[[maybe_unused]] DispatchPolicy copy_of(const DispatchPolicy& given) {
  const auto& [strategy, buffer, max_load, seed] = given;
  return {.strategy = strategy, .buffer = buffer, .max_load = max_load, .seed = seed};
}

[[maybe_unused]] ClusterInput copy_of(const ClusterInput& given) {
  const auto& [name, snapshot, settings, guide, labels] = given;
  return {.name = name, .snapshot = snapshot, .settings = settings, .guide = guide, .labels = labels};
}

[[maybe_unused]] ClusterStanding copy_of(const ClusterStanding& given) {
  const auto& [name, grade, unavailable, region, nodes, health, load, room, free, warnings] = given;
  return {.name = name,
          .grade = grade,
          .unavailable = unavailable,
          .region = region,
          .nodes = nodes,
          .health = health,
          .load = load,
          .room = room,
          .free = free,
          .warnings = warnings};
}

[[maybe_unused]] Allotment copy_of(const Allotment& given) {
  const auto& [cluster, replicas, existing, plan] = given;
  return {.cluster = cluster, .replicas = replicas, .existing = existing, .plan = plan};
}

[[maybe_unused]] ClusterVerdict copy_of(const ClusterVerdict& given) {
  const auto& [cluster, filter, reason, score] = given;
  return {.cluster = cluster, .filter = filter, .reason = reason, .score = score};
}

[[maybe_unused]] Decision copy_of(const Decision& given) {
  const auto& [allotments, waiting, verdicts] = given;
  return {.allotments = allotments, .waiting = waiting, .verdicts = verdicts};
}

[[maybe_unused]] JobResult copy_of(const JobResult& given) {
  return {.job = given.job,
          .queue = given.queue,
          .replicas = given.replicas,
          .existing = given.existing,
          .placed = given.placed,
          .nodes = given.nodes,
          .zones = given.zones,
          .partition = given.partition,
          .borrowed = given.borrowed,
          .refusal = given.refusal,
          .room_for = given.room_for,
          .obstacles = given.obstacles};
}

[[maybe_unused]] Placed copy_of(const Placed& given) { return {given, given.jobs}; }

[[maybe_unused]] QueueStanding copy_of(const QueueStanding& given) {
  return {.queue = given.queue,
          .depth = given.depth,
          .accessible = given.accessible,
          .stopped = given.stopped,
          .guarantee_share = given.guarantee_share,
          .maximum_share = given.maximum_share,
          .guarantee = given.guarantee,
          .maximum = given.maximum,
          .used = given.used,
          .over_guarantee = given.over_guarantee,
          .borrowed = given.borrowed};
}

[[maybe_unused]] PartitionStanding copy_of(const PartitionStanding& given) {
  const auto& [label, exclusive, nodes, waiting, queues] = given;
  return {.label = label, .exclusive = exclusive, .nodes = nodes, .waiting = waiting, .queues = queues};
}

[[maybe_unused]] QueueReport copy_of(const QueueReport& given) {
  const auto& [partitions, warnings] = given;
  return {.partitions = partitions, .warnings = warnings};
}

[[maybe_unused]] Balance copy_of(const Balance& given) {
  const auto& [threshold, receivers_under] = given;
  return {.threshold = threshold, .receivers_under = receivers_under};
}

[[maybe_unused]] HotNode copy_of(const HotNode& given) {
  const auto& [node, resource, before, after, moves, stays_hot, held, homeless, heaviest, obstacles] = given;
  return {.node = node,
          .resource = resource,
          .before = before,
          .after = after,
          .moves = moves,
          .stays_hot = stays_hot,
          .held = held,
          .homeless = homeless,
          .heaviest = heaviest,
          .obstacles = obstacles};
}

[[maybe_unused]] Rebalanced copy_of(const Rebalanced& given) { return {given, given.hot_nodes}; }

[[maybe_unused]] Failures copy_of(const Failures& given) {
  const auto& [nodes, pods, share_nodes] = given;
  return {.nodes = nodes, .pods = pods, .share_nodes = share_nodes};
}

[[maybe_unused]] Replacement copy_of(const Replacement& given) {
  const auto& [pod, from, to, beside_sibling, refusal, obstacles] = given;
  return {.pod = pod,
          .from = from,
          .to = to,
          .beside_sibling = beside_sibling,
          .refusal = refusal,
          .obstacles = obstacles};
}

[[maybe_unused]] Recovered copy_of(const Recovered& given) { return {given, given.replacements}; }

[[maybe_unused]] SchedulerControl copy_of(const SchedulerControl& given) {
  const auto& [guide, extensions] = given;
  return {.guide = guide, .extensions = extensions};
}

[[maybe_unused]] Obstacle copy_of(const Obstacle& given) {
  const auto& [rule, reason, nodes] = given;
  return {.rule = rule, .reason = reason, .nodes = nodes};
}

[[maybe_unused]] Scheduled copy_of(const Scheduled& given) {
  const auto& [plan, summary, reopened, warnings] = given;
  return {.plan = plan, .summary = summary, .reopened = reopened, .warnings = warnings};
}

}  // namespace
