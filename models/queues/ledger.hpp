#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/placement.hpp"

namespace stowage {

/// What each queue has and uses of each partition. A queue's use includes that of the queues under it, and
/// Terminating pods count for none. Amounts are requests, in every resource of the nodes but "pods".
class QueueLedger {
 public:
  struct Account {
    int queue = 0;
    int partition = 0;
    int resource = 0;
  };

  explicit QueueLedger(const Placement& placement);

  const std::vector<std::string>& resources() const { return tables_->resources; }

  /// A pod of the class has come to a partition (`change` is 1) or left it (-1).
  void count(ClassId kind, int partition, int change);

  /// The same for the coming of a pod that is not in the problem.
  void count(const Tenant& tenant, const Resources& requests, int partition);

  /// How many such pods the maxima leave room for.
  std::int64_t headroom(const Tenant& tenant, const Resources& requests, int partition) const;

  /// What a node adds to its partition: its allocatable, overcommitted as the limits allow. 0 when it is
  /// fatal.
  double supply(NodeId node, int resource) const { return tables_->supply[node * width() + resource]; }

  double guarantee(Account account) const { return terms(account).guarantee; }
  double maximum(Account account) const { return terms(account).maximum; }
  double used(Account account) const { return use_[at(account)].own; }
  double borrowed(Account account) const { return use_[at(account)].borrowed; }

  /// What counts against its maximum. Borrowed room does where the queue has a share of its own.
  double charged(Account account) const {
    return used(account) + (terms(account).has_share ? borrowed(account) : 0);
  }

  /// The first maximum that one more pod of the class would pass.
  std::optional<Account> overdrawn_by(ClassId kind, int partition) const;

  /// Whether so many more pods of the class would stay within the queue's guarantee.
  bool guarantees(int queue, int partition, ClassId kind, int pods) const;

  /// Its use over its guarantee, in the resource where that is highest.
  double fullness(int queue, int partition) const;

  /// The least supply of a partition with which no queue is over its maximum, or all of it where one is now.
  double supply_needed(int partition, int resource) const;

 private:
  struct Terms {
    double guarantee = 0;
    double maximum = 0;
    double share = 1;  ///< Of the supply, in the maximum.
    bool binds = false;
    bool has_share = false;
  };

  struct Tables {
    std::vector<std::string> resources;
    std::vector<double> supply;    ///< By node and resource.
    std::vector<double> requests;  ///< By class and resource.
    std::vector<Terms> terms;
  };

  struct Use {
    double own = 0;
    double borrowed = 0;
  };

  int width() const { return static_cast<int>(resources().size()); }
  std::size_t at(Account account) const {
    return (static_cast<std::size_t>(account.queue) * partitions_ + account.partition) * width() +
           account.resource;
  }
  const Terms& terms(Account account) const { return tables_->terms[at(account)]; }
  double request(ClassId kind, int resource) const { return tables_->requests[kind * width() + resource]; }
  bool limits(Account account, const Tenant& tenant) const;
  void charge(const Tenant& tenant, int partition, int resource, double amount);
  void fill_terms(Tables& tables) const;
  void add_unlisted_use();

  const Problem* problem_;
  int partitions_;
  std::shared_ptr<const Tables> tables_;
  std::vector<Use> use_;
};

}  // namespace stowage
