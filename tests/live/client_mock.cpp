#include "tests/live/client_mock.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>

#include <httplib.h>

#include "tests/support/process.hpp"

namespace stowage::testing {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

MockRequest copy_of(const httplib::Request& request) {
  MockRequest copy{request.method, request.path,       {request.params.begin(), request.params.end()}, {},
                   request.body,   request.remote_port};
  for (const auto& [name, value] : request.headers) {
    std::string& joined = copy.headers[name];
    joined += (joined.empty() ? "" : ",") + value;
  }
  return copy;
}

void set_variable(const std::string& name, const std::optional<std::string>& value) {
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
}

}  // namespace

MockCertificate::MockCertificate(const std::string& name) {
  const Finished made =
      Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
               "-subj", "/CN=mock", "-addext", "subjectAltName=" + name, "-out", file, "-keyout", key_file})
          .wait();
  if (made.status != 0) throw std::runtime_error(made.err);
}

struct MockServer::Parts {
  Answer answer;
  std::unique_ptr<httplib::Server> server;
  std::string url;
  Scratch folder;
  std::mutex mutex;
  std::vector<MockRequest> requests;
  std::atomic<bool> ending = false;
  std::thread thread;

  void handle(const httplib::Request& request, httplib::Response& response) {
    const std::lock_guard lock(mutex);
    const MockReply reply = answer(requests.emplace_back(copy_of(request)));
    response.status = reply.status;
    for (const auto& [name, value] : reply.headers) response.set_header(name, value);
    if (reply.ending == MockReply::Ending::whole) return response.set_content(reply.body, "application/json");
    response.set_chunked_content_provider("application/json",
                                          [this, reply](std::size_t, httplib::DataSink& sink) {
                                            // In two pieces, so that a line is cut.
                                            const std::size_t half = reply.body.size() / 2;
                                            if (half > 0) sink.write(reply.body.data(), half);
                                            if (half > 0)
                                              sink.write(reply.body.data() + half, reply.body.size() - half);
                                            while (reply.ending == MockReply::Ending::held_open && !ending)
                                              std::this_thread::sleep_for(2ms);
                                            return false;
                                          });
  }
};

MockServer::MockServer(Answer answer, const MockCertificate* own, const MockCertificate* client)
    : parts_(std::make_unique<Parts>()) {
  parts_->answer = std::move(answer);
  parts_->server = own == nullptr ? std::make_unique<httplib::Server>()
                                  : std::make_unique<httplib::SSLServer>(
                                        own->file.c_str(), own->key_file.c_str(),
                                        client == nullptr ? nullptr : client->file.c_str());
  httplib::Server& server = *parts_->server;
  const httplib::Server::Handler handler = [this](const httplib::Request& request,
                                                  httplib::Response& response) {
    parts_->handle(request, response);
  };
  server.Get(".*", handler).Post(".*", handler).Patch(".*", handler).Delete(".*", handler);
  server.set_tcp_nodelay(true);
  const int port = server.bind_to_any_port("127.0.0.1");
  if (port < 0) throw std::runtime_error("the mock server cannot listen");
  parts_->url = (own == nullptr ? "http://127.0.0.1:" : "https://127.0.0.1:") + std::to_string(port);
  parts_->thread = std::thread([&server] { server.listen_after_bind(); });
  while (!server.is_running()) std::this_thread::sleep_for(1ms);
}

MockServer::~MockServer() {
  parts_->ending = true;
  parts_->server->stop();
  parts_->thread.join();
}

const std::string& MockServer::url() const { return parts_->url; }

std::vector<MockRequest> MockServer::requests() const {
  const std::lock_guard lock(parts_->mutex);
  return parts_->requests;
}

Connection MockServer::connection(const json& user, json cluster) const {
  cluster["server"] = url();
  return {parts_->folder.write("kubeconfig", kubeconfig_text(user, cluster))};
}

MockServer::Answer in_turn(std::vector<MockReply> replies) {
  return [replies = std::move(replies), next = std::size_t{0}](MockRequest&) mutable {
    return replies[std::min(next++, replies.size() - 1)];
  };
}

MockReply page_of(const json& items, const std::string& next, const std::string& version) {
  return {200,
          json{{"metadata", {{"continue", next}, {"resourceVersion", version}}}, {"items", items}}.dump()};
}

std::string kubeconfig_text(const json& user, const json& cluster) {
  return json{{"current-context", "mock"},
              {"contexts", {{{"name", "mock"}, {"context", {{"cluster", "c"}, {"user", "u"}}}}}},
              {"clusters", {{{"name", "c"}, {"cluster", cluster}}}},
              {"users", {{{"name", "u"}, {"user", user}}}}}
      .dump();
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
  if (const char* old = std::getenv(name_.c_str())) old_ = old;
  set_variable(name_, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, old_); }

}  // namespace stowage::testing
