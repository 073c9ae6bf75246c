#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scheduler/fleet/fleet.hpp"
#include "scheduler/fleet/room.hpp"
#include "scheduler/gate.hpp"

namespace stowage {

/// One cluster of a fleet, with what has been booked on it since its snapshot.
class Member {
 public:
  /// A first look at a job, which costs microseconds.
  struct Offer {
    Admission admission;
    Tenant tenant;
    int existing = 0;  ///< Running or booked.
    Room::Count room;
    std::int64_t most = 0;  ///< New replicas. No more can fit, and without peer rules exactly so many do.
    bool held_by_queue = false;
  };

  /// New replicas on nodes, under every rule.
  struct Fit {
    Creation creation;  ///< With a name for each that fits.
    Wave moves;
    std::string obstacle;  ///< For the next, if fewer fit than were asked for.
  };

  explicit Member(ClusterInput input);

  const std::string& name() const { return input_.name; }
  const Labels& labels() const { return input_.labels; }
  const Settings& settings() const { return input_.settings; }
  Grade grade() const { return model_.problem().cluster_grade(); }
  ClusterStanding standing() const;

  bool knows(const Job& job) const;
  Offer offer(const Job& job) { return offer_on(room_.value(), ledger_, job); }

  /// As if the pods that these plans create had ended.
  std::vector<Offer> offers_after(std::span<const Plan* const> ending,
                                  std::span<const Job* const> jobs) const;

  Fit fit(const Job& job, const Offer& offer, int replicas);
  void book(const Creation& creation, const Wave& moves);

  /// Books what a plan creates, but for the pods that the snapshot shows to have landed.
  void book_again(const Plan& plan);

  /// With so many more of the pod.
  double load_with(const Pod& pod, std::int64_t replicas) const;

  /// How many more of the pod leave the buffer free, and how many leave the load within the limit.
  std::int64_t within_buffer(const Pod& pod, double buffer) const;
  std::int64_t within_load(const Pod& pod, double max_load) const;

  /// ", as no node has 600 of cpu: the most is 64". Empty unless the pod asks more of a resource than any
  /// node has.
  std::string remark_on_size(const Pod& pod) const;

  int replicas_of_group(const std::string& group) const;
  std::int64_t booked_replicas() const { return static_cast<std::int64_t>(booked_.waves.front().size()); }

  std::string unavailable;

 private:
  struct Load {
    double peak = 0;
    double supply = 0;
  };

  void note_selectors(const Constraints& constraints);
  void weigh_load();
  void make_room_for_pending_pods();
  void take_room(const Pod& pod, const Tenant& tenant, NodeId node);
  bool knows(const Pod& pod) const;
  Offer offer_on(Room& room, const QueueLedger& ledger, const Job& job) const;
  bool needs_all_rules(const Job& job, const Offer& offer) const;
  Fit fit_under_all_rules(const Job& job, const Offer& offer, int replicas) const;

  ClusterInput input_;
  std::vector<std::string> warnings_;
  Model model_;
  Gate gate_;
  QueueLedger ledger_;
  std::optional<Room> room_;
  std::map<std::string, Load, std::less<>> loads_;  ///< Of cpu and memory.
  std::set<Selector> watchful_;                     ///< Of the pods' hard peer rules.
  std::map<std::string, int> groups_;
  Plan booked_{.waves = {{}}};
  std::map<std::string, int> booked_of_;  ///< By workload.
};

}  // namespace stowage
