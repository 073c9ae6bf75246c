#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stowage {

/// What a subcommand was given. Options go by their declared names, and an undeclared one is a logic error.
/// A malformed value throws InputError with the option's name.
struct Arguments {
  std::vector<std::string> words;  ///< The command line as typed, from the program's name on.
  std::map<std::string, std::vector<std::string>> values;  ///< Has every declared option.

  bool has(const std::string& name) const { return !all(name).empty(); }
  const std::vector<std::string>& all(const std::string& name) const { return values.at(name); }

  /// The value of an option that is required, or known to be given.
  const std::string& text(const std::string& name) const { return all(name).at(0); }
  std::string text_or_empty(const std::string& name) const { return has(name) ? text(name) : ""; }

  std::optional<int> count(const std::string& name, int least = 0,
                           int most = std::numeric_limits<int>::max()) const;
  std::optional<std::uint64_t> whole(const std::string& name, std::uint64_t least = 0,
                                     std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;

  /// Above 0, as a fraction or a percentage: "0.8", "80%".
  std::optional<double> share(const std::string& name) const;

  /// Above 0, in seconds or with a unit: "90", "1.5m", "2h", "7d".
  std::optional<std::chrono::duration<double>> duration(const std::string& name) const;
};

}  // namespace stowage
