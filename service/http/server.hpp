#pragma once

#include <memory>

#include "service/http/router.hpp"

namespace stowage::service {

struct Listening {
  std::string host = "127.0.0.1";
  int port = 7070;          ///< 0 picks a free one.
  std::string certificate;  ///< A PEM file. With it and its key, it speaks TLS.
  std::string key;
};

/// Reads "HOST:PORT" or "[::1]:PORT". Throws InputError.
Listening parse_listening(const std::string& text);

/// Serves a router from its own threads, from when it is made until it is destroyed.
class HttpServer {
 public:
  /// Each open connection holds a thread, and further ones wait.
  static constexpr int max_connections = 256;

  /// Throws InputError when it cannot listen, or would beyond loopback without tokens.
  HttpServer(const Listening& where, Router router);
  ~HttpServer();

  /// "http://127.0.0.1:7070"
  const std::string& url() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace stowage::service
