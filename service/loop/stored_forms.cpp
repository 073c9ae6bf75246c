#include "service/loop/stored_forms.hpp"

#include <nlohmann/json.hpp>

#include "cluster/input_error.hpp"

template <>
struct nlohmann::adl_serializer<stowage::service::Time> {
  static void to_json(json& to, stowage::service::Time time) { to = time.count(); }
  static void from_json(const json& from, stowage::service::Time& time) {
    time = stowage::service::Time(from.get<double>());
  }
};

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& to, const std::optional<Value>& value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<Value>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<Value>());
  }
};

namespace stowage::service {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Ledger, paused, annotation, resumed, resumed_at, stopped,
                                                stops_duties, applying, ended, grade_before, moves, workloads,
                                                nodes, types, released, rivals, last_plan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ReplicaHistory, families, last_hour, hours_seen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sightings, replicas, nodes, pending, sick, prices,
                                                usual_grade, worse_since)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RoundRecord, time, until, state, kind, reason, took, price,
                                                relative_prices, promised, seen, moves, releases, purchases,
                                                moved, deadline, most_moves)

namespace {

std::string dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <typename Record>
Record parse_stored(const std::string& text) {
  try {
    return text.empty() ? Record{} : nlohmann::json::parse(text).get<Record>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError(std::string("a record of the loop is damaged: ") + error.what());
  }
}

}  // namespace

std::string stored_form(const Ledger& ledger) { return dumped(ledger); }
std::string stored_form(const Sightings& sightings) { return dumped(sightings); }
std::string stored_form(const RoundRecord& round) { return dumped(round); }

Ledger parse_ledger(const std::string& text) { return parse_stored<Ledger>(text); }
Sightings parse_sightings(const std::string& text) { return parse_stored<Sightings>(text); }

RoundRecord parse_round(const std::string& text) {
  auto round = parse_stored<RoundRecord>(text);
  if (static_cast<std::size_t>(round.state) >= round_states.size())
    throw InputError("a round has a state that this release does not know");
  return round;
}

}  // namespace stowage::service
