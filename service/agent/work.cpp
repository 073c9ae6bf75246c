#include "service/agent/work.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/input/timestamp.hpp"
#include "formats/plan/plan_file.hpp"
#include "live/apply/plan_progress.hpp"
#include "live/client/members.hpp"
#include "live/client/url.hpp"

namespace stowage {
namespace {

using nlohmann::json;

std::string work_path(const std::string& cluster) {
  return fmt::format("/v1/clusters/{}/work", url_escaped(cluster));
}

void mark_manifest(AgentTask& task) {
  if (task.plan.creates.size() != 1) throw InputError("a job's plan must create one object");
  task.mark = fmt::format("{}-{}", task.id, PlanProgress(task.plan).id());
  // The plan's id depends on this, and that id is all that a scale-up leaves on its object.
  task.plan.fingerprint = task.mark;

  std::string& text = task.plan.creates.front().manifest;
  json manifest = json::parse(text.empty() ? "{}" : text);
  manifest["metadata"]["annotations"][assignment_mark] = task.mark;
  // A Job that vanished on finishing would take its outcome with it, and might pass for one not yet begun.
  task.time_to_live = member(member(manifest, "spec"), "ttlSecondsAfterFinished");
  if (!task.time_to_live.is_null()) manifest["spec"].erase("ttlSecondsAfterFinished");
  text = manifest.dump();
}

}  // namespace

AgentTask read_task(const json& entry) {
  AgentTask task{.id = shown_member(entry, "id"),
                 .is_job = text_in(entry, "kind") == "job",
                 .started = text_in(entry, "state") != "assigned",
                 .cancelled = member(entry, "cancelled") == true};
  for (const json& part : member(entry, "parts"))
    task.parts.push_back({member(part, "job"), text_in(part, "container")});
  if (const json& round = member(entry, "round"); round.is_object()) {
    task.round = {parse_timestamp(text_in(round, "deadline"))};
    if (member(round, "most_moves").is_number()) task.round->most_moves = integer_in(round, "most_moves");
  }
  try {
    if (!task.is_job && text_in(entry, "kind") != "plan") throw InputError("it is neither a job nor a plan");
    task.plan = parse_plan(member(entry, "plan").dump(), "its plan");
    if (!task.plan.provision.empty() && !task.round)
      throw InputError("it adds nodes, and is no round's plan; use `stowage apply --provider`");
    if (task.is_job) mark_manifest(task);
  } catch (const InputError& error) {
    task.fault = error.what();
  } catch (const json::exception& error) {
    task.fault = fmt::format("its manifest is malformed: {}", error.what());
  }
  return task;
}

Plan combined_plan(std::span<const AgentTask* const> jobs) {
  Plan plan = jobs.front()->plan;
  for (const AgentTask* job : jobs.subspan(1)) {
    plan.fingerprint += "," + job->mark;
    plan.creates.push_back(job->creation());
    plan.waves.resize(std::max(plan.waves.size(), job->plan.waves.size()));
    for (std::size_t wave = 0; wave < job->plan.waves.size(); ++wave)
      std::ranges::copy(job->plan.waves[wave], std::back_inserter(plan.waves[wave]));
  }
  return plan;
}

std::vector<AgentTask> fetch_work(const ServiceClient& service, const std::string& cluster) {
  const json reply = service.send({.path = work_path(cluster)});
  if (!member(reply, "work").is_array()) throw ApiError(200, "the service's reply has no list of work");
  std::vector<AgentTask> tasks;
  for (const json& entry : member(reply, "work")) tasks.push_back(read_task(entry));
  return tasks;
}

void send_news(const ServiceClient& service, const std::string& cluster, const std::string& task,
               const TaskNews& news) {
  json body = {{"state", news.state}};
  if (!news.reason.empty()) body["reason"] = fmt::format("{:.1000}", news.reason);
  if (!news.nodes.empty()) body["nodes"] = news.nodes;
  if (!news.effects.is_null()) body["effects"] = news.effects;
  for (const auto& [job, succeeded, exit_code] : news.parts) {
    json part = {{"job", job}, {"state", succeeded ? "succeeded" : "failed"}};
    if (exit_code) part["exit_code"] = *exit_code;
    body["parts"].push_back(std::move(part));
  }
  service.send({.method = "POST",
                .path = fmt::format("{}/{}", work_path(cluster), url_escaped(task)),
                .body = body.dump(-1, ' ', false, json::error_handler_t::replace)});
}

}  // namespace stowage
