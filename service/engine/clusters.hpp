#pragma once

#include "service/engine/inputs.hpp"
#include "service/store/store.hpp"

namespace stowage::service {

struct ClusterView {
  ClusterStanding
      standing;  ///< Only its name and why it is unavailable, until it has reported to this process.
  bool has_state = false;
  bool stale = true;
  bool guided = false;
  std::optional<Time> reported;
  std::size_t unfinished = 0;       ///< Submissions.
  std::vector<std::string> causes;  ///< Of its grade.
};

/// The fleet as last reported, with all unfinished work booked on it. Snapshots are not stored: agents send
/// them again.
class Clusters {
 public:
  Clusters(Store& store, const ServicePolicy& policy, Time now);

  /// Reads the store again, after it has rolled back.
  void reload();

  /// The report may have been read under a chosen plan that has been replaced since.
  void report(ClusterReport report, Time now);

  /// Throws InputError when the plan's settings do not suit the cluster.
  void set_guide(const std::string& cluster, const std::optional<Plan>& guide);
  std::optional<Plan> guide_of(const std::string& cluster) const;

  /// Throws Refusal if it has not reported.
  std::shared_ptr<const ClusterInput> input_of(const std::string& cluster) const;
  std::vector<std::shared_ptr<const ClusterInput>> fresh_inputs(Time now) const;

  /// The best first.
  std::vector<ClusterView> views(Time now);

  bool has_provider(const std::string& cluster) const { return known_.at(cluster).has_provider; }
  bool is_stale(const std::string& cluster, Time now) const;
  bool has_reported_since(const std::string& cluster, Time time) const;

  /// After a start, whether a cluster that was reporting before has yet to report or go stale.
  bool awaits_reports(Time now) const;

  /// Ready for decisions at this time.
  Fleet& fleet(Time now);

  /// The fleet has booked the plan. It is booked again on each report until it is released.
  void hold(const std::string& cluster, Id work, Plan plan);
  void release(const std::string& cluster, Id work, bool has_run);

  /// The work whose room will come free: what is unfinished, or has ended since its cluster's last report.
  Fleet::Bookings bookings() const;

 private:
  struct Known {
    std::shared_ptr<const ClusterInput> input;
    std::optional<Plan> guide;
    std::optional<Time> reported;
    std::vector<std::string> warnings;
    std::vector<std::string> causes;
    std::map<Id, Plan> held;  ///< By work.
    std::vector<Plan> ended;  ///< Since its last report.
    bool outdated = false;    ///< The fleet's copy has bookings or a guide that no longer hold.
    bool has_provider = false;
  };

  void install(Known& known, PreparedCluster prepared);
  void prepare_again(Known& known, const std::optional<Plan>& guide);
  void mark_stale(Time now);

  Store& store_;
  const ServicePolicy& policy_;
  Time started_;
  Fleet fleet_;
  std::map<std::string, Known> known_;
  std::vector<std::string> awaited_;
};

}  // namespace stowage::service
