#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/job.hpp"
#include "formats/csv/inventory_columns.hpp"
#include "formats/document/field.hpp"

namespace stowage {

/// A key of a listed job, and the column of the same name.
struct JobField {
  KnownColumn names;

  /// The value is not null. A table's cell comes as a string. Throws InputError.
  void (*read)(const JsonField& value, Job& listed);

  /// Whether it is a whole number, which a table may write as 1.000 or as 1,000.
  bool whole = false;

  /// Whether a manifest may give it as the annotation "stowage/NAME", with hyphens for underscores.
  bool annotation = false;
};

/// The first is the job's name. Resources are not among them.
std::span<const JobField> job_fields();

}  // namespace stowage
