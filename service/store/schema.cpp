#include "service/store/schema.hpp"

#include <fmt/format.h>

#include "service/store/store_error.hpp"

namespace stowage::service {
namespace {

constexpr std::int64_t application_id = 0x53746F77;  // "Stow"

/// Entry N takes schema N to N + 1, and ends by saying so. Never edit one that has been released.
const std::vector<std::vector<const char*>> migrations = {
    {
        "PRAGMA application_id = 0x53746F77",
        "CREATE TABLE identity (value TEXT NOT NULL)",
        "INSERT INTO identity VALUES (lower(hex(randomblob(4))))",
        R"(CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, replicas INTEGER NOT NULL,
         submitted REAL NOT NULL, state INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0,
         retry_at REAL NOT NULL DEFAULT 0, reasons TEXT NOT NULL DEFAULT '',
         submission TEXT NOT NULL DEFAULT '', exit_code INTEGER))",
        "CREATE INDEX jobs_by_state ON jobs (state)",
        "CREATE TABLE requests (job INTEGER PRIMARY KEY, key TEXT UNIQUE, body TEXT NOT NULL)",
        R"(CREATE TABLE work (id INTEGER PRIMARY KEY AUTOINCREMENT, cluster TEXT NOT NULL, proposal INTEGER NOT NULL,
         state INTEGER NOT NULL DEFAULT 0, cancelled INTEGER NOT NULL DEFAULT 0, replicas INTEGER NOT NULL,
         nodes TEXT NOT NULL, reason TEXT NOT NULL DEFAULT '', plan TEXT NOT NULL))",
        "CREATE INDEX unfinished_work ON work (cluster) WHERE state < 2",
        R"(CREATE TABLE parts (work INTEGER NOT NULL, job INTEGER NOT NULL, container TEXT NOT NULL,
         state INTEGER NOT NULL, exit_code INTEGER, PRIMARY KEY (work, job)) WITHOUT ROWID)",
        "CREATE INDEX parts_by_job ON parts (job)",
        R"(CREATE TABLE plans (id INTEGER PRIMARY KEY AUTOINCREMENT, cluster TEXT NOT NULL, kind TEXT NOT NULL,
         state INTEGER NOT NULL DEFAULT 0, moves INTEGER NOT NULL, created REAL NOT NULL, expires REAL NOT NULL,
         reason TEXT NOT NULL DEFAULT '', steps TEXT NOT NULL, plan TEXT NOT NULL))",
        "CREATE INDEX plans_by_state ON plans (state, expires)",
        "CREATE TABLE clusters (name TEXT PRIMARY KEY, reported REAL, guide TEXT NOT NULL DEFAULT '')",
        "PRAGMA user_version = 1",
    },
    {
        "ALTER TABLE jobs ADD COLUMN ended REAL",
        "CREATE INDEX finished_jobs ON jobs (ended) WHERE state >= 5",
        "CREATE INDEX work_of_plans ON work (proposal) WHERE proposal != 0",
        R"(CREATE TABLE loops (cluster TEXT PRIMARY KEY, ledger TEXT NOT NULL DEFAULT '',
         sightings TEXT NOT NULL DEFAULT ''))",
        R"(CREATE TABLE rounds (id INTEGER PRIMARY KEY AUTOINCREMENT, cluster TEXT NOT NULL, proposal INTEGER NOT NULL,
         time REAL NOT NULL, until REAL NOT NULL, has_plan INTEGER NOT NULL, record TEXT NOT NULL))",
        "CREATE INDEX rounds_by_time ON rounds (cluster, time)",
        "CREATE INDEX rounds_of_plans ON rounds (proposal)",
        "ALTER TABLE plans ADD COLUMN why TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE plans ADD COLUMN undone TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE plans ADD COLUMN fatal_nodes TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE plans ADD COLUMN hot_nodes TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE plans ADD COLUMN revision INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE plans ADD COLUMN changed REAL",
        "ALTER TABLE plans ADD COLUMN started REAL",
        "PRAGMA user_version = 2",
    }};

std::int64_t number(Database& database, const char* sql) { return database.execAndGet(sql).getInt64(); }

}  // namespace

void take_and_migrate(Database& database) {
  database.exec("PRAGMA locking_mode = EXCLUSIVE");
  const std::int64_t version = number(database, "PRAGMA user_version");
  const bool is_new = version == 0 && number(database, "SELECT count(*) FROM sqlite_master") == 0;
  if (!is_new && (version < 1 || number(database, "PRAGMA application_id") != application_id))
    throw StoreError("it is another program's database");
  if (version > std::ssize(migrations)) {
    throw StoreError(fmt::format("it has schema {}, but this Stowage knows only up to {}; use a newer one",
                                 version, migrations.size()));
  }
  database.exec("PRAGMA journal_mode = WAL");
  database.exec("PRAGMA synchronous = FULL");
  database.exec("BEGIN EXCLUSIVE");
  for (auto step = migrations.begin() + version; step != migrations.end(); ++step) {
    for (const char* sql : *step) database.exec(sql);
  }
  database.exec("COMMIT");
}

}  // namespace stowage::service
