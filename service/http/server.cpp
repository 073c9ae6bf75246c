#include "service/http/server.hpp"

#include <charconv>
#include <utility>

#include <fmt/format.h>
#include <openssl/ssl.h>

#include "base/phrases.hpp"
#include "cluster/input_error.hpp"
#include "formats/input/address.hpp"
#include "live/server/bounded_server.hpp"
#include "service/refusal.hpp"

namespace stowage::service {
namespace {

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char code = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(code) : text[at] == '+' ? ' ' : text[at];
    at += is_escape ? 2 : 0;
  }
  return plain;
}

/// The library would read "label=region=eu" as "label=eu".
std::multimap<std::string, std::string> query_of(std::string_view target) {
  std::multimap<std::string, std::string> query;
  for (std::size_t start = target.find('?'); start != std::string_view::npos; start = target.find('&')) {
    target.remove_prefix(start + 1);
    const std::string_view item = target.substr(0, target.find('&'));
    const std::size_t sign = std::min(item.find('='), item.size());
    if (!item.empty())
      query.emplace(unescaped(item.substr(0, sign)), unescaped(item.substr(std::min(sign + 1, item.size()))));
  }
  return query;
}

ServedReply answer_with(const Router& router, const ServedRequest& given) {
  const auto read_body = [&](std::size_t limit) {
    try {
      return given.read_body(limit);
    } catch (const BadRequest& refusal) {
      if (refusal.status() == Refusal::too_large) throw Refusal(Refusal::too_large, refusal.what());
      if (refusal.status() == Refusal::wrong_type) throw Refusal(Refusal::wrong_type, refusal.what());
      throw InputError(refusal.what());
    }
  };
  Response response =
      router.answer({given.method, given.path, query_of(given.target), given.headers}, read_body);
  return {response.status, std::move(response.body), std::move(response.type), std::move(response.headers)};
}

std::shared_ptr<SSL_CTX> tls_of(const Listening& where) {
  if (where.certificate.empty()) return nullptr;
  std::shared_ptr<SSL_CTX> tls = new_tls_context();
  if (SSL_CTX_use_certificate_chain_file(tls.get(), where.certificate.c_str()) != 1 ||
      SSL_CTX_use_PrivateKey_file(tls.get(), where.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(tls.get()) != 1) {
    throw InputError(printable(
        fmt::format("{} and {} are not a certificate and its key, as PEM", where.certificate, where.key)));
  }
  return tls;
}

}  // namespace

Listening parse_listening(const std::string& text) {
  const auto address = parse_address(text);
  if (!address || !address->port)
    throw InputError({.field = "--listen"}, text, "is not HOST:PORT, such as 127.0.0.1:7070");
  return {.host = address->host, .port = *address->port};
}

struct HttpServer::Parts {
  std::unique_ptr<BoundedServer> server;
  std::string url;
};

HttpServer::HttpServer(const Listening& where, Router router) : parts_(std::make_unique<Parts>()) {
  const ServerOptions options{.host = where.host,
                              .port = where.port,
                              .threads = max_connections,
                              .requests_per_connection = 10'000,
                              .idle_time = std::chrono::seconds(2),
                              .tls = tls_of(where)};
  if (!is_loopback(where.host) && !router.has_tokens())
    throw InputError({.field = "--listen"}, where.host, "is not loopback, so it needs --tokens");
  parts_->server = BoundedServer::start(options, [router = std::move(router)](const ServedRequest& request) {
    return answer_with(router, request);
  });
  if (!parts_->server)
    throw InputError(fmt::format("cannot listen on port {} of {}", where.port, printable(where.host)));
  parts_->url = fmt::format("{}://{}:{}", options.tls ? "https" : "http", host_in_url(where.host),
                            parts_->server->port());
}

HttpServer::~HttpServer() = default;

const std::string& HttpServer::url() const { return parts_->url; }

}  // namespace stowage::service
