#include "service/http/server.hpp"

#include <charconv>
#include <utility>

#include <fmt/format.h>
#include <httplib.h>

#include "cluster/input_error.hpp"
#include "cluster/phrases.hpp"
#include "cluster/text.hpp"
#include "formats/input/address.hpp"
#include "service/refusal.hpp"

namespace stowage::service {
namespace {

/// Closing on a client that is still sending would cost it the refusal, so this much more is read and
/// dropped.
constexpr std::size_t max_drained = std::size_t{8} << 20;

bool has_body(const httplib::Request& request) {
  const std::string length = request.get_header_value("Content-Length");
  return request.has_header("Transfer-Encoding") || (!length.empty() && length != "0");
}

/// A request's body, which is read at most once.
class Body {
 public:
  Body(const httplib::Request& request, const httplib::ContentReader* reader)
      : reader_(request.is_multipart_form_data() ? nullptr : reader), unread_(has_body(request)) {}

  std::string read(std::size_t limit) {
    if (!unread_) return {};
    if (reader_ == nullptr)
      throw Refusal(Refusal::wrong_type, "a body must be that of a POST or a PUT, and not a form");
    std::string text;
    if (receive(text, limit) > limit)
      throw Refusal(Refusal::too_large, fmt::format("the body is over the limit of {} bytes", limit));
    if (unread_) throw InputError("the body is cut short or badly encoded");
    return text;
  }

  /// False if some is left on the connection.
  bool drain() {
    if (std::string none; unread_ && reader_ != nullptr) receive(none, 0);
    return !unread_;
  }

 private:
  std::size_t receive(std::string& text, std::size_t limit) {
    std::size_t total = 0;
    unread_ = !(*std::exchange(reader_, nullptr))([&](const char* data, std::size_t size) {
      total += size;
      if (total <= limit) text.append(data, size);
      return total <= limit + max_drained;
    });
    return total;
  }

  const httplib::ContentReader* reader_;
  bool unread_;
};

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

Request request_of(const httplib::Request& given) {
  Request request{given.method, given.path, query_of(given.target)};
  for (const auto& [name, value] : given.headers) request.headers.emplace(lower_case(name), value);
  return request;
}

void write_response(Response response, bool then_close, const httplib::Request& request,
                    httplib::Response& out) {
  // The library would cut the answer to a range, or spend long compressing it. Its request is not really
  // const.
  auto& own = const_cast<httplib::Request&>(request);
  own.ranges.clear();
  own.headers.erase("Accept-Encoding");
  out.status = response.status;
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
  out.set_header("X-Content-Type-Options", "nosniff");
  if (!then_close) return out.set_content(response.body, response.type);
  // What is left of the body would be taken for the next request. Only a provider that fails makes the
  // library close.
  out.set_header("Connection", "close");
  const std::size_t size = response.body.size();
  out.set_content_provider(
      size, response.type,
      [text = std::move(response.body)](std::size_t, std::size_t, httplib::DataSink& sink) {
        sink.write(text.data(), text.size());
        return false;
      });
}

std::unique_ptr<httplib::Server> make_server(const Listening& where) {
  if (where.certificate.empty()) return std::make_unique<httplib::Server>();
  auto server = std::make_unique<httplib::SSLServer>(where.certificate.c_str(), where.key.c_str());
  if (!server->is_valid() || SSL_CTX_check_private_key(server->ssl_context()) != 1)
    throw InputError(printable(
        fmt::format("{} and {} are not a certificate and its key, as PEM", where.certificate, where.key)));
  SSL_CTX_set_min_proto_version(server->ssl_context(), TLS1_2_VERSION);
  return server;
}

}  // namespace

Listening parse_listening(const std::string& text) {
  const auto address = parse_address(text);
  if (!address || !address->port)
    throw InputError({.field = "--listen"}, text, "is not HOST:PORT, such as 127.0.0.1:7070");
  return {.host = address->host, .port = *address->port};
}

struct HttpServer::Parts {
  void answer(const httplib::Request& request, httplib::Response& out,
              const httplib::ContentReader* reader) const {
    Body body(request, reader);
    Response response =
        router.answer(request_of(request), [&](std::size_t limit) { return body.read(limit); });
    write_response(std::move(response), !body.drain(), request, out);
  }

  void route() {
    using Handled = httplib::Server::HandlerResponse;
    server->set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& out) {
      if ((request.method == "POST" || request.method == "PUT") && has_body(request))
        return Handled::Unhandled;
      answer(request, out, nullptr);
      return Handled::Handled;
    });
    const auto with_body = [this](const httplib::Request& request, httplib::Response& out,
                                  const httplib::ContentReader& reader) { answer(request, out, &reader); };
    server->Post(R"([\s\S]*)", with_body).Put(R"([\s\S]*)", with_body);
    server->set_error_handler(
        httplib::Server::HandlerWithResponse([](const httplib::Request& request, httplib::Response& out) {
          if (out.has_header("Content-Type")) return Handled::Unhandled;
          write_response(error_response(out.status, "the request is malformed, or a line of it is too long"),
                         true, request, out);
          return Handled::Handled;
        }));
  }

  int bind(const Listening& where) {
    // The library's own options would let another process listen on the same port.
    server->set_socket_options([this](socket_t made) {
      const int on = 1;
      setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
      socket = made;
    });
    const int port = where.port == 0 ? server->bind_to_any_port(where.host) : where.port;
    if (port < 0 || (where.port != 0 && !server->bind_to_port(where.host, port)))
      throw InputError(fmt::format("cannot listen on port {} of {}", where.port, printable(where.host)));
    // The library's backlog is 5.
    listen(socket, SOMAXCONN);
    return port;
  }

  Router router;
  std::unique_ptr<httplib::Server> server;
  socket_t socket = -1;
  std::string url;
  std::atomic<bool> ended = false;
  std::thread thread;
};

HttpServer::HttpServer(const Listening& where, Router router)
    : parts_(new Parts{std::move(router), make_server(where)}) {
  if (!is_loopback(where.host) && !parts_->router.has_tokens())
    throw InputError({.field = "--listen"}, where.host, "is not loopback, so it needs --tokens");
  httplib::Server& server = *parts_->server;
  server.new_task_queue = [] { return new httplib::ThreadPool(max_connections); };
  server.set_tcp_nodelay(true).set_keep_alive_max_count(10'000).set_keep_alive_timeout(2);
  parts_->route();
  const int port = parts_->bind(where);
  parts_->url =
      fmt::format("{}://{}:{}", where.certificate.empty() ? "http" : "https", host_in_url(where.host), port);
  parts_->thread = std::thread([parts = parts_.get()] {
    parts->server->listen_after_bind();
    parts->ended = true;
  });
  // Until it runs, it would ignore being stopped.
  while (!server.is_running() && !parts_->ended) std::this_thread::yield();
}

HttpServer::~HttpServer() {
  parts_->server->stop();
  parts_->thread.join();
}

const std::string& HttpServer::url() const { return parts_->url; }

}  // namespace stowage::service
