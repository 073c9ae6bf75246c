#pragma once

#include <map>
#include <set>

#include "service/agent/agent.hpp"
#include "service/agent/shared_cache.hpp"
#include "service/agent/work_object.hpp"

namespace stowage {

/// Brings the cluster in line with the service's list of work. All that it must know is in those two.
class Worker {
 public:
  /// All must outlive it. Throws InputError for a bad kubeconfig or provider.
  Worker(const ServiceClient& service, const AgentOptions& options, SharedCache& cache);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Follows and cancels what has begun, and begins the rest. Throws ApiError and InputError, after which the
  /// next round carries on.
  void do_round();

 private:
  using Jobs = std::vector<const AgentTask*>;

  struct Told {
    TaskNews news;
    bool delivered = false;
  };

  void tell(const AgentTask& task, const TaskNews& news);
  bool is_over(const AgentTask& task) const;
  bool is_begun(const AgentTask& task) const;
  void warn_once(const std::string& warning);
  void guarded(const AgentTask& task, const std::function<void()>& step);

  void attend_to(const AgentTask& task);
  void follow(const AgentTask& job, const WorkObject& object);
  void cancel(const AgentTask& job, const WorkObject& object);
  std::vector<Jobs> batches_of(std::span<const AgentTask> tasks);
  void create(const Jobs& jobs);
  void carry_out(const AgentTask& plan);
  void carry_out_round(const AgentTask& task);
  void end_round(const AgentTask& task, const TaskNews& news, bool is_untidy);
  void tidy_up();

  const ServiceClient& service_;
  const std::string& cluster_;
  bool tells_of_work_;
  ApplyOptions apply_;
  std::function<void(const std::string&)> warn_;
  KubeClient client_;
  SharedCache& cache_;
  std::map<std::string, Told> told_;  ///< By task. It saves requests, and keeps news through an outage.
  std::set<std::string> warned_;
  std::string untidy_;      ///< The id of a round's plan whose cordons and orders are yet to be undone.
  bool has_swept_ = false;  ///< For pods that were left detached before it started.
};

}  // namespace stowage
