#include "models/queues/ledger.hpp"

#include <cmath>
#include <set>

#include "cluster/traits.hpp"
#include "models/tracker.hpp"

namespace stowage {
namespace {

std::vector<std::string> resources_of(const Snapshot& snapshot) {
  std::set<std::string_view> names;
  for (const Node& node : snapshot.nodes) {
    for (const auto& [name, amount] : node.allocatable) {
      if (amount > 0 && name != "pods") names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

/// YARN counts whole mebibytes and cores. The nudge keeps 70% of 10,000 from falling to 6,999.
double rounded_down(double amount, const Snapshot& snapshot, std::string_view resource) {
  double grain = 1;
  if (traits_of(snapshot).rounds_queue_amounts) grain = counted_in_bytes(resource) ? 1 << 20 : 1000;
  return std::floor(amount / grain * (1 + 1e-14)) * grain;
}

}  // namespace

QueueLedger::QueueLedger(const Placement& placement)
    : problem_(&placement.problem()), partitions_(problem_->tenancy().partitions().count()) {
  const Snapshot& snapshot = problem_->snapshot();
  const auto tables = std::make_shared<Tables>(Tables{resources_of(snapshot)});
  tables_ = tables;
  for (NodeId node = 0; node < problem_->node_count(); ++node) {
    for (const std::string& name : resources()) {
      double factor = problem_->node(node).grade == Grade::fatal ? 0 : 1;
      factor *= request_share(snapshot, problem_->settings().limits, kind_of(name));
      tables->supply.push_back(factor *
                               static_cast<double>(amount_of(snapshot.nodes[node].allocatable, name)));
    }
  }
  for (const PodClass& kind : problem_->classes()) {
    for (const std::string& name : resources()) {
      tables->requests.push_back(
          kind.terminating ? 0 : static_cast<double>(amount_of(kind.example->requests, name)));
    }
  }
  use_.resize(at({problem_->tenancy().queues().count(), 0, 0}));
  fill_terms(*tables);
  for_each_placed(placement, [&](PodId pod, NodeId node) {
    count(problem_->pod(pod).kind, problem_->tenancy().partitions().of(node), 1);
  });
  add_unlisted_use();
}

void QueueLedger::fill_terms(Tables& tables) const {
  const Partitions& partitions = problem_->tenancy().partitions();
  const QueueTree& queues = problem_->tenancy().queues();
  tables.terms.resize(use_.size());
  for (int resource = 0; resource < width(); ++resource) {
    const std::string& name = resources()[resource];
    std::vector<double> totals(partitions_);
    for (NodeId node = 0; node < problem_->existing_count(); ++node)
      totals[partitions.of(node)] += supply(node, resource);
    for (int partition = 0; partition < partitions_; ++partition) {
      const std::string& label = partitions.label(partition);
      const std::vector<double> promised = queues.guarantees(label, name, totals[partition]);
      for (int queue = 0; queue < queues.count(); ++queue) {
        const QueueMaximum most = queues.maximum(queue, label, name);
        tables.terms[at({queue, partition, resource})] = {
            rounded_down(promised[queue], problem_->snapshot(), name),
            rounded_down(most.of(totals[partition]), problem_->snapshot(), name), most.share, most.binds(),
            queues.has_share(queue, label)};
      }
    }
  }
}

void QueueLedger::add_unlisted_use() {
  const QueueTree& queues = problem_->tenancy().queues();
  for (const QueueUse& use : problem_->snapshot().queue_use) {
    const auto partition = problem_->tenancy().partitions().find(use.partition);
    if (!partition) continue;
    // A queue that was created on demand is not in the settings, but those above it are.
    int queue = root_queue;
    for (int each = 0; each < queues.count(); ++each) {
      if ((use.queue + ".").starts_with(queues[each].path + ".")) queue = each;
    }
    const bool borrowed = !queues.may_use(queue, use.partition);
    // The root has this already, through the pods that stand for each node's containers.
    for (; queue != root_queue; queue = queues[queue].parent) {
      for (int resource = 0; resource < width(); ++resource) {
        Use& entry = use_[at({queue, *partition, resource})];
        (borrowed ? entry.borrowed : entry.own) +=
            static_cast<double>(amount_of(use.used, resources()[resource]));
      }
    }
  }
}

void QueueLedger::charge(const Tenant& tenant, int partition, int resource, double amount) {
  const auto part = tenant.borrows(partition) ? &Use::borrowed : &Use::own;
  for (int queue = tenant.queue; queue >= 0; queue = problem_->tenancy().queues()[queue].parent)
    use_[at({queue, partition, resource})].*part += amount;
}

void QueueLedger::count(ClassId kind, int partition, int change) {
  for (int resource = 0; resource < width(); ++resource)
    charge(problem_->kind(kind).tenant, partition, resource, change * request(kind, resource));
}

void QueueLedger::count(const Tenant& tenant, const Resources& requests, int partition) {
  for (int resource = 0; resource < width(); ++resource)
    charge(tenant, partition, resource, static_cast<double>(amount_of(requests, resources()[resource])));
}

bool QueueLedger::limits(Account account, const Tenant& tenant) const {
  return terms(account).binds && (terms(account).has_share || !tenant.borrows(account.partition));
}

std::int64_t QueueLedger::headroom(const Tenant& tenant, const Resources& requests, int partition) const {
  auto pods = static_cast<double>(max_amount);
  for (int queue = tenant.queue; queue != root_queue; queue = problem_->tenancy().queues()[queue].parent) {
    for (int resource = 0; resource < width(); ++resource) {
      const Account account{queue, partition, resource};
      const auto asked = static_cast<double>(amount_of(requests, resources()[resource]));
      if (asked > 0 && limits(account, tenant))
        pods = std::min(pods, std::max(0.0, maximum(account) - charged(account)) / asked);
    }
  }
  return static_cast<std::int64_t>(pods);
}

std::optional<QueueLedger::Account> QueueLedger::overdrawn_by(ClassId kind, int partition) const {
  const Tenant& tenant = problem_->kind(kind).tenant;

  for (int queue = tenant.queue; queue != root_queue; queue = problem_->tenancy().queues()[queue].parent) {
    for (int resource = 0; resource < width(); ++resource) {
      const Account account{queue, partition, resource};
      const double asked = request(kind, resource);
      if (asked == 0 || !limits(account, tenant)) continue;
      if (charged(account) + asked > maximum(account)) return account;
    }
  }
  return std::nullopt;
}

bool QueueLedger::guarantees(int queue, int partition, ClassId kind, int pods) const {
  for (int resource = 0; resource < width(); ++resource) {
    const Account account{queue, partition, resource};
    const double asked = pods * request(kind, resource);
    if (asked > 0 && used(account) + asked > guarantee(account)) return false;
  }
  return true;
}

double QueueLedger::fullness(int queue, int partition) const {
  double fullest = 0;
  for (int resource = 0; resource < width(); ++resource) {
    const Account account{queue, partition, resource};
    // A queue with no guarantee still ranks by its use, behind those that have one.
    const double whole = guarantee({root_queue, partition, resource});
    if (whole > 0) fullest = std::max(fullest, used(account) / std::max(guarantee(account), 1e-9 * whole));
  }
  return fullest;
}

double QueueLedger::supply_needed(int partition, int resource) const {
  double needed = 0;
  for (int queue = 1; queue < problem_->tenancy().queues().count(); ++queue) {
    const Account account{queue, partition, resource};
    const double share = terms(account).share;
    // No supply would help a queue whose maximum is 0.
    if (share > 0 && share < 1) needed = std::max(needed, charged(account) / share);
  }
  return std::min(needed, guarantee({root_queue, partition, resource}));
}

}  // namespace stowage
