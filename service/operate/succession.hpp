#pragma once

#include "live/client/client.hpp"
#include "service/service.hpp"

namespace stowage::service {

/// The name of the leader's Lease, and of the ConfigMap.
inline constexpr const char* loop_object_name = "stowage-operate";

/// Another process has written the ConfigMap, and so must be the leader.
struct Superseded : ApiError {
  Superseded() : ApiError(409, "another process has taken over the loop") {}
};

/// Keeps a loop's ledger, its sightings and its latest rounds in a ConfigMap. So a stop, the cooldowns and
/// the day's moves hold for the next leader, and for a CronJob's next run, neither of which has our database.
/// It throws ApiError.
class Succession {
 public:
  /// Gives the engine what the last leader left. The first two must outlive it.
  Succession(Service& service, const KubeClient& client, std::string cluster, const std::string& space,
             Service::Log warn);

  /// Writes it, if anything has changed.
  void save();

 private:
  void restore(const std::string& text);

  Service& service_;
  const KubeClient& client_;
  std::string cluster_;
  std::string collection_;
  Service::Log warn_;
  std::string version_;  ///< Empty while there is no such ConfigMap.
  std::string token_;    ///< Marks our own writes, of which one may have had no answer.
  std::int64_t saved_revision_ = -1;
};

}  // namespace stowage::service
