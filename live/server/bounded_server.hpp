#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include <openssl/types.h>

namespace stowage {

/// The request line, a header, a chunk's size line or a trailer, with its line end.
inline constexpr std::size_t max_http_line_bytes = 8192;
inline constexpr std::size_t max_http_headers = 100;
/// The request line and all headers.
inline constexpr std::size_t max_http_head_bytes = std::size_t{64} << 10;

/// A request that is malformed or past a limit, with the HTTP status that says so.
class BadRequest : public std::runtime_error {
 public:
  BadRequest(int status, const std::string& message) : std::runtime_error(message), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

struct ServedRequest {
  std::string method;
  std::string path;                            ///< Unescaped.
  std::string target;                          ///< As it was sent, with its query.
  std::map<std::string, std::string> headers;  ///< By their names in lower case.

  /// Reads the body, once, and undoes any Content-Encoding. Throws BadRequest as soon as it is known to be
  /// longer than so many bytes. A body that is left unread ends the connection.
  std::function<std::string(std::size_t)> read_body;
};

struct ServedReply {
  int status = 200;
  std::string body;
  std::string type = "application/json";
  std::map<std::string, std::string> headers;
};

struct ServerOptions {
  std::string host;
  int port = 0;              ///< 0 takes a free one.
  std::size_t threads = 16;  ///< Each open connection holds one, and further connections wait.
  std::size_t requests_per_connection = 1;
  std::chrono::milliseconds idle_time = std::chrono::seconds(5);   ///< For a request to begin.
  std::chrono::milliseconds head_time = std::chrono::seconds(10);  ///< From then to the end of its headers.
  std::shared_ptr<SSL_CTX> tls;                                    ///< None for plain HTTP.
};

/// TLS 1.2 or later, still without a certificate and its key.
std::shared_ptr<SSL_CTX> new_tls_context();

/// An HTTP server that refuses each part of a request as soon as that passes its limit, with
/// {"error": text}. It serves from threads of its own until it is destroyed.
class BoundedServer {
 public:
  /// May throw BadRequest.
  using Handler = std::function<ServedReply(const ServedRequest&)>;

  /// None when it cannot listen there.
  static std::unique_ptr<BoundedServer> start(ServerOptions options, Handler handler);
  ~BoundedServer();

  int port() const;

 private:
  class Listener;
  explicit BoundedServer(std::unique_ptr<Listener> listener);

  std::unique_ptr<Listener> listener_;
};

}  // namespace stowage
