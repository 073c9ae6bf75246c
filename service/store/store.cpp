#include "service/store/store.hpp"

#include <algorithm>

#include "base/phrases.hpp"
#include "service/store/schema.hpp"

namespace stowage::service {
namespace {

using Row = Database::Row;
using Value = Database::Value;

template <typename State>
Value code(State state) {
  return static_cast<std::int64_t>(state);
}

Value or_null(std::optional<int> number) { return number ? Value(std::int64_t{*number}) : Value(); }

int small(const Database::Cell& cell) { return static_cast<int>(cell.whole); }

std::optional<int> maybe(const Database::Cell& cell) {
  return cell.null ? std::nullopt : std::optional(small(cell));
}

/// A line each. `printable` leaves no line end in one.
std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(printable(line)).push_back('\n');
  return text;
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    lines.emplace_back(text.substr(0, end));
  return lines;
}

JobRecord job_of(const Row& row) {
  return {row[0].whole,
          row[1].text,
          small(row[2]),
          Time(row[3].number),
          static_cast<JobState>(row[4].whole),
          small(row[5]),
          Time(row[6].number),
          lines_of(row[7].text),
          row[8].text,
          maybe(row[9])};
}

WorkRecord work_of(const Row& row) {
  return {row[0].whole,      row[1].text,   row[2].whole,          static_cast<WorkState>(row[3].whole),
          row[4].whole != 0, small(row[5]), lines_of(row[6].text), row[7].text,
          row[8].text};
}

PartRecord part_of(const Row& row) {
  return {row[0].whole, row[1].whole, row[2].text, static_cast<WorkState>(row[3].whole), maybe(row[4])};
}

PlanRecord plan_of(const Row& row) {
  return {row[0].whole,  row[1].text,         row[2].text,         static_cast<PlanState>(row[3].whole),
          small(row[4]), Time(row[5].number), Time(row[6].number), row[7].text,
          row[8].text,   row[9].text};
}

ClusterRecord cluster_of(const Row& row) {
  return {row[0].text, row[1].null ? std::nullopt : std::optional(Time(row[1].number)), row[2].text};
}

template <typename Record>
std::vector<Record> all(const std::vector<Row>& rows, Record (*read)(const Row&)) {
  std::vector<Record> records(rows.size());
  std::ranges::transform(rows, records.begin(), read);
  return records;
}

template <typename Record>
std::optional<Record> first(const std::vector<Row>& rows, Record (*read)(const Row&)) {
  return rows.empty() ? std::nullopt : std::optional(read(rows.front()));
}

template <std::size_t States>
std::array<std::int64_t, States> counts_of(const std::vector<Row>& rows) {
  std::array<std::int64_t, States> counts{};
  for (const Row& row : rows) counts.at(row[0].whole) = row[1].whole;
  return counts;
}

}  // namespace

Store::Store(const std::filesystem::path& file) : database_(file) {
  take_and_migrate(database_);
  identity_ = database_.run("SELECT value FROM identity").at(0).at(0).text;
}

void Store::begin() { database_.run("BEGIN"); }

void Store::commit() { database_.run("COMMIT"); }

void Store::roll_back() {
  // After some failures SQLite has done so itself.
  if (database_.in_transaction()) database_.run("ROLLBACK");
}

Id Store::add_job(const JobRecord& job, std::string_view key, std::string_view body) {
  database_.run("INSERT INTO jobs (name, replicas, submitted) VALUES (?, ?, ?)",
                {job.name, job.replicas, job.submitted.count()});
  const Id id = database_.last_id();
  database_.run("INSERT INTO requests VALUES (?, nullif(?, ''), ?)", {id, key, body});
  return id;
}

void Store::update(const JobRecord& job) {
  database_.run(
      "UPDATE jobs SET state = ?, attempts = ?, retry_at = ?, reasons = ?, submission = ?, exit_code = ? "
      "WHERE id = ?",
      {code(job.state), job.attempts, job.retry_at.count(), joined(job.reasons), job.submission,
       or_null(job.exit_code), job.id});
}

std::optional<JobRecord> Store::job(Id id) {
  return first(database_.run("SELECT * FROM jobs WHERE id = ?", {id}), job_of);
}

std::optional<Id> Store::job_with_key(std::string_view key) {
  const std::vector<Row> rows = database_.run("SELECT job FROM requests WHERE key = ?", {key});
  return rows.empty() ? std::nullopt : std::optional(rows[0][0].whole);
}

std::string Store::body_of(Id job) {
  return database_.run("SELECT body FROM requests WHERE job = ?", {job}).at(0).at(0).text;
}

std::vector<JobRecord> Store::jobs(std::optional<JobState> state, Page page) {
  if (!state)
    return all(database_.run("SELECT * FROM jobs WHERE id > ? ORDER BY id LIMIT ?", {page.after, page.limit}),
               job_of);
  return all(database_.run("SELECT * FROM jobs WHERE state = ? AND id > ? ORDER BY id LIMIT ?",
                           {code(*state), page.after, page.limit}),
             job_of);
}

std::array<std::int64_t, job_states.size()> Store::job_counts() {
  return counts_of<job_states.size()>(database_.run("SELECT state, count(*) FROM jobs GROUP BY state"));
}

Id Store::add_work(const WorkRecord& work) {
  database_.run("INSERT INTO work (cluster, proposal, replicas, nodes, plan) VALUES (?, ?, ?, ?, ?)",
                {work.cluster, work.proposal, work.replicas, joined(work.nodes), work.plan});
  return database_.last_id();
}

void Store::update(const WorkRecord& work) {
  database_.run(
      "UPDATE work SET state = ?1, cancelled = ?2, nodes = ?3, reason = ?4, plan = iif(?1 < 2, plan, '') "
      "WHERE id = ?5",
      {code(work.state), code(work.cancelled), joined(work.nodes), work.reason, work.id});
}

std::optional<WorkRecord> Store::work(Id id) {
  return first(database_.run("SELECT id, cluster, proposal, state, cancelled, replicas, nodes, reason, '' "
                             "FROM work WHERE id = ?",
                             {id}),
               work_of);
}

std::vector<WorkRecord> Store::unfinished_work(std::string_view cluster) {
  return all(database_.run("SELECT * FROM work WHERE cluster = ? AND state < 2 ORDER BY id", {cluster}),
             work_of);
}

void Store::put(const PartRecord& part) {
  database_.run("REPLACE INTO parts VALUES (?, ?, ?, ?, ?)",
                {part.work, part.job, part.container, code(part.state), or_null(part.exit_code)});
}

void Store::drop_parts_of(Id job) { database_.run("DELETE FROM parts WHERE job = ?", {job}); }

std::vector<PartRecord> Store::parts_of_job(Id job) {
  return all(database_.run("SELECT * FROM parts WHERE job = ? ORDER BY work", {job}), part_of);
}

std::vector<PartRecord> Store::parts_of_work(Id work) {
  return all(database_.run("SELECT * FROM parts WHERE work = ? ORDER BY job", {work}), part_of);
}

Id Store::add_plan(const PlanRecord& plan) {
  database_.run(
      "INSERT INTO plans (cluster, kind, moves, created, expires, steps, plan) VALUES (?, ?, ?, ?, ?, ?, ?)",
      {plan.cluster, plan.kind, plan.moves, plan.created.count(), plan.expires.count(), plan.steps,
       plan.plan});
  return database_.last_id();
}

void Store::update(const PlanRecord& plan) {
  database_.run("UPDATE plans SET state = ?, reason = ? WHERE id = ?",
                {code(plan.state), plan.reason, plan.id});
}

std::optional<PlanRecord> Store::plan(Id id) {
  return first(database_.run("SELECT * FROM plans WHERE id = ?", {id}), plan_of);
}

std::vector<PlanRecord> Store::plans(std::optional<PlanState> state, Page page) {
  return all(
      database_.run("SELECT * FROM plans WHERE (?1 IS NULL OR state = ?1) AND id > ?2 ORDER BY id LIMIT ?3",
                    {state ? code(*state) : Value(), page.after, page.limit}),
      plan_of);
}

std::vector<PlanRecord> Store::plans_expiring(PlanState state, Time by) {
  return all(database_.run("SELECT * FROM plans WHERE state = ? AND expires <= ?", {code(state), by.count()}),
             plan_of);
}

std::array<std::int64_t, plan_states.size()> Store::plan_counts() {
  return counts_of<plan_states.size()>(database_.run("SELECT state, count(*) FROM plans GROUP BY state"));
}

bool Store::has_plan_in_the_way(std::string_view cluster, std::string_view steps, Time now) {
  return !database_
              .run(
                  "SELECT 1 FROM plans WHERE cluster = ? AND (state = ? OR (state IN (?, ?) AND expires > ? "
                  "AND steps = ?))",
                  {cluster, code(PlanState::approved), code(PlanState::waiting), code(PlanState::rejected),
                   now.count(), steps})
              .empty();
}

void Store::set_reported(std::string_view cluster, Time time) {
  database_.run(
      "INSERT INTO clusters (name, reported) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET reported = ?2",
      {cluster, time.count()});
}

void Store::set_guide(std::string_view cluster, std::string_view plan) {
  database_.run("INSERT INTO clusters (name, guide) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET guide = ?2",
                {cluster, plan});
}

std::vector<ClusterRecord> Store::clusters() {
  return all(database_.run("SELECT * FROM clusters"), cluster_of);
}

}  // namespace stowage::service
