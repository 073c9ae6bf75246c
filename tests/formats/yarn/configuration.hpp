#pragma once

#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

namespace stowage::testing {

using Properties = std::vector<std::pair<std::string, std::string>>;

/// A capacity-scheduler.xml. Keys are what follows "yarn.scheduler.capacity.root.", and `more` is XML.
inline std::string scheduler_xml(const Properties& properties, std::string_view more = "") {
  std::string text = "<?xml version=\"1.0\"?>\n<!-- <nodes> -->\n<configuration>\n";
  for (const auto& [key, value] : properties) {
    text += fmt::format(
        "<property><name>yarn.scheduler.capacity.root.{}</name><value>{}</value></property>\n", key, value);
  }
  return fmt::format("{}{}</configuration>\n", text, more);
}

}  // namespace stowage::testing
