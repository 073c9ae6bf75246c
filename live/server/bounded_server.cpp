#include "live/server/bounded_server.hpp"

#include <new>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/document/value.hpp"
#include "live/server/request_stream.hpp"

namespace stowage {
namespace {

/// The library tells its handlers nothing of the connection, but each has a thread to itself.
thread_local RequestStream* served_stream = nullptr;

bool has_body(const httplib::Request& request) {
  const std::string length = request.get_header_value("Content-Length");
  return request.has_header("Transfer-Encoding") || (!length.empty() && length != "0");
}

std::string receive_body(const httplib::Request& request, const httplib::ContentReader* reader,
                         std::size_t limit) {
  RequestStream& stream = *served_stream;
  if (stream.finished()) return {};
  if (reader == nullptr || request.is_multipart_form_data())
    throw BadRequest(415, "a body must be that of a POST or a PUT, and not a form");
  stream.begin_body(limit);
  if (request.has_header("Content-Length")) {
    const auto length = parse_number<std::uint64_t>(request.get_header_value("Content-Length"));
    if (!length) throw BadRequest(400, "Content-Length is not a number of bytes");
    if (*length > limit) throw body_too_large(limit);
  }
  std::string text;
  bool fits = true;
  const bool whole = (*reader)([&](const char* data, std::size_t size) {
    fits = size <= limit - text.size();
    if (fits) text.append(data, size);
    return fits;
  });
  if (!fits) throw body_too_large(limit);
  if (stream.refusal()) throw BadRequest(*stream.refusal());
  if (!whole) throw BadRequest(400, "the body is cut short or badly encoded");
  stream.finish();
  return text;
}

ServedReply reply_to(const BadRequest& refusal) {
  const JsonValue error{.kind = JsonValue::Kind::string, .text = refusal.what(), .key = "error"};
  return {refusal.status(), json_text({.kind = JsonValue::Kind::object, .items = {error}})};
}

void write_reply(ServedReply reply, const httplib::Request& request, httplib::Response& out) {
  // The library would cut the answer to a range, or spend long compressing it. Its request is not really
  // const.
  auto& own = const_cast<httplib::Request&>(request);
  own.ranges.clear();
  own.headers.erase("Accept-Encoding");
  out.status = reply.status;
  for (const auto& [name, value] : reply.headers) out.set_header(name, value);
  out.set_header("X-Content-Type-Options", "nosniff");
  out.set_header("Content-Type", reply.type);
  out.body = std::move(reply.body);
}

}  // namespace

std::shared_ptr<SSL_CTX> new_tls_context() {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!context) throw std::bad_alloc();
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_COMPRESSION | SSL_OP_NO_RENEGOTIATION);
  return context;
}

class BoundedServer::Listener final : private httplib::Server {
 public:
  Listener(ServerOptions options, BoundedServer::Handler handler)
      : options_(std::move(options)), handler_(std::move(handler)) {
    new_task_queue = [this] { return new httplib::ThreadPool(options_.threads); };
    set_tcp_nodelay(true);
    set_keep_alive_max_count(options_.requests_per_connection);
    set_keep_alive_timeout(std::chrono::floor<std::chrono::seconds>(options_.idle_time).count());
    set_handlers();
  }

  ~Listener() override {
    stop();
    if (thread_.joinable()) thread_.join();
  }

  bool start() {
    // The library's own options would let another process listen on the same port.
    set_socket_options([](socket_t made) {
      const int on = 1;
      setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
      fcntl(made, F_SETFD, FD_CLOEXEC);
    });
    if (options_.port != 0 && !bind_to_port(options_.host, options_.port)) return false;
    if (options_.port == 0) options_.port = bind_to_any_port(options_.host);
    if (options_.port < 0) return false;
    // The library's backlog is 5, and a wave's pods come all at once.
    ::listen(svr_sock_, SOMAXCONN);
    thread_ = std::thread([this] {
      listen_after_bind();
      ended_ = true;
    });
    // Until it runs, it would ignore being stopped.
    while (!is_running() && !ended_) std::this_thread::yield();
    return true;
  }

  int port() const { return options_.port; }

 private:
  bool process_and_close_socket(socket_t socket) override {
    RequestStream stream(socket, options_, svr_sock_);
    served_stream = &stream;
    const auto end_head = [&](const httplib::Request& request) {
      stream.begin_body(0);
      if (!has_body(request)) stream.finish();
    };
    bool closed = false;
    for (std::size_t left = options_.requests_per_connection; left > 0 && stream.await_request(); --left) {
      if (!process_request(stream, left == 1, closed, end_head) || closed || !stream.finished()) break;
    }
    served_stream = nullptr;
    return true;
  }

  void answer(const httplib::Request& given, httplib::Response& out,
              const httplib::ContentReader* reader) const {
    ServedRequest request{given.method, given.path, given.target};
    for (const auto& [name, value] : given.headers) request.headers.emplace(lower_case(name), value);
    request.read_body = [&](std::size_t limit) { return receive_body(given, reader, limit); };
    try {
      write_reply(handler_(request), given, out);
    } catch (const BadRequest& refusal) {
      write_reply(reply_to(refusal), given, out);
    }
  }

  void set_handlers() {
    // The library never gets to read a body by itself, which it would do without a limit.
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& out) {
      if ((request.method == "POST" || request.method == "PUT") && has_body(request))
        return HandlerResponse::Unhandled;
      answer(request, out, nullptr);
      return HandlerResponse::Handled;
    });
    const auto with_body = [this](const httplib::Request& request, httplib::Response& out,
                                  const httplib::ContentReader& reader) { answer(request, out, &reader); };
    Post(R"([\s\S]*)", with_body).Put(R"([\s\S]*)", with_body);
    set_error_handler(HandlerWithResponse([](const httplib::Request& request, httplib::Response& out) {
      if (out.has_header("Content-Type")) return HandlerResponse::Unhandled;
      const BadRequest otherwise(out.status,
                                 out.status < 500 ? "the request is malformed" : "internal error");
      write_reply(reply_to(served_stream->refusal().value_or(otherwise)), request, out);
      return HandlerResponse::Handled;
    }));
    set_post_routing_handler([](const httplib::Request& /*request*/, httplib::Response& out) {
      if (served_stream->finished() || out.has_header("Connection")) return;
      out.headers.erase("Keep-Alive");
      out.set_header("Connection", "close");
    });
  }

  ServerOptions options_;
  BoundedServer::Handler handler_;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

std::unique_ptr<BoundedServer> BoundedServer::start(ServerOptions options, Handler handler) {
  auto listener = std::make_unique<Listener>(std::move(options), std::move(handler));
  if (!listener->start()) return nullptr;
  return std::unique_ptr<BoundedServer>(new BoundedServer(std::move(listener)));
}

BoundedServer::BoundedServer(std::unique_ptr<Listener> listener) : listener_(std::move(listener)) {}

BoundedServer::~BoundedServer() = default;

int BoundedServer::port() const { return listener_->port(); }

}  // namespace stowage
