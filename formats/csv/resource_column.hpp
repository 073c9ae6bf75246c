#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/resources.hpp"
#include "formats/csv/table.hpp"

namespace stowage {

/// One of a unit is `factor` × 10^`shift` bytes, or whole things such as cores.
struct Unit {
  std::uint64_t factor = 1;
  int shift = 0;
};

/// A resource as a table names it, such as "memory_gib", "Memory (GiB)", "cpu" or "nvidia.com/gpu".
struct ResourceColumn {
  std::string resource;
  std::optional<Unit> unit;  ///< For cells that carry none.

  static ResourceColumn named(std::string_view title);

  /// Whether the name alone shows that it is a resource.
  bool evident() const;

  /// Whether `cell` is a number, with no unit or one that suits this resource.
  bool could_read(std::string_view cell) const;

  /// The cell of the table's present row. `bytes` says which way a fraction of a byte goes, and a fraction of
  /// a thousandth always goes up. Throws InputError when it is negative, too large, or in no certain unit.
  Amount read(const CsvTable& table, int column, Round bytes) const;

  struct Reading {
    Amount amount = 0;
    std::string problem;  ///< Empty on success. Otherwise for InputError, such as "is negative".
  };

  /// The same for a number from elsewhere.
  Reading read(const Measure& measure, Round bytes) const;
};

}  // namespace stowage
