// The store's loops and rounds.

#include "service/loop/stored_forms.hpp"
#include "service/store/store.hpp"

namespace stowage::service {
namespace {

LoopRecord loop_of(Database::Row row) {
  return {row.getColumn(0).getString(), row.getColumn(1).getString(), row.getColumn(2).getString()};
}

RoundRecord round_of(Database::Row row) {
  RoundRecord round = parse_round(row.getColumn("record").getString());
  round.id = row.getColumn("id");
  round.cluster = row.getColumn("cluster").getString();
  round.proposal = row.getColumn("proposal");
  return round;
}

}  // namespace

void Store::set_ledger(std::string_view cluster, std::string_view ledger) {
  database_.run("INSERT INTO loops (cluster, ledger) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET ledger = ?2",
                cluster, ledger);
}

void Store::set_sightings(std::string_view cluster, std::string_view sightings) {
  database_.run(
      "INSERT INTO loops (cluster, sightings) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET sightings = ?2",
      cluster, sightings);
}

std::vector<LoopRecord> Store::loops() { return database_.all(loop_of, "SELECT * FROM loops"); }

Id Store::put(const RoundRecord& round) {
  database_.run("REPLACE INTO rounds VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)", round.id, round.cluster,
                round.proposal, round.time.count(), round.until.count(), round.kind.empty() ? 0 : 1,
                stored_form(round));
  return database_.getLastInsertRowid();
}

std::optional<RoundRecord> Store::round_of_plan(Id proposal) {
  if (proposal == 0) return std::nullopt;
  return database_.first(round_of, "SELECT * FROM rounds WHERE proposal = ?", proposal);
}

std::optional<RoundRecord> Store::round_at(std::string_view cluster, Time time) {
  return database_.first(round_of, "SELECT * FROM rounds WHERE cluster = ? AND time = ?", cluster,
                         time.count());
}

std::vector<RoundRecord> Store::rounds(const RoundQuery& query) {
  return database_.all(
      round_of,
      "SELECT * FROM rounds WHERE ?1 IN ('', cluster) AND has_plan >= ?2 AND (?3 = 0 OR id < ?3) "
      "ORDER BY id DESC LIMIT ?4",
      query.cluster, query.only_with_plans ? 1 : 0, query.before, query.limit);
}

}  // namespace stowage::service
