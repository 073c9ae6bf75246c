#pragma once

#include <string>
#include <string_view>

#include "cluster/resources.hpp"
#include "formats/document/field.hpp"

namespace stowage {

/// Our name for one of YARN's resources: "vcores" is "cpu", and "memory-mb" is "memory".
std::string resource_from_yarn(std::string_view name);

/// A whole number of `unit`, such as "Mi", as an amount of `resource`. It may be negative, as what is
/// available on an overcommitted node is.
Amount yarn_amount(const JsonField& number, std::string_view unit, std::string_view resource);

/// The object by which replies give resources, without those of which there is none.
Resources yarn_resources(const JsonField& field);

}  // namespace stowage
