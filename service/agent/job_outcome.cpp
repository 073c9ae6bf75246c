#include "service/agent/job_outcome.hpp"

#include <algorithm>
#include <set>

#include "live/client/members.hpp"

namespace stowage {
namespace {

using nlohmann::json;

std::string reason_in(const json& object) {
  const std::string message = text_in(object, "message");
  return message.empty() ? text_in(object, "reason") : message;
}

TaskNews progress_of_job(const json& status) {
  for (const json& condition : member(status, "conditions")) {
    if (text_in(condition, "status") != "True") continue;
    if (text_in(condition, "type") == "Complete") return {"succeeded"};
    if (text_in(condition, "type") == "Failed") return {"failed", reason_in(condition)};
  }
  return {"started"};
}

TaskNews progress_of_replicas(const json& object) {
  const json& status = member(object, "status");
  if (integer_in(status, "observedGeneration") < integer_in(member(object, "metadata"), "generation"))
    return {"started"};
  if (integer_in(status, "readyReplicas") >= integer_in(member(object, "spec"), "replicas"))
    return {"succeeded"};
  for (const json& condition : member(status, "conditions")) {
    if (text_in(condition, "reason") == "ProgressDeadlineExceeded") return {"failed", reason_in(condition)};
  }
  return {"started"};
}

/// Of the containers of that name that have ended, or of all for no name.
std::vector<int> exit_codes(const json& pod, const std::string& container) {
  std::vector<int> codes;
  for (const json& status : member(member(pod, "status"), "containerStatuses")) {
    const json& ended = member(member(status, "state"), "terminated");
    if (!ended.is_null() && (container.empty() || text_in(status, "name") == container))
      codes.push_back(integer_in(ended, "exitCode"));
  }
  return codes;
}

/// In a job that failed. A part of a merged one has succeeded if it ended well for every replica.
TaskNews::Part result_of(const AgentTask& job, const AgentTask::Part& part, std::span<const json> pods) {
  const bool merged = job.parts.size() > 1;
  std::set<std::string> done;
  std::optional<int> failure;
  for (const json& pod : pods) {
    const json& metadata = member(pod, "metadata");
    const std::string index = annotation_of(pod, "batch.kubernetes.io/job-completion-index");
    for (const int code : exit_codes(pod, merged ? part.container : "")) {
      if (code == 0) done.insert(index.empty() ? text_in(metadata, "name") : index);
      if (code != 0 && !failure) failure = code;
    }
  }
  if (merged && done.size() >= job.creation().names.size()) return {part.job, true, 0};
  return {part.job, false, failure};
}

}  // namespace

TaskNews progress_of(const json& object) {
  const std::string kind = text_in(object, "kind");
  const json& status = member(object, "status");
  if (kind == "Job") return progress_of_job(status);
  if (kind != "Pod") return progress_of_replicas(object);
  if (text_in(status, "phase") == "Failed") return {"failed", reason_in(status)};
  return {text_in(status, "phase") == "Succeeded" ? "succeeded" : "started"};
}

void add_details(const AgentTask& job, std::span<const json> pods, TaskNews& news) {
  for (const json& pod : pods) {
    std::string node = text_in(member(pod, "spec"), "nodeName");
    if (!node.empty() && news.nodes.size() < job.creation().names.size())
      news.nodes.push_back(std::move(node));
  }
  std::ranges::sort(news.nodes);
  if (!news.is_final()) return;
  const bool exited = std::ranges::any_of(pods, [](const json& pod) { return !exit_codes(pod, "").empty(); });
  for (const AgentTask::Part& part : job.parts) {
    news.parts.push_back(news.state == "succeeded"
                             ? TaskNews::Part{part.job, true, exited ? std::optional(0) : std::nullopt}
                             : result_of(job, part, pods));
  }
}

}  // namespace stowage
