#pragma once

#include <string>
#include <string_view>

#include "cluster/type_name.hpp"

// How catalogs spell types, processors and accelerators.

namespace stowage {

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
