#include "scheduler/queue_standings.hpp"

#include <algorithm>

#include "models/queues/ledger.hpp"
#include "planner/survey.hpp"

namespace stowage {
namespace {

void fill_amounts(const QueueLedger& ledger, int queue, int partition, QueueStanding& standing) {
  for (int resource = 0; resource < std::ssize(ledger.resources()); ++resource) {
    const QueueLedger::Account account{queue, partition, resource};
    const std::string& name = ledger.resources()[resource];
    standing.guarantee[name] = static_cast<Amount>(ledger.guarantee(account));
    standing.maximum[name] = standing.accessible ? static_cast<Amount>(ledger.maximum(account)) : 0;
    standing.used[name] = static_cast<Amount>(ledger.used(account));
    standing.over_guarantee[name] = std::max<Amount>(0, standing.used[name] - standing.guarantee[name]);
    standing.borrowed[name] = static_cast<Amount>(ledger.borrowed(account));
  }
}

std::vector<QueueStanding> standings_in(const Tenancy& tenancy, const QueueLedger& ledger, int partition) {
  const QueueTree& queues = tenancy.queues();
  const std::string& label = tenancy.partitions().label(partition);
  std::vector<QueueStanding> standings;
  for (int queue = 0; queue < queues.count(); ++queue) {
    const int depth = queue == root_queue ? 0 : standings[queues[queue].parent].depth + 1;
    fill_amounts(ledger, queue, partition,
                 standings.emplace_back(queues[queue].path, depth, queues.may_use(queue, label),
                                        queues[queue].stopped));
  }
  // Shares have a meaning in an empty partition too.
  const Amount memory = amount_of(standings[root_queue].guarantee, "memory");
  const auto whole = static_cast<double>(memory > 0 ? memory : max_amount);
  const std::vector<double> guarantees = queues.guarantees(label, "memory", whole);
  for (int queue = 0; queue < queues.count(); ++queue) {
    standings[queue].guarantee_share = guarantees[queue] / whole;
    if (standings[queue].accessible)
      standings[queue].maximum_share = queues.maximum(queue, label, "memory").of(whole) / whole;
  }
  return standings;
}

}  // namespace

QueueReport queue_standings(const Snapshot& snapshot, const Settings& settings) {
  const Problem problem(snapshot, settings);
  const Placement today(problem);
  const QueueLedger ledger(today);
  const Partitions& partitions = problem.tenancy().partitions();
  QueueReport report{.warnings = warnings_about(problem)};
  for (int partition = 0; partition < partitions.count(); ++partition) {
    report.partitions.push_back({.label = partitions.label(partition),
                                 .exclusive = !partitions.lends(partition),
                                 .queues = standings_in(problem.tenancy(), ledger, partition)});
  }
  for (NodeId node = 0; node < problem.node_count(); ++node) ++report.partitions[partitions.of(node)].nodes;
  for (const PodId pod : problem.movable()) {
    const Tenant& tenant = problem.kind_of(pod).tenant;
    if (problem.pod(pod).home != no_node || tenant.unlabelled || !tenant.roams) continue;
    for (const int partition : tenant.open) ++report.partitions[partition].waiting;
  }
  return report;
}

}  // namespace stowage
