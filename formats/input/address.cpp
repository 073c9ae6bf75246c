#include "formats/input/address.hpp"

#include "base/text.hpp"

namespace stowage {

std::optional<Address> parse_address(std::string_view text) {
  Address address;
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
    address.port = parse_number<int>(text.substr(colon + 1));
    if (!address.port || *address.port < 0 || *address.port > 65535) return std::nullopt;
    text = text.substr(0, colon);
  }
  address.host = text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
  return address.host.empty() ? std::nullopt : std::optional(address);
}

std::string host_in_url(const std::string& host) {
  return host.find(':') == std::string::npos ? host : "[" + host + "]";
}

}  // namespace stowage
