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

  struct Bundle {
    std::string_view model;  ///< As SkyPilot names it.
    Amount count = 0;
  };

  /// The GPUs that come with one of GCP's types. None when it has none, or we do not know them.
  std::optional<Bundle> bundle() const;
};

std::string_view name_of(Cloud cloud);

/// "Standard_D4s_v5" for ec2instances.info's "D4s v5". Other names are returned as they are.
std::string with_azure_prefix(const std::string& name);

/// As in kubernetes.io/arch, for "x86_64", "i386, x86_64" or "AWS Graviton3 Processor". Empty when the text
/// does not say, as "64-bit" does not.
std::string_view architecture_named(std::string_view text);

/// "t4" for "NVIDIA T4 Tensor Core" or "nvidia-tesla-t4", as in Karpenter's labels.
std::string accelerator_model(std::string_view text);

/// The resource under which a type's accelerators are counted: "gpu", or one such as "aws.amazon.com/neuron".
std::string_view accelerator_resource(const TypeName& type, std::string_view model);

}  // namespace stowage
