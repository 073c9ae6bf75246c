#pragma once

#include <string_view>

// The files of web/ as esbuild bundled them, and D3 as it is installed. embed.cmake writes the definitions.

namespace stowage::assets {

extern const std::string_view skeleton;
extern const std::string_view style;
extern const std::string_view report_script;
extern const std::string_view console_script;
extern const std::string_view d3;
extern const std::string_view d3_licence;

}  // namespace stowage::assets
