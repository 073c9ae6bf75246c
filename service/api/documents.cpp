#include "service/api/documents.hpp"

#include <algorithm>
#include <limits>

#include <nlohmann/json.hpp>

#include "base/phrases.hpp"
#include "formats/document/binding.hpp"

namespace stowage::service {
namespace {

using Document = nlohmann::json;

constexpr std::size_t longest_reason = 2000;

std::string text_of(const Document& document) {
  return document.dump(-1, ' ', false, Document::error_handler_t::replace);
}

/// A stored plan is JSON already, and may be large.
std::string with_plan(const Document& document, const std::string& plan) {
  std::string text = text_of(document);
  if (!plan.empty()) text.insert(text.size() - 1, ",\"plan\":" + plan);
  return text;
}

Document or_null(const std::string& text) { return text.empty() ? Document() : Document(text); }

std::string moment(Time time) { return describe_time(static_cast<Timestamp>(time.count())); }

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
                  {"exit_code", record.exit_code ? Document(*record.exit_code) : Document()}});
}

std::string document_of(const WorkView& work) {
  Document parts = Document::array();
  for (const PartRecord& part : work.parts)
    parts.push_back({{"job", part.job}, {"container", part.container}});
  return with_plan({{"id", work.work.id},
                    {"kind", work.work.proposal == 0 ? "job" : "plan"},
                    {"state", work_states.at(static_cast<int>(work.work.state))},
                    {"cancelled", work.work.cancelled},
                    {"parts", std::move(parts)}},
                   work.work.plan);
}

std::string document_of(const PlanRecord& plan) {
  return with_plan({{"id", plan.id},
                    {"cluster", plan.cluster},
                    {"kind", plan.kind},
                    {"state", plan_states.at(static_cast<int>(plan.state))},
                    {"moves", plan.moves},
                    {"created", moment(plan.created)},
                    {"expires", moment(plan.expires)},
                    {"reason", or_null(plan.reason)}},
                   plan.plan);
}

std::string document_of(const ClusterView& cluster, Time now) {
  const ClusterStanding& standing = cluster.standing;
  const auto if_known = [&](Document value) { return cluster.has_state ? std::move(value) : Document(); };
  return text_of({{"name", standing.name},
                  {"stale", cluster.stale},
                  {"reported", cluster.reported ? Document(moment(*cluster.reported)) : Document()},
                  {"age", cluster.reported ? Document((now - *cluster.reported).count()) : Document()},
                  {"unavailable", or_null(standing.unavailable)},
                  {"has_plan", cluster.guided},
                  {"unfinished", cluster.unfinished},
                  {"region", or_null(standing.region)},
                  {"grade", if_known(name_of(standing.grade))},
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

Outcome read_outcome(std::string_view body) {
  using enum WorkState;
  const std::string file = "the outcome";
  const JsonValue document = parse_json(body, file);
  const JsonField root{document, file};
  Outcome outcome{state_of(root, {started, refused, succeeded, failed, cancelled})};
  if (const auto reason = given(root, "reason"))
    outcome.reason = printable(reason->text().substr(0, longest_reason));
  if (const auto nodes = given(root, "nodes")) {
    for (const JsonField& node : nodes->items()) outcome.nodes.emplace_back(node.text());
  }
  if (const auto parts = given(root, "parts")) {
    for (const JsonField& entry : parts->items()) outcome.parts.push_back(part_of(entry));
  }
  return outcome;
}

}  // namespace stowage::service
