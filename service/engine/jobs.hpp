#pragma once

#include <set>

#include "service/engine/clusters.hpp"
#include "service/loop/ledger.hpp"

namespace stowage::service {

struct JobView {
  JobRecord job;
  std::vector<WorkRecord> placements;
};

/// What an agent says of one piece of work.
struct Outcome {
  WorkState state = WorkState::started;
  std::string reason;
  std::vector<std::string> nodes;
  std::vector<PartRecord> parts;   ///< Only the job, the state and the exit code of those that have ended.
  std::optional<Effects> effects;  ///< Of a round's plan.
};

/// A job's life, from its submission to its end. The unfinished ones are also kept in memory.
class Jobs {
 public:
  Jobs(Store& store, Clusters& clusters, const ServicePolicy& policy);

  /// Reads the store again, after it has rolled back.
  void reload();

  struct Accepted {
    Id id = 0;
    bool is_new = true;
  };

  /// `job` is what `read_submitted` made of `body`. `key` may be empty.
  Accepted submit(Job job, std::string_view body, std::string_view key, Time now);

  /// Its work is cancelled too, once no other job needs that.
  void cancel(Id id);

  JobView view(Id id);
  std::vector<JobView> views(std::optional<JobState> state, Store::Page page);
  std::vector<JobView> views(const Store::Search& search);

  /// Passes what has become of the work on to its jobs.
  void settle(const WorkRecord& work, const std::vector<PartRecord>& ended, Time now);

  /// Takes a batch if one is due, and assigns it. It is in dispatching.cpp.
  void dispatch(Time now);

 private:
  struct Live {
    JobRecord record;
    Job job;
    std::size_t bytes = 0;
    std::string cluster;           ///< The first that has a share of it.
    bool batched = false;          ///< It is in the batcher, waiting or blocked.
    std::optional<Time> screened;  ///< When it was last found worth waiting for room.
  };

  /// A job that has ended, whose room the fleet shows as taken until its cluster reports again.
  struct Leftover {
    std::string cluster;
    Time ended;
    int replicas = 0;
  };

  void admit(JobRecord record, Job job, std::size_t bytes);
  void enqueue(Live& live);
  void move_to(Live& live, JobState state);
  void finish(Live& live, JobState state, std::vector<std::string> reasons);
  void retry_or_fail(Live& live, std::vector<std::string> reasons, Time now);
  void settle(Live& live, Time now);
  void cancel_unneeded_work_of(Id job);
  JobView view_of(JobRecord record);

  std::int64_t slots_taken(Time now) const;
  std::int64_t room(Fleet& fleet) const;
  void dispatch_batch(Fleet& fleet, std::vector<Id> batch, Time now);
  Job submission_of(const Live& live) const;
  void dispatch_alone(Fleet& fleet, Live& live, Time now);
  bool dispatch_merged(Fleet& fleet, const std::vector<Id>& ids);
  void assign(const Job& submission, Decision decision, const std::vector<Id>& ids);
  void pass_the_starving(Fleet& fleet, std::int64_t all_slots, Time now);
  void try_the_hopeless(Fleet& fleet, Time now);
  void block_the_rest(Fleet& fleet, std::int64_t all_slots, Time now);

  Store& store_;
  Clusters& clusters_;
  const ServicePolicy& policy_;
  Batcher batcher_;
  std::map<Id, Live> live_;
  std::set<std::pair<Time, Id>> retries_;
  std::vector<Leftover> leftovers_;
  std::size_t waiting_ = 0;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace stowage::service
