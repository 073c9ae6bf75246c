#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "service/http/message.hpp"

namespace stowage::service {

/// Who may use a route, beside operators, who may use all.
enum class Audience {
  anyone,
  clients,
  own_agent,  ///< That of the cluster which the route's first capture names.
  operators
};

/// Whether a host name or address, with no port and no brackets, can only be this machine.
bool is_loopback(const std::string& host);

/// Decides who a request is from, and whether they may make it.
class Access {
 public:
  /// With no tokens, all that is addressed to loopback and comes from no foreign web page is let in.
  Access() = default;

  /// Lines of "TOKEN operator", "TOKEN client" or "TOKEN agent CLUSTER". Throws InputError, which never shows
  /// a line's text.
  explicit Access(const std::filesystem::path& tokens);

  bool has_tokens() const { return !grants_.empty(); }

  /// Throws Refusal. Returns whether the caller is known to be an operator.
  bool check(const Request& request, Audience audience) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  struct Grant {
    Digest token{};
    Audience role = Audience::clients;
    std::string cluster;
  };

  static Digest digest_of(std::string_view token);
  const Grant* grant_of(std::string_view token) const;

  std::vector<Grant> grants_;
};

}  // namespace stowage::service
