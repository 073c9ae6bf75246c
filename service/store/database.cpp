#include "service/store/database.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "formats/output/write_file.hpp"
#include "service/store/store_error.hpp"

namespace stowage::service {
namespace {

int bind_value(sqlite3_stmt* statement, int at, const Database::Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return sqlite3_bind_int64(statement, at, *whole);
  if (const auto* number = std::get_if<double>(&value)) return sqlite3_bind_double(statement, at, *number);
  const auto* text = std::get_if<std::string_view>(&value);
  if (text == nullptr) return sqlite3_bind_null(statement, at);
  return sqlite3_bind_text64(statement, at, text->empty() ? "" : text->data(), text->size(), SQLITE_STATIC,
                             SQLITE_UTF8);
}

Database::Cell cell_at(sqlite3_stmt* statement, int at) {
  const int type = sqlite3_column_type(statement, at);
  if (type == SQLITE_NULL) return {};
  if (type != SQLITE_TEXT)
    return {false, sqlite3_column_int64(statement, at), sqlite3_column_double(statement, at)};
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, at));
  return {.null = false, .text = std::string(text, sqlite3_column_bytes(statement, at))};
}

}  // namespace

Database::Database(const std::filesystem::path& file) : connection_(nullptr, sqlite3_close) {
  // SQLite gives some relative names, such as ":memory:", a meaning that would lose every job.
  const std::filesystem::path path = std::filesystem::current_path() / file;
  if (const int made = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600); made >= 0) {
    close(made);
  } else if (errno != EEXIST || access(path.c_str(), W_OK) != 0) {
    fail_to_write(file, errno);
  }
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  connection_.reset(opened);
  if (result != SQLITE_OK) fail();
}

std::vector<Database::Row> Database::run(const char* sql, std::initializer_list<Value> values) {
  auto& prepared = statements_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
  if (!prepared) {
    sqlite3_stmt* made = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql, -1, &made, nullptr) != SQLITE_OK) fail();
    prepared.reset(made);
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared.get(), sqlite3_reset);
  int at = 0;
  for (const Value& value : values) {
    if (bind_value(statement.get(), ++at, value) != SQLITE_OK) fail();
  }
  std::vector<Row> rows;
  int result = 0;
  while ((result = sqlite3_step(statement.get())) == SQLITE_ROW) {
    Row& row = rows.emplace_back(sqlite3_column_count(statement.get()));
    for (int column = 0; column < std::ssize(row); ++column) row[column] = cell_at(statement.get(), column);
  }
  if (result != SQLITE_DONE) fail();
  return rows;
}

std::int64_t Database::last_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

bool Database::in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

void Database::fail() const {
  if (sqlite3_errcode(connection_.get()) == SQLITE_BUSY)
    throw StoreError("another process is using the database");
  throw StoreError(sqlite3_errmsg(connection_.get()));
}

}  // namespace stowage::service
