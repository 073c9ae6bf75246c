#pragma once

#include <thread>

#include "live/lease.hpp"
#include "service/agent/worker.hpp"
#include "service/http/router.hpp"
#include "service/operate/annotations.hpp"
#include "service/operate/succession.hpp"
#include "service/operate/watched_cluster.hpp"
#include "service/rounds.hpp"

namespace stowage::service {

/// One spell of running the loop: as its leader, or for one that only advises, with no lease.
class Term {
 public:
  /// Takes over from the last leader, and clears up what it cannot carry on. All must outlive it. Throws
  /// ApiError and InputError.
  Term(Service& service, const OperateOptions& options, const KubeClient& client, const Lease* lease);

  /// Does what is due: a round, a look for duties, and the apply of a plan that has been approved. Throws
  /// ApiError and InputError, after which the next step carries on.
  void step();

  /// Looks at the price once more, for a process that will run no further round.
  void conclude();

  /// Whether the process is to stop, or another leads.
  bool is_over() const { return is_over_; }

  std::optional<RoundRecord> latest_round();

 private:
  using Steady = std::chrono::steady_clock;

  void warn_once(const std::string& warning);
  HttpReply ask_service(const HttpRequest& request);
  void take_over();
  void heed_annotations();
  void heed_lost_nodes(const Snapshot& snapshot);
  void keep_watch(const std::stop_token& stop);
  void look();
  void work();
  void tell();

  Service& service_;
  const OperateOptions& options_;
  const KubeClient& client_;
  const Lease* lease_;

  std::atomic<bool> is_over_ = false;
  std::atomic<bool> must_halt_ = false;  ///< So is it while the loop is paused.
  std::atomic<bool> is_paused_ = false;
  std::atomic<bool> has_lost_a_node_ = false;
  std::optional<std::vector<std::string>> fatal_at_first_;  ///< In the apply under way.
  std::mutex annotations_mutex_;
  std::optional<Annotations> annotations_;

  std::optional<Succession> succession_;
  std::optional<ClusterRounds> rounds_;
  SharedCache cache_;
  WatchedCluster cluster_;
  const Router router_;
  const ServiceClient own_service_;
  AgentOptions agent_;
  std::optional<Worker> worker_;

  Steady::time_point next_round_;
  Steady::time_point next_look_;
  Time last_apply_{};
  std::pair<Id, RoundState> told_{};
  std::string told_stop_;

  std::jthread relay_;
  std::jthread watcher_;
};

}  // namespace stowage::service
