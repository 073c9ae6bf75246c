#include "live/steering/tls_server.hpp"

#include <fmt/format.h>
#include <openssl/ssl.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "live/server/bounded_server.hpp"

namespace stowage::admission {
namespace {

constexpr std::size_t longest_request = 8 << 20;

}  // namespace

struct TlsServer::Parts {
  std::unique_ptr<BoundedServer> server;
};

TlsServer::TlsServer(const Certificate& certificate, const std::string& host, int port, Handler handler)
    : parts_(std::make_unique<Parts>()) {
  // An idle connection would hold a thread, and the API server opens one for each request of a burst.
  const ServerOptions options{
      .host = host, .port = port, .threads = 16, .requests_per_connection = 1, .tls = new_tls_context()};
  if (SSL_CTX_use_cert_and_key(options.tls.get(), certificate.x509(), certificate.key(), nullptr, 1) != 1)
    throw std::runtime_error("OpenSSL refused the webhook's certificate");
  parts_->server = BoundedServer::start(options, [answer = std::move(handler)](const ServedRequest& request) {
    if (request.method != "POST") throw BadRequest(404, "the webhook takes only POST");
    std::optional<std::string> reply = answer(request.path, request.read_body(longest_request));
    if (!reply) throw BadRequest(400, "the request is not a review for this webhook");
    return ServedReply{.body = std::move(*reply)};
  });
  if (!parts_->server)
    throw InputError(fmt::format("the webhook cannot listen on port {} of {}", port, printable(host)));
}

TlsServer::~TlsServer() = default;

int TlsServer::port() const { return parts_->server->port(); }

}  // namespace stowage::admission
