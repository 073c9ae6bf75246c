// Every enumerator of release 0.1 keeps its value.

#include <stowage/cluster/grade.hpp>
#include <stowage/cluster/hold.hpp>
#include <stowage/cluster/job.hpp>
#include <stowage/cluster/node.hpp>
#include <stowage/cluster/objectives.hpp>
#include <stowage/cluster/pod.hpp>
#include <stowage/cluster/resources.hpp>
#include <stowage/cluster/run.hpp>
#include <stowage/cluster/selector.hpp>
#include <stowage/cluster/snapshot.hpp>
#include <stowage/cluster/stuck.hpp>
#include <stowage/cluster/taint.hpp>
#include <stowage/cluster/usage.hpp>
#include <stowage/formats/run/run_folder.hpp>
#include <stowage/live/apply.hpp>
#include <stowage/live/steering_options.hpp>
#include <stowage/models/forecast/forecast.hpp>
#include <stowage/models/rule.hpp>
#include <stowage/scheduler/explain.hpp>
#include <stowage/scheduler/fleet/fleet.hpp>

using namespace stowage;

namespace {

template <typename... Enum>
constexpr bool count_up(Enum... values) {
  int expected = 0;
  return ((static_cast<int>(values) == expected++) && ...);
}

static_assert(count_up(Grade::healthy, Grade::warning, Grade::fatal));
static_assert(count_up(Hold::node_bound, Hold::terminating, Hold::unowned, Hold::opted_out, Hold::budget,
                       Hold::unreachable, Hold::unsupported, Hold::sole_replica, Hold::job, Hold::critical,
                       Hold::local_storage, Hold::slow_start));
static_assert(count_up(Job::Kind::listed, Job::Kind::deployment, Job::Kind::replica_set,
                       Job::Kind::stateful_set, Job::Kind::batch_job, Job::Kind::pod));
static_assert(count_up(Severity::p0, Severity::p1, Severity::p2));
static_assert(count_up(Objective::health, Objective::resource, Objective::residual, Objective::occupancy,
                       Objective::utilization, Objective::loss, Objective::quality));
static_assert(count_up(Controller::none, Controller::replica_set, Controller::stateful_set, Controller::job,
                       Controller::other));
static_assert(count_up(ResourceKind::cpu, ResourceKind::memory, ResourceKind::storage, ResourceKind::gpu,
                       ResourceKind::other));
static_assert(count_up(RunSummary::Stop::finished, RunSummary::Stop::time_limit,
                       RunSummary::Stop::interrupted));
static_assert(count_up(Requirement::Operator::in, Requirement::Operator::not_in,
                       Requirement::Operator::exists, Requirement::Operator::does_not_exist,
                       Requirement::Operator::greater, Requirement::Operator::less));
static_assert(count_up(Snapshot::Source::kubernetes, Snapshot::Source::csv, Snapshot::Source::yarn));
static_assert(count_up(Stuck::Cause::dead_node, Stuck::Cause::finalizer, Stuck::Cause::overdue));
static_assert(count_up(TaintEffect::no_schedule, TaintEffect::prefer_no_schedule, TaintEffect::no_execute));
static_assert(count_up(Subject::Kind::any, Subject::Kind::pod, Subject::Kind::workload,
                       Subject::Kind::replicas, Subject::Kind::node));
static_assert(count_up(Opening::create, Opening::resume, Opening::overwrite));
static_assert(count_up(ApplyReport::Outcome::done, ApplyReport::Outcome::dry_run,
                       ApplyReport::Outcome::declined, ApplyReport::Outcome::stale,
                       ApplyReport::Outcome::stopped, ApplyReport::Outcome::interrupted));
static_assert(count_up(SteeringOptions::Method::automatic, SteeringOptions::Method::policy,
                       SteeringOptions::Method::webhook, SteeringOptions::Method::none));
static_assert(count_up(Estimate::load, Estimate::quantile, Estimate::mean));
static_assert(count_up(Rule::Scope::node, Rule::Scope::cluster));
static_assert(count_up(NodeAnswer::Verdict::released, NodeAnswer::Verdict::cannot,
                       NodeAnswer::Verdict::not_worth, NodeAnswer::Verdict::no_room));
static_assert(count_up(PodAnswer::Verdict::moves, PodAnswer::Verdict::placed, PodAnswer::Verdict::cleared,
                       PodAnswer::Verdict::stays, PodAnswer::Verdict::held, PodAnswer::Verdict::pending,
                       PodAnswer::Verdict::stranded));
static_assert(count_up(DispatchPolicy::Strategy::most_room, DispatchPolicy::Strategy::lowest_load,
                       DispatchPolicy::Strategy::even_spread));

}  // namespace
