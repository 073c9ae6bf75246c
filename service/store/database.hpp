#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>

namespace stowage::service {

/// A connection that prepares each statement once, for one thread at a time. `sql` must be a literal, as it
/// is remembered by its address.
class Database : public SQLite::Database {
 public:
  using SQLite::Database::Database;
  using Row = const SQLite::Statement&;

  void run(const char* sql, const auto&... values) { statement(sql, values...).exec(); }

  template <typename Record>
  std::vector<Record> all(Record (*read)(Row), const char* sql, const auto&... values) {
    std::vector<Record> records;
    for (SQLite::Statement& query = statement(sql, values...); query.executeStep();)
      records.push_back(read(query));
    return records;
  }

  template <typename Record>
  std::optional<Record> first(Record (*read)(Row), const char* sql, const auto&... values) {
    std::vector<Record> records = all(read, sql, values...);
    return records.empty() ? std::nullopt : std::optional(std::move(records.front()));
  }

 private:
  SQLite::Statement& statement(const char* sql, const auto&... values) {
    SQLite::Statement& prepared = statements_.try_emplace(sql, *this, sql).first->second;
    prepared.tryReset();
    [[maybe_unused]] int at = 0;
    (bind(prepared, ++at, values), ...);
    return prepared;
  }

  template <typename Value>
  static void bind(SQLite::Statement& to, int at, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      to.bind(at, static_cast<int>(value));
    } else if constexpr (std::is_same_v<Value, std::string_view>) {
      to.bind(at, std::string(value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? bind(to, at, *value) : to.bind(at);
    } else {
      to.bind(at, value);
    }
  }

  std::map<const char*, SQLite::Statement> statements_;
};

}  // namespace stowage::service
