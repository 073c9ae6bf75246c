#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cluster/resources.hpp"

// What the name of an instance type gives away.

namespace stowage {

enum class Cloud { unknown, aws, gcp, azure };

struct TypeName {
  /// "m6a.4xlarge", "n2-standard-8" or "Standard_D4s_v5", in any letter case.
  explicit TypeName(std::string_view name);

  Cloud cloud = Cloud::unknown;

  // In lower case. All are empty for an unknown cloud.
  std::string series;   ///< "m", "n", "d"
  std::string options;  ///< "a", "", "s"
  std::string family;   ///< "m6a", "n2", "d4s"
  std::string size;     ///< "4xlarge", "standard-8", "v5"
  int generation = 0;   ///< Of AWS and GCP.

  /// As in kubernetes.io/arch. Empty for an unknown cloud.
  std::string_view architecture() const;

  /// Whether it comes with GPUs, or with another accelerator.
  bool is_accelerated() const;

  /// Whether it comes with disks of its own, which may hold a node's ephemeral storage.
  bool has_local_disk() const;

  /// Whether its cores are shared, throttled or long outdated, or it is for a special use. By price and room
  /// such a type would look like a bargain.
  bool is_unusual() const;

  /// `generation`, or Azure's version. 0 for an unknown cloud.
  int version() const;

  struct Bundle {
    std::string_view model;  ///< As SkyPilot names it.
    Amount count = 0;
  };

  /// The GPUs that come with one of GCP's types. None when it has none, or we do not know them.
  std::optional<Bundle> bundle() const;
};

std::string_view name_of(Cloud cloud);

}  // namespace stowage
