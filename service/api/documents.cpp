#include "service/api/documents.hpp"

#include <algorithm>
#include <limits>

#include <nlohmann/json.hpp>

#include "base/phrases.hpp"
#include "formats/document/binding.hpp"
#include "service/api/values.hpp"

namespace stowage::service {
namespace {

constexpr std::size_t longest_reason = 2000;

/// A stored plan is JSON already, and may be large.
std::string with_plan(const Document& document, const std::string& plan) {
  std::string text = text_of(document);
  if (!plan.empty()) text.insert(text.size() - 1, ",\"plan\":" + plan);
  return text;
}

Document amounts_of(const Resources& resources) {
  Document amounts = Document::object();
  for (const auto& [resource, amount] : resources)
    amounts[resource] = in_natural_units(resource, static_cast<double>(amount));
  return amounts;
}

Document queue_of(const QueueStanding& queue) {
  return {{"queue", queue.queue},
          {"accessible", queue.accessible},
          {"stopped", queue.stopped},
          {"guarantee_share", queue.guarantee_share},
          {"maximum_share", queue.maximum_share},
          {"guarantee", amounts_of(queue.guarantee)},
          {"maximum", amounts_of(queue.maximum)},
          {"used", amounts_of(queue.used)},
          {"over_guarantee", amounts_of(queue.over_guarantee)},
          {"borrowed", amounts_of(queue.borrowed)}};
}

WorkState state_of(const JsonField& object, std::initializer_list<WorkState> allowed) {
  const auto field = object.find("state");
  if (!field) object.fail_key(R"(has no "state")");
  std::vector<std::string_view> names;
  for (const WorkState state : allowed) {
    if (names.emplace_back(work_states.at(static_cast<int>(state))) == field->text()) return state;
  }
  field->fail("is not known; " + suggest(field->text(), names));
}

std::optional<JsonField> given(const JsonField& object, std::string_view key) {
  auto field = object.find(key);
  return field && field->is(JsonValue::Kind::null) ? std::nullopt : field;
}

PartRecord part_of(const JsonField& entry) {
  PartRecord part{.state = state_of(entry, {WorkState::succeeded, WorkState::failed})};
  const auto job = given(entry, "job");
  if (!job) entry.fail_key(R"(has no "job")");
  std::uint64_t id = 0;
  bind::whole(id).read(*job);
  part.job = static_cast<Id>(id);
  if (const auto code = given(entry, "exit_code"))
    bind::whole(part.exit_code.emplace(), std::numeric_limits<int>::min()).read(*code);
  return part;
}

std::vector<std::string> names_in(const JsonField& object, std::string_view key) {
  std::vector<std::string> names;
  if (const auto list = given(object, key)) {
    for (const JsonField& name : list->items()) names.emplace_back(name.text());
  }
  return names;
}

Effects effects_of(const JsonField& object) {
  Effects effects{0,
                  names_in(object, "workloads"),
                  names_in(object, "nodes"),
                  names_in(object, "released"),
                  names_in(object, "unremovable"),
                  names_in(object, "scarce")};
  if (const auto moves = given(object, "moves")) bind::whole(effects.moves, 0).read(*moves);
  return effects;
}

}  // namespace

std::string document_of(const JobView& job) {
  const JobRecord& record = job.job;
  Document placements = Document::array();
  for (const WorkRecord& work : job.placements)
    placements.push_back({{"cluster", work.cluster},
                          {"state", work_states.at(static_cast<int>(work.state))},
                          {"replicas", work.replicas},
                          {"nodes", work.nodes}});
  return text_of({{"id", record.id},
                  {"name", record.name},
                  {"state", job_states.at(static_cast<int>(record.state))},
                  {"replicas", record.replicas},
                  {"submitted", moment(record.submitted)},
                  {"attempts", record.attempts},
                  {"reasons", record.reasons},
                  {"submission", or_null(record.submission)},
                  {"placements", std::move(placements)},
                  {"exit_code", or_null(record.exit_code)}});
}

std::string document_of(const Job& request) {
  constexpr std::array kinds = {"listed", "Deployment", "ReplicaSet", "StatefulSet", "Job", "Pod"};
  return text_of({{"kind", kinds.at(static_cast<int>(request.kind))},
                  {"namespace", or_null(request.pod.space)},
                  {"image", or_null(request.image)},
                  {"requests", amounts_of(request.pod.requests)},
                  {"priority", request.pod.priority},
                  {"queue", or_null(request.queue)},
                  {"clusters", request.reach.clusters},
                  {"regions", request.reach.regions}});
}

std::string document_of(const WorkView& work) {
  Document parts = Document::array();
  for (const PartRecord& part : work.parts)
    parts.push_back({{"job", part.job}, {"container", part.container}});
  Document document = {{"id", work.work.id},
                       {"kind", work.work.proposal == 0 ? "job" : "plan"},
                       {"state", work_states.at(static_cast<int>(work.work.state))},
                       {"cancelled", work.work.cancelled},
                       {"parts", std::move(parts)}};
  if (const std::optional<RoundRecord>& round = work.round) {
    document["round"] = {
        {"id", round->id}, {"deadline", moment(round->deadline)}, {"most_moves", or_null(round->most_moves)}};
  }
  return with_plan(document, work.work.plan);
}

std::string document_of(const PlanRecord& plan) {
  return with_plan({{"id", plan.id},
                    {"cluster", plan.cluster},
                    {"kind", plan.kind},
                    {"state", name_of(plan.state)},
                    {"moves", plan.moves},
                    {"created", moment(plan.created)},
                    {"expires", moment(plan.expires)},
                    {"reason", or_null(plan.reason)},
                    {"why", or_null(plan.account.why)},
                    {"undone", plan.account.undone},
                    {"revision", plan.revision},
                    {"changed", moment(plan.changed)},
                    {"started", moment(plan.started)}},
                   plan.plan);
}

std::string document_of(const ClusterView& cluster, Time now) {
  const ClusterStanding& standing = cluster.standing;
  const auto if_known = [&](Document value) { return cluster.has_state ? std::move(value) : Document(); };
  return text_of({{"name", standing.name},
                  {"stale", cluster.stale},
                  {"reported", moment(cluster.reported)},
                  {"age", cluster.reported ? Document((now - *cluster.reported).count()) : Document()},
                  {"unavailable", or_null(standing.unavailable)},
                  {"has_plan", cluster.guided},
                  {"unfinished", cluster.unfinished},
                  {"region", or_null(standing.region)},
                  {"grade", if_known(name_of(standing.grade))},
                  {"causes", cluster.causes},
                  {"nodes", if_known(standing.nodes)},
                  {"health", if_known(standing.health)},
                  {"load", if_known(standing.load)},
                  {"room", if_known(standing.room)},
                  {"free", amounts_of(standing.free)},
                  {"warnings", standing.warnings}});
}

std::string document_of(const QueueReport& queues) {
  Document partitions = Document::array();
  for (const PartitionStanding& partition : queues.partitions) {
    Document list = Document::array();
    for (const QueueStanding& queue : partition.queues) list.push_back(queue_of(queue));
    partitions.push_back({{"partition", or_null(partition.label)},
                          {"exclusive", partition.exclusive},
                          {"nodes", partition.nodes},
                          {"waiting", partition.waiting},
                          {"queues", std::move(list)}});
  }
  return text_of({{"partitions", std::move(partitions)}, {"warnings", queues.warnings}});
}

std::string session_document(bool is_operator, Time now) {
  return text_of({{"role", is_operator ? "operator" : "client"}, {"time", moment(now)}});
}

Outcome read_outcome(std::string_view body) {
  using enum WorkState;
  const std::string file = "the outcome";
  const JsonValue document = parse_json(body, file);
  const JsonField root{document, file};
  Outcome outcome{state_of(root, {started, refused, succeeded, failed, cancelled})};
  if (const auto reason = given(root, "reason"))
    outcome.reason = printable(reason->text().substr(0, longest_reason));
  outcome.nodes = names_in(root, "nodes");
  if (const auto effects = given(root, "effects")) outcome.effects = effects_of(*effects);
  if (const auto parts = given(root, "parts")) {
    for (const JsonField& entry : parts->items()) outcome.parts.push_back(part_of(entry));
  }
  return outcome;
}

}  // namespace stowage::service
