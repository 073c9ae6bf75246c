#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv/table.hpp"
#include "formats/health/history_reader.hpp"

namespace stowage {

inline constexpr std::size_t max_signals = 200;

/// What a table may call these columns, the likeliest first.
inline constexpr std::array<std::string_view, 7> outcome_names = {"label",   "failed", "failure", "fail",
                                                                  "outcome", "target", "y"};
inline constexpr std::array<std::string_view, 7> moment_names = {"time", "timestamp", "datetime", "date",
                                                                 "day",  "week",      "month"};

struct HistoryColumns {
  int label = 0;
  std::optional<int> time;
  std::vector<int> signals;
  std::vector<std::string> unused;
};

/// Reads through the table, and rewinds it.
HistoryColumns choose_columns(CsvTable& table, const HistoryChoices& choices,
                              std::vector<std::string>& warnings);

}  // namespace stowage
