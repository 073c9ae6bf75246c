#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stowage {

struct Address {
  std::string host;  ///< An IPv6 address has no brackets.
  std::optional<int> port;
};

/// From "HOST", "HOST:PORT" or "[IPV6]:PORT". None without a host, or with a malformed port.
std::optional<Address> parse_address(std::string_view text);

/// A host as URLs write it: an IPv6 address gains brackets.
std::string host_in_url(const std::string& host);

}  // namespace stowage
