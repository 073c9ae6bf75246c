#pragma once

#include <string>

// The JSON Schemas of docs/schemas, made from the bindings that read and write these files.

namespace stowage {

std::string config_schema();
std::string plan_schema();

}  // namespace stowage
