#include "service/store/store.hpp"

#include <algorithm>
#include <cerrno>
#include <limits>

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/phrases.hpp"
#include "formats/output/write_file.hpp"
#include "service/store/schema.hpp"
#include "service/store/store_error.hpp"

namespace stowage::service {
namespace {

using Row = Database::Row;

/// A new file is readable by its owner alone, as manifests may hold secrets.
std::string writable_path(const std::filesystem::path& file) {
  // SQLite gives some relative names, such as ":memory:", a meaning that would lose every job.
  const std::filesystem::path path = std::filesystem::current_path() / file;
  if (const int made = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600); made >= 0) {
    close(made);
  } else if (errno != EEXIST || access(path.c_str(), W_OK) != 0) {
    fail_to_write(file, errno);
  }
  return path;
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

template <typename State>
State state_in(Row row, int at) {
  return static_cast<State>(row.getColumn(at).getInt());
}

std::optional<int> exit_code_in(Row row, int at) {
  return row.isColumnNull(at) ? std::nullopt : std::optional(row.getColumn(at).getInt());
}

Time time_in(Row row, int at) { return Time(row.getColumn(at).getDouble()); }

std::optional<Time> any_time_in(Row row, int at) {
  return row.isColumnNull(at) ? std::nullopt : std::optional(time_in(row, at));
}

std::optional<double> seconds_of(std::optional<Time> time) {
  return time ? std::optional(time->count()) : std::nullopt;
}

Id id_of(Row row) { return row.getColumn(0); }

std::string text_of(Row row) { return row.getColumn(0).getString(); }

JobRecord job_of(Row row) {
  return {row.getColumn(0),
          row.getColumn(1).getString(),
          row.getColumn(2),
          time_in(row, 3),
          state_in<JobState>(row, 4),
          row.getColumn(5),
          time_in(row, 6),
          lines_of(row.getColumn(7).getString()),
          row.getColumn(8).getString(),
          exit_code_in(row, 9)};
}

WorkRecord work_of(Row row) {
  return {row.getColumn(0),
          row.getColumn(1).getString(),
          row.getColumn(2),
          state_in<WorkState>(row, 3),
          row.getColumn(4).getInt() != 0,
          row.getColumn(5),
          lines_of(row.getColumn(6).getString()),
          row.getColumn(7).getString(),
          row.getColumn(8).getString()};
}

PartRecord part_of(Row row) {
  return {row.getColumn(0), row.getColumn(1), row.getColumn(2).getString(), state_in<WorkState>(row, 3),
          exit_code_in(row, 4)};
}

PlanRecord plan_of(Row row) {
  return {row.getColumn(0),
          row.getColumn(1).getString(),
          row.getColumn(2).getString(),
          state_in<PlanState>(row, 3),
          row.getColumn(4),
          time_in(row, 5),
          time_in(row, 6),
          row.getColumn(7).getString(),
          row.getColumn(8).getString(),
          row.getColumn(9).getString(),
          {row.getColumn(10).getString(), lines_of(row.getColumn(11).getString()),
           lines_of(row.getColumn(12).getString()), lines_of(row.getColumn(13).getString())},
          row.getColumn(14),
          any_time_in(row, 15),
          any_time_in(row, 16)};
}

ClusterRecord cluster_of(Row row) {
  return {text_of(row), any_time_in(row, 1), row.getColumn(2).getString()};
}

template <std::size_t States>
std::array<std::int64_t, States> counts_of(const Database& database, const char* sql) {
  std::array<std::int64_t, States> counts{};
  for (SQLite::Statement query(database, sql); query.executeStep();)
    counts.at(id_of(query)) = query.getColumn(1);
  return counts;
}

/// A query for each state, since the index by state then spares reading the records of the others.
template <typename Record>
std::vector<Record> latest_of(Database& database, Record (*read)(Row), const char* sql,
                              const Store::Search& search, const auto&... more) {
  const Id before = search.before == 0 ? std::numeric_limits<Id>::max() : search.before;
  std::vector<Record> records;
  for (const int state : search.states)
    std::ranges::move(database.all(read, sql, state, before, search.limit, more...),
                      std::back_inserter(records));
  std::ranges::sort(records, std::greater(), &Record::id);
  records.resize(std::min<std::size_t>(records.size(), search.limit));
  return records;
}

}  // namespace

Store::Store(const std::optional<std::filesystem::path>& file)
    : database_(file ? writable_path(*file) : ":memory:", SQLite::OPEN_READWRITE) {
  try {
    take_and_migrate(database_);
  } catch (const StoreError& error) {
    if (error.getErrorCode() == SQLITE_BUSY) throw StoreError("another process is using the database");
    throw;
  }
  identity_ = database_.execAndGet("SELECT value FROM identity").getString();
}

void Store::begin() { database_.run("BEGIN"); }

void Store::commit() { database_.run("COMMIT"); }

void Store::roll_back() {
  // After some failures SQLite has done so itself.
  if (sqlite3_get_autocommit(database_.getHandle()) == 0) database_.run("ROLLBACK");
}

Id Store::add_job(const JobRecord& job, std::string_view key, std::string_view body) {
  database_.run("INSERT INTO jobs (name, replicas, submitted) VALUES (?, ?, ?)", job.name, job.replicas,
                job.submitted.count());
  const Id id = database_.getLastInsertRowid();
  database_.run("INSERT INTO requests VALUES (?, nullif(?, ''), ?)", id, key, body);
  return id;
}

void Store::update(const JobRecord& job) {
  database_.run(
      "UPDATE jobs SET state = ?, attempts = ?, retry_at = ?, reasons = ?, submission = ?, exit_code = ? "
      "WHERE id = ?",
      job.state, job.attempts, job.retry_at.count(), joined(job.reasons), job.submission, job.exit_code,
      job.id);
}

std::optional<JobRecord> Store::job(Id id) {
  return database_.first(job_of, "SELECT * FROM jobs WHERE id = ?", id);
}

std::optional<Id> Store::job_with_key(std::string_view key) {
  return database_.first(id_of, "SELECT job FROM requests WHERE key = ?", key);
}

std::string Store::body_of(Id job) {
  return database_.all(text_of, "SELECT body FROM requests WHERE job = ?", job).at(0);
}

std::vector<JobRecord> Store::jobs(std::optional<JobState> state, Page page) {
  if (!state)
    return database_.all(job_of, "SELECT * FROM jobs WHERE id > ? ORDER BY id LIMIT ?", page.after,
                         page.limit);
  return database_.all(job_of, "SELECT * FROM jobs WHERE state = ? AND id > ? ORDER BY id LIMIT ?", *state,
                       page.after, page.limit);
}

std::vector<JobRecord> Store::find_jobs(const Search& search) {
  return latest_of(
      database_, job_of,
      "SELECT * FROM jobs WHERE state = ?1 AND id < ?2 AND (?4 = '' OR CAST(id AS TEXT) = ?4 OR "
      "instr(lower(name), lower(?4)) OR lower(submission) = lower(?4)) ORDER BY id DESC LIMIT ?3",
      search, search.text);
}

std::array<std::int64_t, job_states.size()> Store::job_counts() {
  return counts_of<job_states.size()>(database_, "SELECT state, count(*) FROM jobs GROUP BY state");
}

Id Store::add_work(const WorkRecord& work) {
  database_.run("INSERT INTO work (cluster, proposal, replicas, nodes, plan) VALUES (?, ?, ?, ?, ?)",
                work.cluster, work.proposal, work.replicas, joined(work.nodes), work.plan);
  return database_.getLastInsertRowid();
}

void Store::update(const WorkRecord& work) {
  database_.run(
      "UPDATE work SET state = ?1, cancelled = ?2, nodes = ?3, reason = ?4, plan = iif(?1 < 2, plan, '') "
      "WHERE id = ?5",
      work.state, work.cancelled, joined(work.nodes), work.reason, work.id);
}

std::optional<WorkRecord> Store::work(Id id) {
  return database_.first(work_of,
                         "SELECT id, cluster, proposal, state, cancelled, replicas, nodes, reason, '' "
                         "FROM work WHERE id = ?",
                         id);
}

std::vector<WorkRecord> Store::unfinished_work(std::string_view cluster) {
  return database_.all(work_of, "SELECT * FROM work WHERE cluster = ? AND state < 2 ORDER BY id", cluster);
}

void Store::put(const PartRecord& part) {
  database_.run("REPLACE INTO parts VALUES (?, ?, ?, ?, ?)", part.work, part.job, part.container, part.state,
                part.exit_code);
}

void Store::drop_parts_of(Id job) { database_.run("DELETE FROM parts WHERE job = ?", job); }

std::vector<PartRecord> Store::parts_of_job(Id job) {
  return database_.all(part_of, "SELECT * FROM parts WHERE job = ? ORDER BY work", job);
}

std::vector<PartRecord> Store::parts_of_work(Id work) {
  return database_.all(part_of, "SELECT * FROM parts WHERE work = ? ORDER BY job", work);
}

Id Store::add_plan(const PlanRecord& plan) {
  database_.run(
      "INSERT INTO plans (cluster, kind, moves, created, expires, reason, steps, plan, why, undone, "
      "fatal_nodes, hot_nodes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      plan.cluster, plan.kind, plan.moves, plan.created.count(), plan.expires.count(), plan.reason,
      plan.steps, plan.plan, plan.account.why, joined(plan.account.undone), joined(plan.account.fatal_nodes),
      joined(plan.account.hot_nodes));
  return database_.getLastInsertRowid();
}

void Store::number_plans_after(Id id) {
  database_.run("DELETE FROM sqlite_sequence WHERE name = 'plans' AND seq < ?", id);
  database_.run(
      "INSERT INTO sqlite_sequence SELECT 'plans', ? WHERE 'plans' NOT IN (SELECT name FROM sqlite_sequence)",
      id);
}

void Store::update(const PlanRecord& plan) {
  database_.run("UPDATE plans SET state = ?, reason = ?, revision = ?, changed = ?, started = ? WHERE id = ?",
                plan.state, plan.reason, plan.revision, seconds_of(plan.changed), seconds_of(plan.started),
                plan.id);
}

std::optional<PlanRecord> Store::plan(Id id) {
  return database_.first(plan_of, "SELECT * FROM plans WHERE id = ?", id);
}

std::vector<PlanRecord> Store::plans(std::optional<PlanState> state, Page page) {
  return database_.all(
      plan_of, "SELECT * FROM plans WHERE (?1 IS NULL OR state = ?1) AND id > ?2 ORDER BY id LIMIT ?3", state,
      page.after, page.limit);
}

std::vector<PlanRecord> Store::find_plans(const Search& search) {
  return latest_of(database_, plan_of,
                   "SELECT id, cluster, kind, state, moves, created, expires, reason, '', '', why, undone, "
                   "fatal_nodes, hot_nodes, revision, changed, started FROM plans WHERE id IN "
                   "(SELECT id FROM plans WHERE state = ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3)",
                   search);
}

std::vector<PlanRecord> Store::open_plans(std::string_view cluster) {
  return database_.all(
      plan_of, "SELECT * FROM plans WHERE state IN (?, ?) AND cluster = ? AND started IS NULL ORDER BY id",
      PlanState::waiting, PlanState::approved, cluster);
}

std::vector<PlanRecord> Store::plans_expiring(PlanState state, Time by) {
  return database_.all(plan_of, "SELECT * FROM plans WHERE state = ? AND expires <= ?", state, by.count());
}

std::array<std::int64_t, plan_states.size()> Store::plan_counts() {
  return counts_of<plan_states.size()>(database_, "SELECT state, count(*) FROM plans GROUP BY state");
}

bool Store::has_plan_in_the_way(std::string_view cluster, std::string_view steps, Time now) {
  return database_
      .first(id_of,
             "SELECT id FROM plans WHERE cluster = ? AND (state = ? OR (state IN (?, ?) AND expires > ? "
             "AND steps = ?))",
             cluster, PlanState::approved, PlanState::waiting, PlanState::rejected, now.count(), steps)
      .has_value();
}

void Store::set_reported(std::string_view cluster, Time time) {
  database_.run(
      "INSERT INTO clusters (name, reported) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET reported = ?2",
      cluster, time.count());
}

void Store::set_guide(std::string_view cluster, std::string_view plan) {
  database_.run("INSERT INTO clusters (name, guide) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET guide = ?2",
                cluster, plan);
}

std::vector<ClusterRecord> Store::clusters() { return database_.all(cluster_of, "SELECT * FROM clusters"); }

}  // namespace stowage::service
