#include "live/client/client.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/phrases.hpp"
#include "base/text.hpp"
#include "live/client/api_session.hpp"

namespace stowage {

nlohmann::json ApiReply::json() const {
  if (!ok()) throw ApiError(status, fmt::format("{}: {} (HTTP {})", request, message(), status));
  auto parsed = nlohmann::json::parse(body, nullptr, false);
  if (parsed.is_discarded()) throw ApiError(502, request + ": the reply is not JSON");
  return parsed;
}

std::string ApiReply::message() const {
  if (status / 100 == 3) return "the server redirects, and Stowage follows no redirect";
  const auto parsed = nlohmann::json::parse(body, nullptr, false);
  const auto found = parsed.find("message");
  std::string text = found != parsed.end() && found->is_string() ? found->get<std::string>().substr(0, 2000)
                                                                 : body.substr(0, 300);
  trim_end(text);
  return text.empty() ? "the server gives no reason" : printable(text);
}

KubeClient::KubeClient(const Connection& connection) : parts_(std::make_unique<Parts>(connection)) {}

KubeClient::~KubeClient() = default;

const std::string& KubeClient::server() const { return parts_->http.url(); }

const std::string& KubeClient::context() const { return parts_->access.context; }

ApiReply KubeClient::send(const ApiRequest& request) const {
  HttpRequest sent{
      .method = request.method, .path = request.path, .body = request.body, .once = request.once};
  if (request.method != "GET") sent.headers.emplace_back("Content-Type", request.content_type);
  return parts_->send(std::move(sent));
}

std::string KubeClient::list(const std::string& path, const std::function<void(nlohmann::json&)>& item,
                             const std::function<void()>& restart) const {
  return parts_->list(path, item, restart, {});
}

std::string KubeClient::list_versions(const std::string& path,
                                      const std::function<void(std::string, std::string_view)>& item,
                                      const std::function<void()>& restart) const {
  return parts_->list_versions(path, item, restart);
}

}  // namespace stowage
