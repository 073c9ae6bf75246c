#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv/resource_column.hpp"

namespace stowage {

/// What a name says is measured: that of a metric, a column or a file.
struct Metric {
  ResourceColumn column;
  bool counter = false;   ///< Cpu seconds so far, and not cores.
  std::string objection;  ///< The word that shows it to be something else than usage, such as "limit".

  /// None unless `name` has a word for exactly one of cpu, memory, storage and gpu.
  static std::optional<Metric> in(std::string_view name);

  /// The same, but any other name is taken for a resource of that name.
  static Metric named(std::string_view name);

  /// What turns a bare number into the units of an Amount. Without a unit it is in bytes, or in whole things.
  double scale() const;
};

/// What a file measures, as far as its name and the user say.
class MetricHints {
 public:
  /// `given` is the RESOURCE of --usage RESOURCE=FILE, or empty.
  MetricHints(std::string file, std::string_view given);

  const std::string& file() const { return file_; }
  const std::optional<Metric>& given() const { return given_; }

  /// For values that do not say what they are: the given metric, or else that of the file's name. Warns once
  /// when it had to pick that out of a longer name. Throws InputError when neither says.
  Metric fallback(std::vector<std::string>& warnings) const;

  /// Throws an InputError that gives `problem`, and then how to name the resource and its unit.
  [[noreturn]] void ask(std::string_view problem) const;

 private:
  std::string file_;
  std::optional<Metric> given_;
  mutable bool warned_ = false;
};

/// Whether a file's name starts with "usage-" or "usage_".
bool named_as_usage(const std::string& file);

}  // namespace stowage
