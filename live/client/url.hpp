#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stowage {

struct Url {
  std::string scheme;  ///< In lower case.
  std::string host;    ///< An IPv6 address has its brackets.
  std::string port;    ///< Empty for the scheme's default.
  std::string path;    ///< With no final slash.
  bool has_login = false;
  bool has_query = false;

  std::string authority() const { return port.empty() ? host : host + ":" + port; }

  /// Without any login or query, so it is safe in a message.
  std::string text() const { return scheme + "://" + authority() + path; }

  bool is_loopback() const;
};

/// None when it is malformed or has no scheme.
std::optional<Url> parse_url(const std::string& text);

/// `text` as one segment of a path, or one value of a query.
std::string url_escaped(std::string_view text);

}  // namespace stowage
