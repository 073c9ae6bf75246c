#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/health_history.hpp"

namespace stowage {

/// Which columns are which. What is left empty is found by the columns' names and contents.
struct HistoryChoices {
  std::string label;
  std::string time;
  std::vector<std::string> features;
  std::vector<std::string> ignore;
  std::string split;  ///< A time, spelt like those in the file.
};

struct LoadedHistory {
  HealthHistory history;
  std::string time_column;                   ///< Empty when there is none.
  std::map<double, std::string> time_names;  ///< Each time, as the file first spells it.
  std::optional<double> split;               ///< On the scale of the history's times.
  std::vector<std::string> unused;           ///< Columns that identify a row, or were not chosen.
  std::vector<std::string> warnings;         ///< Safe on a terminal.
};

/// Reads a CSV file of signals and outcomes, which docs/health.md describes. Throws InputError.
LoadedHistory read_health_history(const std::filesystem::path& file, const HistoryChoices& choices);

}  // namespace stowage
