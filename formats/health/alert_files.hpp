#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cluster/selector.hpp"

namespace stowage {

/// An alert as its source gives it.
struct RawAlert {
  enum class State { firing, suppressed, quiet };  ///< Quiet is pending or resolved.

  Labels labels;  ///< Keys are folded: "alertname", "exportedpod". No value is empty.
  State state = State::firing;
};

/// Reads JSON from Alertmanager or Prometheus, or CSV, told apart by how they start. Throws InputError.
std::vector<RawAlert> read_alert_file(const std::filesystem::path& path, std::vector<std::string>& warnings);

}  // namespace stowage
