#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/resources.hpp"
#include "formats/input/source.hpp"

namespace stowage {

/// One row of a catalog as it was written: a type in one place, or an accelerator that is sold by itself.
/// Text is empty where the file does not say.
struct TypeRow {
  std::string type;  ///< Empty for such an accelerator.
  std::string region;
  std::vector<std::string> zones;
  std::optional<double> price;
  std::optional<double> spot_price;

  Resources capacity;     ///< "cpu" and "memory".
  Resources allocatable;  ///< Those of "cpu", "memory" and "pods" that the file gives.
  std::string architecture;
  std::string processor;
  std::optional<Amount> accelerators;
  std::string accelerator;  ///< Their model.

  std::string origin;  ///< "line 7"
  std::string fault;   ///< The whole message about a value that could not be read.
};

struct Offers {
  std::string file;
  std::vector<TypeRow> rows;

  /// As in SkyPilot's list for GCP, where the price of a machine leaves out the GPUs that come with it.
  bool accelerators_apart = false;
};

/// From a table in any of the forms of docs/catalogs.md. Throws InputError when it lacks a column.
Offers read_offer_table(std::string text, const std::string& file);

/// From ec2instances.info's instances.json, holding the text of one type at a time. Throws InputError when
/// it is other JSON.
Offers read_offer_json(Source& source);

}  // namespace stowage
