// How the store lets go of what has finished.

#include "service/store/store.hpp"

namespace stowage::service {
namespace {

/// Every request waits for a batch.
constexpr int pruned_at_once = 1000;

Id first_id(Database::Row row) { return row.getColumn(0); }

void delete_plan(Database& database, Id plan) {
  database.run("DELETE FROM work WHERE proposal = ? AND proposal != 0", plan);
  database.run("DELETE FROM plans WHERE id = ?", plan);
}

}  // namespace

bool Store::prune_jobs_and_plans(Time now, Seconds keep) {
  database_.run("UPDATE jobs SET ended = ? WHERE state >= 5 AND ended IS NULL", now.count());
  // A cancelled job may have work that its agent has yet to end.
  const std::vector<Id> jobs = database_.all(
      first_id,
      "SELECT id FROM jobs WHERE state >= 5 AND ended <= ? AND NOT EXISTS (SELECT 1 FROM parts JOIN work ON "
      "work.id = parts.work WHERE job = jobs.id AND work.state < 2) LIMIT ?",
      (now - keep).count(), pruned_at_once);
  for (const Id job : jobs) {
    drop_parts_of(job);
    database_.run("DELETE FROM requests WHERE job = ?", job);
    database_.run("DELETE FROM jobs WHERE id = ?", job);
  }
  if (!jobs.empty() && std::ssize(jobs) < pruned_at_once) {
    database_.run(
        "DELETE FROM work WHERE proposal = 0 AND state >= 2 AND NOT EXISTS (SELECT 1 FROM parts WHERE "
        "parts.work = "
        "work.id)");
  }
  const std::vector<Id> plans = database_.all(first_id,
                                              "SELECT id FROM plans WHERE state >= 2 AND expires <= ? AND "
                                              "NOT EXISTS (SELECT 1 FROM work WHERE proposal = "
                                              "plans.id AND proposal != 0 AND work.state < 2) AND NOT EXISTS "
                                              "(SELECT 1 FROM rounds WHERE proposal = plans.id) LIMIT ?",
                                              (now - keep).count(), pruned_at_once);
  for (const Id plan : plans) delete_plan(database_, plan);
  return std::ssize(jobs) == pruned_at_once || std::ssize(plans) == pruned_at_once;
}

bool Store::prune_rounds(Time before) {
  const std::vector<Id> rounds = database_.all(first_id,
                                               "SELECT id FROM rounds WHERE until <= ? AND id NOT IN (SELECT "
                                               "max(id) FROM rounds GROUP BY cluster) AND "
                                               "proposal NOT IN (SELECT proposal FROM work WHERE state < 2 "
                                               "AND proposal != 0 UNION SELECT id FROM plans WHERE "
                                               "state < 2) LIMIT ?",
                                               before.count(), pruned_at_once);
  for (const Id round : rounds) {
    delete_plan(database_, database_.all(first_id, "SELECT proposal FROM rounds WHERE id = ?", round).at(0));
    database_.run("DELETE FROM rounds WHERE id = ?", round);
  }
  return std::ssize(rounds) == pruned_at_once;
}

}  // namespace stowage::service
