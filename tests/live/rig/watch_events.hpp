#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/live/rig/control_plane.hpp"

namespace stowage::testing {

/// Calls `take(object, deleted)` for each change after `version`, until the watch ends, fails or is stopped.
void watch_events(const ControlPlane& rig, std::string_view path, const std::string& version,
                  const std::stop_token& stop, auto take) {
  std::string unread;
  // By itself, the server would end it after 30 minutes or so.
  const std::string query = fmt::format("{}?watch=1&timeoutSeconds=86400&resourceVersion={}", path, version);
  rig.stream(query, [&](std::string_view part) {
    unread += part;
    for (std::size_t end = 0; (end = unread.find('\n')) != std::string::npos; unread.erase(0, end + 1)) {
      const auto event = nlohmann::json::parse(unread.substr(0, end), nullptr, false);
      if (!event.contains("type") || event.at("type") == "ERROR") return false;
      take(event.at("object"), event.at("type") == "DELETED");
    }
    return !stop.stop_requested();
  });
}

}  // namespace stowage::testing
