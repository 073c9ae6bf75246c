#include "live/client/api_session.hpp"

#include <nlohmann/json.hpp>

#include "live/client/url.hpp"

namespace stowage {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

constexpr int most_listings = 5;
constexpr int most_page_tries = 5;

bool is_throttled(const HttpReply& reply) {
  const auto says = [&](std::string_view words) { return reply.body.find(words) != std::string::npos; };
  return reply.status == 429 && !says("\"DisruptionBudget\"") && !says("disruption budget");
}

/// Hands over each item as it is parsed, since metrics.k8s.io ignores `limit`. Returns the rest of the list.
json take_items(const ApiReply& reply, const std::function<void(json&)>& item) {
  if (!reply.ok()) return reply.json();
  bool in_items = false;
  const auto take = [&](int depth, json::parse_event_t event, json& value) {
    if (depth == 1 && event == json::parse_event_t::key) in_items = value == "items";
    if (!in_items || depth != 2 || event != json::parse_event_t::object_end) return true;
    item(value);
    return false;
  };
  json rest = json::parse(reply.body, take, false);
  if (!rest.contains("items") || !rest["items"].empty())
    throw ApiError(502, reply.request + ": the reply is not a list in JSON");
  return rest;
}

}  // namespace

KubeClient::Parts::Parts(const Connection& connection)
    : access(find_cluster_access(connection)), http(access.endpoint), credentials(access) {
  if (access.token.given() || access.certificate.given() || access.plugin) http.require_private();
}

ApiReply KubeClient::Parts::send(HttpRequest request) {
  request.headers.emplace_back("Accept", "application/json, */*");
  request.headers.insert(request.headers.end(), access.impersonation.begin(), access.impersonation.end());
  request.identity = credentials.current(request.stop);
  const auto ask = [&] {
    return request.once ? http.send(request) : http.send_patiently(request, is_throttled);
  };
  HttpReply reply = ask();
  if (reply.status == 401) {
    HttpIdentity fresh = credentials.renewed(request.identity, request.stop);
    if (fresh != request.identity) {
      request.identity = std::move(fresh);
      reply = ask();
    }
  }
  return {reply.status, std::move(reply.body),
          request.method + " " + request.path.substr(0, request.path.find('?'))};
}

ApiReply KubeClient::Parts::page(const std::string& path, const std::string& next,
                                 const std::stop_token& stop) {
  // The server gives a request a minute, and sends nothing until it has the whole page.
  HttpRequest request{.path = with_parameter(path, "limit=500"), .patience = 70s, .stop = stop};
  if (next.empty()) return send(request);
  request.path += "&continue=" + url_escaped(next);
  // A hiccup should not cost the pages that came before it.
  for (int tries = 1; tries < most_page_tries; ++tries) {
    try {
      if (ApiReply reply = send(request); reply.status < 500) return reply;
    } catch (const ApiError&) {
      if (stop.stop_requested()) throw;
    }
    pause_for(100ms * (1 << tries), stop);
  }
  return send(request);
}

std::string KubeClient::Parts::list(const std::string& path, const std::function<void(json&)>& item,
                                    const std::function<void()>& restart, const std::stop_token& stop) {
  std::string next;
  for (int listings = 1;;) {
    const ApiReply reply = page(path, next, stop);
    if (reply.status == 410 && !next.empty() && listings++ < most_listings) {
      if (restart) restart();
      next.clear();
      continue;
    }
    const json body = take_items(reply, item);
    const std::string last = std::exchange(next, metadata_text(body, "continue"));
    if (next.empty()) return metadata_text(body, "resourceVersion");
    if (next == last) throw ApiError(502, reply.request + ": the server repeats a page");
  }
}

std::string with_parameter(const std::string& path, const std::string& parameter) {
  return path + (path.find('?') == std::string::npos ? "?" : "&") + parameter;
}

std::string metadata_text(const json& object, const char* name) {
  const auto metadata = object.find("metadata");
  if (metadata == object.end()) return {};
  const auto found = metadata->find(name);
  return found != metadata->end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace stowage
