#include "tests/service/caller.hpp"

#include <httplib.h>

namespace stowage::testing {

JsonValue member_of(const JsonValue& object, const std::string& key) {
  return object.items.at(std::ranges::find(object.items, key, &JsonValue::key) - object.items.begin());
}

Caller::Caller(const std::string& url, const std::string& authority)
    : client_(std::make_unique<httplib::Client>(url)) {
  signal(SIGPIPE, SIG_IGN);
  client_->set_keep_alive(true);
  client_->set_tcp_nodelay(true);
  client_->set_url_encode(false);
  client_->set_read_timeout(120);
  if (!authority.empty()) client_->set_ca_cert_path(authority);
}

Caller::~Caller() = default;

Answer Caller::send(const std::string& method, const std::string& target, const std::string& body,
                    const Headers& headers) {
  httplib::Request request;
  request.method = method;
  request.path = target;
  request.body = body;
  request.headers.insert(headers.begin(), headers.end());
  const httplib::Result result = client_->send(request);
  return result ? Answer{result->status, result->body} : Answer{};
}

}  // namespace stowage::testing
