#include "service/client/service_client.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/input/source.hpp"
#include "live/client/members.hpp"

namespace stowage {
namespace {

using nlohmann::json;
using namespace std::chrono_literals;

constexpr std::size_t max_credential_bytes = 1 << 22;

HttpEndpoint endpoint_of(const ServiceAccess& access) {
  return {
      .url = access.url,
      .authorities = access.authorities.empty() ? "" : read_text(access.authorities, max_credential_bytes),
      .origin = {.field = "the service's URL"}};
}

}  // namespace

ServiceClient::ServiceClient(ServiceAccess access) : access_(std::move(access)) {
  const auto http = std::make_shared<const HttpClient>(endpoint_of(access_));
  if (!token().empty()) http->require_private();
  url_ = http->url();
  answer_ = [http](const HttpRequest& request) { return http->send(request); };
}

std::string ServiceClient::token() const {
  const bool in_file = !access_.token_file.empty();
  std::string token = in_file ? read_text(access_.token_file, max_credential_bytes) : access_.token;
  trim_end(token);
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if ((in_file && token.empty()) || !std::ranges::all_of(token, is_visible))
    throw InputError({in_file ? access_.token_file.string() : "STOWAGE_TOKEN"},
                     "must hold one token and no more");
  return token;
}

json ServiceClient::send(HttpRequest request) const {
  request.identity.token = token();
  if (!request.body.empty() &&
      std::ranges::count(request.headers, "Content-Type", &HttpHeaders::value_type::first) == 0)
    request.headers.emplace_back("Content-Type", "application/json");
  const HttpReply reply = answer_(request);
  json body = reply.body.empty() ? json() : json::parse(reply.body, nullptr, false);
  if (!reply.ok()) {
    const std::string error = text_in(body, "error");
    throw ApiError(reply.status, fmt::format("{} answered {}: {:.2000}", url_, reply.status,
                                             error.empty() ? reply.body.substr(0, 200) : error));
  }
  if (body.is_discarded())
    throw ApiError(reply.status, url_ + " did not answer in JSON; is it `stowage serve`?");
  return body;
}

json ServiceClient::persist(const HttpRequest& request, std::chrono::duration<double> patience) const {
  std::optional<std::chrono::steady_clock::time_point> first_failure;
  for (auto pause = 100ms;; pause = std::min(2 * pause, 2000ms)) {
    try {
      return send(request);
    } catch (const ApiError& error) {
      const auto now = std::chrono::steady_clock::now();
      if (!first_failure) first_failure = now;
      if (!error.transient() || now + pause - *first_failure > patience) throw;
    }
    std::this_thread::sleep_for(pause);
  }
}

std::string shown_member(const json& object, std::string_view key) {
  const json& value = member(object, key);
  return value.is_string() || value.is_null() ? text_in(object, key) : value.dump();
}

bool has_ended(const json& job) {
  const std::string state = text_in(job, "state");
  return state == "succeeded" || state == "failed" || state == "cancelled";
}

}  // namespace stowage
