#pragma once

#include "live/client/client.hpp"
#include "service/agent/work.hpp"

namespace stowage {

/// What has the name of a job's object in the cluster, as it was on construction. Methods throw ApiError.
class WorkObject {
 public:
  /// Both must outlive it.
  WorkObject(const KubeClient& client, const AgentTask& job);

  /// Null when there is none.
  const nlohmann::json& live() const { return live_; }

  /// Empty for a kind that Stowage does not create.
  const std::string& path() const { return path_; }

  /// Whether this job made it, as opposed to finding it.
  bool is_own() const;

  /// Whether this job has made it or scaled it up.
  bool is_begun() const;

  /// The newest first.
  std::vector<nlohmann::json> pods() const;

  /// With its pods.
  void remove() const;

  void restore_time_to_live() const;

 private:
  const KubeClient& client_;
  const AgentTask& job_;
  std::string path_;
  bool scales_ = false;
  nlohmann::json live_;
};

}  // namespace stowage
