#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "live/steering/certificate.hpp"

namespace stowage::admission {

/// Answers POSTs over HTTPS, on threads of its own, until it is destroyed.
class TlsServer {
 public:
  /// From a path and a body to a JSON reply, or to nothing for a bad request.
  using Handler = std::function<std::optional<std::string>(const std::string&, const std::string&)>;

  /// Port 0 takes a free one. Throws InputError when it cannot listen there.
  TlsServer(const Certificate& certificate, const std::string& host, int port, Handler handler);
  ~TlsServer();

  int port() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace stowage::admission
