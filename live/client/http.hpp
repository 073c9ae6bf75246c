#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cluster/input_error.hpp"

namespace stowage {

struct HttpEndpoint {
  std::string url;          ///< http or https, with any path that all requests share.
  std::string authorities;  ///< PEM. If given, these are trusted instead of the system's.
  std::string server_name;  ///< What the certificate must name, if not the URL's host.
  std::string proxy;        ///< The default is $HTTPS_PROXY and $NO_PROXY, and none for loopback.
  Location origin;          ///< Where the URL was given, for messages.
};

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

/// Who is asking. Any part may be empty.
struct HttpIdentity {
  std::string token;        ///< A bearer token.
  std::string certificate;  ///< PEM, as is the key.
  std::string key;
  std::string user;  ///< For basic authentication, or with `aws_scope` the id of an access key.
  std::string password;

  /// "REGION:SERVICE" signs requests with SigV4. libcurl 7.88 signs a query as it is written, so its
  /// parameters must be in order of name, and escaped by `url_escaped`.
  std::string aws_scope;
  HttpHeaders headers;  ///< Those whose values are secret.

  bool operator==(const HttpIdentity&) const = default;

  /// Whether it gives something away to anyone who can read a request.
  bool needs_privacy() const { return !token.empty() || !password.empty() || !headers.empty(); }

  /// Replaces any echo of its secrets with stars.
  void blank_in(std::string& text) const;
};

struct HttpRequest {
  std::string method = "GET";
  std::string path;  ///< With any query.
  HttpHeaders headers;
  std::string body;
  bool once = false;  ///< It must not be sent a second time.
  HttpIdentity identity;
  std::chrono::milliseconds patience = std::chrono::seconds(30);  ///< The longest silence that is waited out.
  std::stop_token stop;

  /// If set, it is given the body of a 2xx reply as that arrives, starting with an empty piece, and the reply
  /// has none. It returns whether to go on. What it throws leaves `send`.
  std::function<bool(std::string_view)> stream;

  /// Of a 2xx body that is not streamed, once it is decompressed. A longer one counts as no answer.
  std::size_t max_reply_bytes = std::size_t{1} << 30;
};

struct HttpReply {
  int status = 0;
  std::string body;  ///< Outside 2xx, only its first MiB, with any echo of a secret blanked.
  std::optional<std::chrono::seconds> retry_after;

  bool ok() const { return status >= 200 && status < 300; }
};

/// Requests to one server, over connections that are kept alive. TLS is always verified, and no redirect is
/// followed. Threads may share it.
class HttpClient {
 public:
  /// Throws InputError for a bad URL or proxy, and does not repeat them, as they may hold a password.
  explicit HttpClient(HttpEndpoint endpoint);
  ~HttpClient();

  const std::string& url() const;

  /// Throws InputError unless this is https, or loopback with no proxy.
  void require_private() const;

  /// Throws ApiError with status 0 when no whole answer comes or the request is stopped, and InputError
  /// rather than send a secret where it is not private.
  HttpReply send(const HttpRequest& request) const;

  /// The same, but repeats a request whose reply is `throttled`: as Retry-After says, or else ever more
  /// slowly. After ten tries or a minute of waiting it returns that reply.
  HttpReply send_patiently(const HttpRequest& request, bool (*throttled)(const HttpReply&)) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Sleeps, and returns false as soon as a stop is requested.
bool pause_for(std::chrono::milliseconds time, const std::stop_token& stop);

}  // namespace stowage
