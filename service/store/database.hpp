#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace stowage::service {

/// One SQLite connection, for one thread at a time. Every failure throws StoreError.
class Database {
 public:
  using Value = std::variant<std::monostate, std::int64_t, double, std::string_view>;

  struct Cell {
    bool null = true;
    std::int64_t whole = 0;
    double number = 0;
    std::string text;
  };
  using Row = std::vector<Cell>;

  /// A new file is readable by its owner alone, as manifests may hold secrets.
  explicit Database(const std::filesystem::path& file);

  /// `sql` is one statement, and must be a literal: it is prepared once and remembered by its address.
  std::vector<Row> run(const char* sql, std::initializer_list<Value> values = {});

  std::int64_t last_id() const;
  bool in_transaction() const;

 private:
  [[noreturn]] void fail() const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace stowage::service
