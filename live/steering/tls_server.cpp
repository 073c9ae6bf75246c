#include "live/steering/tls_server.hpp"

#include <atomic>
#include <thread>

#include <fmt/format.h>
#include <httplib.h>

#include "cluster/input_error.hpp"
#include "cluster/phrases.hpp"

namespace stowage::admission {
namespace {

constexpr std::size_t threads = 16;
constexpr std::size_t longest_request = 8 << 20;

}  // namespace

struct TlsServer::Parts {
  explicit Parts(const Certificate& certificate) : server(certificate.x509(), certificate.key()) {}

  void bind(const std::string& host, int wanted) {
    // The library's own options would let another process listen on the same port.
    server.set_socket_options([this](socket_t made) {
      const int on = 1;
      setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
      fcntl(made, F_SETFD, FD_CLOEXEC);
      socket = made;
    });
    port = wanted == 0 ? server.bind_to_any_port(host) : server.bind_to_port(host, wanted) ? wanted : -1;
    if (port < 0)
      throw InputError(fmt::format("the webhook cannot listen on port {} of {}", wanted, printable(host)));
    // A wave's pods come all at once, and the library's backlog is 5.
    listen(socket, SOMAXCONN);
  }

  httplib::SSLServer server;
  socket_t socket = -1;
  int port = 0;
  std::atomic<bool> ended = false;
  std::thread thread;
};

TlsServer::TlsServer(const Certificate& certificate, const std::string& host, int port, Handler handler)
    : parts_(std::make_unique<Parts>(certificate)) {
  httplib::Server& server = parts_->server;
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  // An idle connection would hold a thread, and the API server opens one for each request of a burst.
  server.set_keep_alive_max_count(1);
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(longest_request);
  server.Post(".{1,500}",
              [answer = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
                const std::optional<std::string> reply = answer(request.path, request.body);
                response.status = reply ? 200 : 400;
                if (reply) response.set_content(*reply, "application/json");
              });
  parts_->bind(host, port);
  parts_->thread = std::thread([parts = parts_.get()] {
    parts->server.listen_after_bind();
    parts->ended = true;
  });
  // Until it runs, it would ignore being stopped.
  while (!server.is_running() && !parts_->ended) std::this_thread::yield();
}

TlsServer::~TlsServer() {
  parts_->server.stop();
  parts_->thread.join();
}

int TlsServer::port() const { return parts_->port; }

}  // namespace stowage::admission
