#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "cluster/plan.hpp"
#include "service/client/service_client.hpp"

// The agent's side of the protocol. A heavy header.

namespace stowage {

/// The annotation by which an object is known as that of one assignment.
inline constexpr const char* assignment_mark = "stowage/work";

/// A job or a plan that the service has given this cluster.
struct AgentTask {
  struct Part {
    nlohmann::json job;  ///< Its id, to be given back as it came.
    std::string container;
  };

  /// What a round of a loop allows the apply of its plan.
  struct Bounds {
    std::optional<Timestamp> deadline;
    std::optional<int> most_moves;
  };

  std::string id;
  bool is_job = true;
  bool started = false;
  bool cancelled = false;
  std::vector<Part> parts;
  std::optional<Bounds> round;

  /// A job's creates one object, whose manifest has `mark` and lacks `time_to_live`.
  Plan plan;
  std::string mark;
  nlohmann::json time_to_live;  ///< A Job's ttlSecondsAfterFinished, withheld until its outcome is told.
  std::string fault;            ///< Why the plan cannot be used. Empty when it can.

  const Creation& creation() const { return plan.creates.front(); }
};

/// What the service is told of a task.
struct TaskNews {
  struct Part {
    nlohmann::json job;
    bool succeeded = false;
    std::optional<int> exit_code;

    bool operator==(const Part&) const = default;
  };

  std::string state;
  std::string reason;
  std::vector<std::string> nodes;
  std::vector<Part> parts;
  nlohmann::json effects;  ///< Of a round's plan. Otherwise null.

  bool is_final() const { return state != "started"; }
  bool operator==(const TaskNews&) const = default;
};

AgentTask read_task(const nlohmann::json& entry);

/// One plan that creates all these jobs, which have equal settings.
Plan combined_plan(std::span<const AgentTask* const> jobs);

/// These throw ApiError.
std::vector<AgentTask> fetch_work(const ServiceClient& service, const std::string& cluster);
void send_news(const ServiceClient& service, const std::string& cluster, const std::string& task,
               const TaskNews& news);

}  // namespace stowage
