#pragma once

#include <filesystem>
#include <utility>

#include "service/records.hpp"
#include "service/store/database.hpp"

namespace stowage::service {

/// The records, in SQLite. One thread at a time may use it. Failures throw StoreError.
class Store {
 public:
  /// Creates or migrates the file. Throws StoreError when it is in use, newer, or another program's.
  /// With no file, the records last only as long as this does.
  explicit Store(const std::optional<std::filesystem::path>& file);

  void begin();
  void commit();  ///< Returns when the changes are on the disk.
  void roll_back();

  /// Eight random hex digits, drawn when the database was made.
  const std::string& identity() const { return identity_; }

  /// Lists go by id, from the first above `after`.
  struct Page {
    Id after = 0;
    std::int64_t limit = -1;  ///< Negative for all.
  };

  /// Finds the latest first.
  struct Search {
    std::vector<int> states;  ///< By position.
    std::string text;         ///< A job's id, its object's name or a part of its own. Empty for all.
    Id before = 0;            ///< 0 for the latest.
    std::int64_t limit = 0;
  };

  Id add_job(const JobRecord& job, std::string_view key, std::string_view body);
  void update(const JobRecord& job);
  std::optional<JobRecord> job(Id id);
  std::optional<Id> job_with_key(std::string_view key);
  std::string body_of(Id job);
  std::vector<JobRecord> jobs(std::optional<JobState> state, Page page);
  std::vector<JobRecord> find_jobs(const Search& search);
  std::array<std::int64_t, job_states.size()> job_counts();

  Id add_work(const WorkRecord& work);
  void update(const WorkRecord& work);
  std::optional<WorkRecord> work(Id id);  ///< Without its plan.
  std::vector<WorkRecord> unfinished_work(std::string_view cluster);

  void put(const PartRecord& part);
  void drop_parts_of(Id job);
  std::vector<PartRecord> parts_of_job(Id job);
  std::vector<PartRecord> parts_of_work(Id work);

  Id add_plan(const PlanRecord& plan);
  void number_plans_after(Id id);
  void update(const PlanRecord& plan);
  std::optional<PlanRecord> plan(Id id);
  std::vector<PlanRecord> plans(std::optional<PlanState> state, Page page);
  std::vector<PlanRecord> find_plans(const Search& search);      ///< Without their plan files. Reads no text.
  std::vector<PlanRecord> open_plans(std::string_view cluster);  ///< Waiting, or approved and not started.
  std::vector<PlanRecord> plans_expiring(PlanState state, Time by);
  std::array<std::int64_t, plan_states.size()> plan_counts();

  /// Whether the cluster has an approved plan, or one with these steps that waits or was rejected, and has
  /// not expired.
  bool has_plan_in_the_way(std::string_view cluster, std::string_view steps, Time now);

  void set_reported(std::string_view cluster, Time time);
  void set_guide(std::string_view cluster, std::string_view plan);
  std::vector<ClusterRecord> clusters();

  // In loop_records.cpp.

  void set_ledger(std::string_view cluster, std::string_view ledger);
  void set_sightings(std::string_view cluster, std::string_view sightings);
  std::vector<LoopRecord> loops();

  /// Adds one whose id is 0, and returns its id.
  Id put(const RoundRecord& round);
  std::optional<RoundRecord> round_of_plan(Id proposal);
  std::optional<RoundRecord> round_at(std::string_view cluster, Time time);

  struct RoundQuery {
    std::string cluster;  ///< Empty for all.
    bool only_with_plans = false;
    Id before = 0;  ///< 0 for the latest.
    std::int64_t limit = 1;
  };
  std::vector<RoundRecord> rounds(const RoundQuery& query);  ///< The latest first.

  // In pruning.cpp. Each deletes at most one batch, and returns whether more may be left.

  /// A job counts as finished from the first call that finds it so, and a plan from its expiry.
  bool prune_jobs_and_plans(Time now, Seconds keep);

  /// With their plans. A cluster keeps its latest round.
  bool prune_rounds(Time before);

 private:
  Database database_;
  std::string identity_;
};

}  // namespace stowage::service
